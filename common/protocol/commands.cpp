#include "common/protocol/commands.hpp"

#include <algorithm>
#include <array>

#include "common/base/text.hpp"

namespace lifecast {
namespace {

Json describe_argument(const ArgumentSpec& argument) {
  Json described = {{"name", argument.name},
                    {"type", name_of(argument.type)},
                    {"summary", argument.summary},
                    {"required", argument.required}};
  if (!argument.choices.empty()) described["choices"] = argument.choices;
  if (argument.type == ArgumentType::integer) {
    described["min"] = static_cast<std::int64_t>(argument.low);
    described["max"] = static_cast<std::int64_t>(argument.high);
  } else if (argument.type == ArgumentType::number || argument.type == ArgumentType::rate) {
    described["min"] = argument.low;
    described["max"] = argument.high;
  } else if (argument.high > 0) {
    described["max_length"] = static_cast<std::int64_t>(argument.high);
  }
  return described;
}

}  // namespace

std::string_view name_of(Role role) {
  constexpr std::array<std::string_view, 4> names = {"watch", "draw", "all", "host"};
  return names.at(static_cast<std::size_t>(role));
}

std::string_view name_of(ArgumentType type) {
  constexpr std::array<std::string_view, 10> names = {"integer", "number", "boolean", "text",  "choice",
                                                      "room",    "rate",   "pattern", "cells", "commands"};
  return names.at(static_cast<std::size_t>(type));
}

const ArgumentSpec* CommandSpec::argument(std::string_view argument_name) const {
  for (const std::span<const ArgumentSpec> list : {std::span(arguments), common_arguments()}) {
    const auto found = std::ranges::find(list, argument_name, &ArgumentSpec::name);
    if (found != list.end()) return &*found;
  }
  return nullptr;
}

Result<const CommandSpec*> find_command(std::string_view name) {
  const auto table = command_table();
  const auto found = std::ranges::find(table, name, &CommandSpec::name);
  if (found != table.end()) return &*found;
  std::vector<std::string_view> names;
  for (const CommandSpec& command : table) names.push_back(command.name);
  const std::string hint = suggestion(name, names);
  return fail(Code::unknown_command, "there is no command {}{}", in_quotes(name),
              hint.empty() ? "; `help` lists them all" : hint);
}

Json describe(const CommandSpec& command) {
  Json arguments = Json::array();
  for (const ArgumentSpec& argument : command.arguments) arguments.push_back(describe_argument(argument));
  return {{"name", command.name},
          {"group", command.group},
          {"role", name_of(command.role)},
          {"summary", command.summary},
          {"arguments", std::move(arguments)},
          {"reply", command.reply},
          {"example", command.example}};
}

}  // namespace lifecast
