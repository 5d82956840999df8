#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lifecast {

/// Appends `bytes` to `out` as a raw deflate stream, at the fastest level.
void deflate_onto(std::string& out, std::span<const std::byte> bytes);

/// Fills all of `out` from the raw deflate stream at the start of `stream`. Returns the bytes consumed,
/// or nothing if the stream is damaged or of another length.
std::optional<std::size_t> inflate_into(std::span<std::byte> out, std::string_view stream);

}  // namespace lifecast
