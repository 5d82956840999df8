#include "client/text/unicode.hpp"

#include <bit>

#include "common/base/text.hpp"

namespace lifecast {

std::u32string printable_letters(std::string_view text) {
  std::u32string letters;
  for (const char letter : printable(text)) {
    const auto byte = static_cast<unsigned char>(letter);
    const int leading_ones = std::countl_one(byte);
    if (leading_ones == 1) {
      letters.back() = letters.back() << 6 | (byte & 0x3fU);
    } else {
      letters += static_cast<char32_t>(byte & 0x7fU >> leading_ones);
    }
  }
  return letters;
}

void append_utf8(std::string& text, char32_t letter) {
  if (letter < 0x80) {
    text += static_cast<char>(letter);
    return;
  }
  int trailing = 1 + (letter >= 0x800 ? 1 : 0) + (letter >= 0x10000 ? 1 : 0);
  text += static_cast<char>(0xff80U >> trailing | letter >> 6 * trailing);
  while (trailing-- > 0) text += static_cast<char>(0x80 | (letter >> 6 * trailing & 0x3f));
}

void drop_last_letter(std::string& text) {
  while (!text.empty()) {
    const bool continues = std::countl_one(static_cast<unsigned char>(text.back())) == 1;
    text.pop_back();
    if (!continues) return;
  }
}

}  // namespace lifecast
