#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace lifecast {

/// Without leading and trailing ASCII white space.
std::string_view trimmed(std::string_view text);

/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// Safe to show in a terminal or a log: control characters, direction overrides and bytes that are
/// not UTF-8 become U+FFFD.
std::string printable(std::string_view text);

/// A user's text for use in a message: printable, in quotes, and cut short with an ellipsis if long.
std::string in_quotes(std::string_view text);

bool is_utf8(std::string_view text);

/// The number of code points in UTF-8 text.
std::size_t character_count(std::string_view text);

/// "; did you mean "x"?" for the candidate nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

/// Such as "1 cell" or "2 cells".
std::string counted(std::int64_t count, std::string_view noun);

std::string to_base64(std::string_view bytes);

/// Stops at the first character that is not of the base64 alphabet.
std::string from_base64(std::string_view text);

}  // namespace lifecast
