#include "server/net/http.hpp"

#include <algorithm>
#include <charconv>

#include "common/base/text.hpp"

namespace lifecast {
namespace {

std::string_view reason_phrase(int status) {
  switch (status) {
      // clang-format off
    case 200: return "OK";
    case 204: return "No Content";
    case 304: return "Not Modified";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 408: return "Request Timeout";
    case 413: return "Content Too Large";
    case 426: return "Upgrade Required";
    case 429: return "Too Many Requests";
    case 503: return "Service Unavailable";
    case 507: return "Insufficient Storage";
    default: return "Bad Request";
      // clang-format on
  }
}

Result<std::string> percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t index = 0; index < text.size(); ++index) {
    auto byte = static_cast<std::uint8_t>(text[index] == '+' ? ' ' : text[index]);
    if (byte == '%') {
      const char* digits = text.data() + index + 1;
      index += 2;
      if (index >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
        return fail(Code::bad_request, "in {}, % must be followed by two hex digits", in_quotes(text));
      }
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

}  // namespace

std::string_view HttpRequest::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

int http_status(Code code) {
  switch (code) {
      // clang-format off
    case Code::bad_request: case Code::bad_pattern: case Code::bad_rule: break;
    case Code::forbidden: return 403;
    case Code::unknown_command: case Code::no_such_room: case Code::no_such_pattern: return 404;
    case Code::timeout: return 408;
    case Code::too_large: return 413;
    case Code::rate_limited: return 429;
    case Code::busy: return 503;
    case Code::storage: return 507;
      // clang-format on
  }
  return 400;
}

HttpResponse content_response(std::string_view media_type, std::string body) {
  return {200,
          {{"Content-Type", std::string(media_type)}, {"Cache-Control", "no-store"}},
          make_message(std::move(body))};
}

HttpResponse reply_response(Reply reply, const Json& id) {
  const int status = reply ? 200 : http_status(reply.error().code);
  HttpResponse response =
      content_response("application/json", to_text(reply_to_json(std::move(reply), id)) + '\n');
  response.status = status;
  if (status == 429 || status == 503) response.headers.emplace_back("Retry-After", "1");
  return response;
}

std::string response_head(const HttpResponse& response, bool keep_alive) {
  std::string head =
      fmt::format("HTTP/1.1 {} {}\r\nX-Content-Type-Options: nosniff\r\nConnection: {}\r\n", response.status,
                  reason_phrase(response.status), keep_alive ? "keep-alive" : "close");
  for (const auto& [name, value] : response.headers)
    head += fmt::format("{}: {}\r\n", name, printable(value));
  if (response.status != 204 && response.status != 304) {
    head += fmt::format("Content-Length: {}\r\n", response.body ? response.body->bytes.size() : 0);
  }
  return head + "\r\n";
}

Result<NamedTexts> parse_query(std::string_view query) {
  NamedTexts fields;
  while (!query.empty()) {
    const std::string_view field = query.substr(0, query.find('&'));
    query.remove_prefix(std::min(query.size(), field.size() + 1));
    if (field.empty()) continue;
    const std::size_t equals = std::min(field.find('='), field.size());
    const auto name = percent_decoded(field.substr(0, equals));
    const auto value = percent_decoded(field.substr(std::min(equals + 1, field.size())));
    LIFECAST_TRY(name);
    LIFECAST_TRY(value);
    fields.emplace_back(*name, *value);
  }
  return fields;
}

bool looks_like_http(std::string_view start) {
  if (start.starts_with("\x16\x03")) return true;
  const std::size_t method = start.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (method == 0 || method == std::string_view::npos) return false;
  const std::string_view rest = start.substr(method);
  return rest.starts_with(" /") || rest.starts_with(" *") || rest.starts_with(" http://") ||
         start.starts_with("CONNECT ");
}

}  // namespace lifecast
