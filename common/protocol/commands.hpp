#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/base/json.hpp"
#include "common/base/result.hpp"

namespace lifecast {

/// What a caller may do in a room. Each level includes those before it.
enum class Role : std::uint8_t { watch, draw, all, host };

std::string_view name_of(Role role);

enum class ArgumentType : std::uint8_t {
  integer,
  number,
  boolean,
  text,
  choice,
  room,      ///< A room's name.
  rate,      ///< A number, or "max".
  pattern,   ///< The text of a pattern file.
  cells,     ///< A list of [x, y, state].
  commands,  ///< A list of commands.
};

std::string_view name_of(ArgumentType type);

struct ArgumentSpec {
  std::string_view name;
  ArgumentType type = ArgumentType::text;
  std::string_view summary;
  /// The range of a number, or of the length of a text or list.
  double low = 0;
  double high = 0;
  std::vector<std::string_view> choices;
  bool required = false;
};

enum class Scope : std::uint8_t {
  server,      ///< Needs no room, or makes one.
  connection,  ///< Changes the connection, so the HTTP API lacks it.
  room,
};

struct CommandSpec {
  std::string_view name;
  std::string_view group;
  Scope scope = Scope::room;
  Role role = Role::watch;
  std::string_view summary;
  /// In the order in which the word syntax takes them.
  std::vector<ArgumentSpec> arguments;
  /// The fields of a successful reply.
  std::string_view reply;
  std::string_view example;
  /// Whether it changes what is stored, so that its reply waits until the change is durable.
  bool stores = false;
  /// Whether it may be part of a `batch`.
  bool batchable = false;
  /// What it counts for against the command rate. Above 1, it runs beside the large rooms.
  int cost = 1;

  /// Looks among the common arguments too; null if there is none of this name.
  [[nodiscard]] const ArgumentSpec* argument(std::string_view argument_name) const;
};

/// The one table behind the WebSocket, the command socket, the HTTP API and the command line.
std::span<const CommandSpec> command_table();

/// The arguments that every command takes, besides `id`.
std::span<const ArgumentSpec> common_arguments();

/// An unknown name gives unknown_command, and suggests the nearest.
Result<const CommandSpec*> find_command(std::string_view name);

/// A command as `help` shows it.
Json describe(const CommandSpec& command);

}  // namespace lifecast
