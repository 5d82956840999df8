#include "common/base/deflate.hpp"

#include <libdeflate.h>

#include <memory>

#include "common/base/check.hpp"

namespace lifecast {

void deflate_onto(std::string& out, std::span<const std::byte> bytes) {
  // One a thread: making a compressor costs more than compressing a small frame.
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  LIFECAST_CHECK(compressor);
  const std::size_t start = out.size();
  const std::size_t bound = libdeflate_deflate_compress_bound(compressor.get(), bytes.size());
  out.resize(start + bound);
  const std::size_t written =
      libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(), out.data() + start, bound);
  LIFECAST_CHECK(written > 0);
  out.resize(start + written);
}

std::optional<std::size_t> inflate_into(std::span<std::byte> out, std::string_view stream) {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  LIFECAST_CHECK(decompressor);
  std::size_t consumed = 0;
  if (libdeflate_deflate_decompress_ex(decompressor.get(), stream.data(), stream.size(), out.data(),
                                       out.size(), &consumed, nullptr) != LIBDEFLATE_SUCCESS) {
    return std::nullopt;
  }
  return consumed;
}

}  // namespace lifecast
