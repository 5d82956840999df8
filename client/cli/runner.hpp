#pragma once

#include <string>

#include "client/command/order.hpp"
#include "client/connection/session.hpp"

namespace lifecast {

/// Sends commands and prints what comes of them.
class Runner {
 public:
  Runner(Caller caller, bool json) : session_(std::move(caller)), json_(json) {}

  Outcome<> run(Order order);

  /// Runs the commands of a file, or of standard input for "-", up to the first that fails; one that is
  /// rate-limited is tried again for a minute. At a terminal it prompts, and goes on after a mistake.
  /// Returns the number of commands.
  Outcome<std::int64_t> run_script(const std::string& path);

  /// Tells of a failure on standard error, and with --json on standard output too.
  static void report(const Failure& failure, bool json);

 private:
  Outcome<Json> ask(const Order& order);
  Outcome<Json> ask_patiently(const Order& order);
  Outcome<> run_line(std::string_view line);
  [[nodiscard]] Outcome<> show(const Order& order, const Json& reply) const;

  Session session_;
  bool json_;
  bool in_script_ = false;
  bool interrupted_ = false;
};

}  // namespace lifecast
