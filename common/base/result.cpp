#include "common/base/result.hpp"

#include <algorithm>
#include <array>

namespace lifecast {
namespace {

constexpr std::array<std::string_view, 12> code_names = {
    "bad_request", "unknown_command", "no_such_room", "no_such_pattern", "bad_pattern",
    "bad_rule",    "too_large",       "forbidden",    "rate_limited",    "busy",
    "timeout",     "storage"};

}  // namespace

std::string_view name_of(Code code) {
  return code_names.at(static_cast<std::size_t>(code));
}

Code code_named(std::string_view name) {
  const auto* found = std::ranges::find(code_names, name);
  return found == code_names.end() ? Code::bad_request : static_cast<Code>(found - code_names.begin());
}

}  // namespace lifecast
