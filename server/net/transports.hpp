#pragma once

#include <string>

#include "server/net/connection.hpp"
#include "server/net/http.hpp"

// Each of these starts to serve a client, and is called on that thread.

namespace lifecast {

void serve_commands(IoThread& thread, Arrival arrival);

void serve_http(IoThread& thread, Arrival arrival);

/// Answers an upgrade request that has passed all checks. `early` is what came behind the request.
void serve_websocket(IoThread& thread, Arrival arrival, const HttpRequest& request, std::string early);

}  // namespace lifecast
