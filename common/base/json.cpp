#include "common/base/json.hpp"

namespace lifecast {

std::string to_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace lifecast
