#pragma once

#include <string>

#include "server/net/site.hpp"

namespace lifecast {

/// This node's metrics, in Prometheus's text format.
std::string prometheus_text(Site& site);

}  // namespace lifecast
