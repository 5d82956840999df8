#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace lifecast {

using Json = nlohmann::json;

/// One line of JSON. Bytes that are not UTF-8 become U+FFFD, where Json::dump would throw.
std::string to_text(const Json& value);

}  // namespace lifecast
