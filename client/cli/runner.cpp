#include "client/cli/runner.hpp"

#include <unistd.h>

#include <filesystem>
#include <thread>

#include "client/cli/step_progress.hpp"
#include "client/command/help.hpp"
#include "client/connection/backoff.hpp"
#include "client/connection/fields.hpp"
#include "client/system/files.hpp"
#include "client/text/layout.hpp"
#include "client/text/reply_text.hpp"
#include "common/base/text.hpp"

namespace lifecast {
namespace {

constexpr std::chrono::seconds rate_limit_patience{60};

std::string error_code_of(const Json& reply) {
  return text_field(member(reply, "error"), "code");
}

bool lands_on_terminal(const Order& order) {
  return (order.output.empty() || order.output == "-") && ::isatty(STDOUT_FILENO) != 0;
}

/// A pattern's comments are users' text.
std::string printable_lines(std::string_view text) {
  std::string safe;
  for (const std::string& line : lines_of(text)) safe.append(printable(line)).append("\n");
  return safe;
}

Outcome<> show_payload(const Order& order, const std::string& payload) {
  if (!order.output.empty() && order.output != "-") return write_file(order.output, payload);
  return print_out(lands_on_terminal(order) ? printable_lines(payload) : payload);
}

/// What a reply means for the exit code.
Outcome<> verdict_on(const Order& order, const Json& reply, bool interrupted) {
  if (!field<bool>(reply, "ok")) {
    Failure failure = refusal_in(reply);
    const std::string name = text_field(order.message, "name");
    if (failure.code == "no_such_pattern" && name.find_first_of("./") != std::string::npos) {
      failure.message = fmt::format("there is no file {}, and {}", in_quotes(name), failure.message);
    }
    return fail(std::move(failure));
  }
  if (!interrupted && !field<bool>(reply, "cancelled")) return {};
  return fail(interrupted ? Exit::interrupted : Exit::cancelled, "the step was stopped at generation {}",
              field<std::int64_t>(reply, "generation"));
}

}  // namespace

Outcome<Json> Runner::ask(const Order& order) {
  if (order.spec->name != "step") return session_.ask(order.message);
  auto step = ask_step(session_, order.message);
  LIFECAST_TRY(step);
  interrupted_ = step->interrupted;
  return std::move(step->reply);
}

Outcome<Json> Runner::ask_patiently(const Order& order) {
  const auto deadline = std::chrono::steady_clock::now() + rate_limit_patience;
  Backoff backoff(std::chrono::milliseconds(50), std::chrono::seconds(2),
                  static_cast<std::uint64_t>(::getpid()));
  for (;;) {
    auto reply = ask(order);
    if (!in_script_ || !reply || error_code_of(*reply) != "rate_limited" || interrupted_ ||
        std::chrono::steady_clock::now() > deadline) {
      return reply;
    }
    std::this_thread::sleep_for(backoff.next());
  }
}

Outcome<> Runner::show(const Order& order, const Json& reply) const {
  const std::optional<std::string> payload = payload_of(reply);
  if (payload && (!json_ || !order.output.empty())) LIFECAST_TRY(show_payload(order, *payload));
  if (json_) return print_out(to_text(reply) + "\n");
  for (const Json& warning : member(reply, "warnings")) {
    print_error(fmt::format("lifecast: warning: {}\n", value_text(warning)));
  }
  return payload || !field<bool>(reply, "ok") ? Outcome<>() : print_out(reply_text(*order.spec, reply));
}

Outcome<> Runner::run(Order order) {
  if (order.spec->name == "help" && !json_) {
    const auto text = help_text(text_field(order.message, "command"));
    LIFECAST_TRY(text);
    return print_out(*text);
  }
  if ((order.spec->name == "png" || order.spec->name == "gif") && !json_ && lands_on_terminal(order)) {
    return fail(Exit::usage, "an image cannot go to a terminal; add --output FILE");
  }
  interrupted_ = false;
  auto reply = ask_patiently(order);
  std::error_code ignored;
  // The library comes first for a plain word, and a file of that name second.
  if (const std::string name = text_field(order.message, "name");
      reply && error_code_of(*reply) == "no_such_pattern" && !in_script_ &&
      order.spec->argument("pattern") != nullptr && std::filesystem::is_regular_file(name, ignored)) {
    order.message.erase("name");
    LIFECAST_TRY(attach_pattern(order.message, name));
    reply = ask_patiently(order);
  }
  LIFECAST_TRY(reply);
  LIFECAST_TRY(show(order, *reply));
  return verdict_on(order, *reply, interrupted_).map_error([](Failure failure) {
    failure.printed = true;
    return failure;
  });
}

Outcome<> Runner::run_line(std::string_view line) {
  auto order = read_order(line);
  LIFECAST_TRY(order);
  if (order->spec->name == "watch") return fail(Exit::usage, "a script cannot watch; run `lifecast watch`");
  return run(*std::move(order));
}

Outcome<std::int64_t> Runner::run_script(const std::string& path) {
  auto file = InputFile::open(path);
  LIFECAST_TRY(file);
  const bool prompts = path == "-" && ::isatty(STDIN_FILENO) != 0;
  in_script_ = !prompts;
  std::int64_t commands = 0;
  for (std::int64_t number = 1;; ++number) {
    if (prompts) print_error("lifecast> ");
    const auto line = file->read_line();
    LIFECAST_TRY(line);
    if (!*line) return commands;
    std::string_view text = **line;
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    text = trimmed(text);
    if (text.empty() || text.starts_with('#')) continue;
    ++commands;
    auto outcome = run_line(text);
    if (outcome) continue;
    if (!prompts || outcome.error().exit == Exit::unreachable) {
      outcome.error().message = fmt::format("{}, line {}: {}", file->name(), number, outcome.error().message);
      return fail(outcome.error());
    }
    report(outcome.error(), json_);
  }
}

void Runner::report(const Failure& failure, bool json) {
  if (json && !failure.printed) {
    const Json reply = {{"ok", false}, {"error", {{"code", failure.code}, {"message", failure.message}}}};
    std::ignore = print_out(to_text(reply) + "\n");
  }
  const std::string code = failure.exit == Exit::refused ? " (" + failure.code + ")" : "";
  print_error(fmt::format("lifecast: {}\n", printable(std::string(trimmed(failure.message)) + code)));
}

}  // namespace lifecast
