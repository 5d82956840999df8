#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "common/protocol/commands.hpp"

namespace lifecast {

/// A command whose arguments have the types and ranges that the table gives.
struct Request {
  const CommandSpec* spec = nullptr;
  /// An object, without `cmd` and `id`. The commands of a batch are objects with `cmd`.
  Json arguments = Json::object();

  [[nodiscard]] std::string_view name() const { return spec->name; }
  [[nodiscard]] bool has(std::string_view argument) const { return arguments.contains(argument); }

  /// Empty if the argument is absent.
  [[nodiscard]] std::string_view text(std::string_view argument) const;

  template <typename Value>
  [[nodiscard]] std::optional<Value> find(std::string_view argument) const {
    const auto found = arguments.find(argument);
    return found == arguments.end() ? std::nullopt : std::optional(found->template get<Value>());
  }

  template <typename Value>
  [[nodiscard]] Value get(std::string_view argument, Value fallback) const {
    return find<Value>(argument).value_or(std::move(fallback));
  }

  /// The message that gives this request again.
  [[nodiscard]] Json to_json() const;
};

struct SyntaxLimits {
  int json_depth = 16;
  /// Bounds the memory that a message can expand to: this allows a `set` of two million cells.
  std::size_t json_values = std::size_t{8} << 20;
};

/// Reads JSON text; an error gives the place and the cause.
Result<Json> parse_json(std::string_view text, const SyntaxLimits& limits = {});

/// Reads a message in JSON or in words into an object with `cmd`. It checks the syntax alone.
Result<Json> parse_message(std::string_view text, const SyntaxLimits& limits = {});

/// Removes and returns a message's `id`: null if it has none, and an error if it is no number or short text.
Result<Json> take_id(Json& message);

/// Checks a message without an `id` against the table.
Result<Request> make_request(Json message);

/// The fields of a successful reply, or the refusal.
using Reply = Result<Json>;

/// Adds `warnings` to a reply, if there are any.
Json with_warnings(Json reply, const Warnings& warnings);

/// A reply as it is sent, with `ok` and any `id`.
Json reply_to_json(Reply reply, const Json& id = nullptr);

/// The inverse of reply_to_json.
Reply reply_from_json(Json message);

}  // namespace lifecast
