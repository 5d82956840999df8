#include "tests/fuzz/reader_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lifecast;
  return fuzz_reader(data, size, [](const Source& source) {
    for (const std::string_view line : Lines(source.text)) {
      if (!line.starts_with('#')) return read_rle(source, {line.data(), starts_rle_header(line)});
    }
    return read_rle(source, {source.text.data(), false});
  });
}
