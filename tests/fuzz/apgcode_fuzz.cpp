#include "tests/fuzz/reader_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lifecast;
  return fuzz_reader(data, size, [](const Source& source) -> Result<Pattern> {
    const std::string_view code = find_apgcode(source.text);
    if (code.empty()) return fail(Code::bad_pattern, "no apgcode");
    return read_apgcode(source, code);
  });
}
