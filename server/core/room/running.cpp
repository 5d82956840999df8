// The commands that set a room going or wait for it.

#include <algorithm>

#include "common/base/text.hpp"
#include "server/core/room/handlers.hpp"

namespace lifecast {
namespace {

constexpr std::size_t max_queued_steps = 256;
constexpr std::size_t max_waiters = 1024;
constexpr double default_wait_seconds = 60;
constexpr std::chrono::milliseconds progress_interval{250};

/// Ends the first step; `cause` is empty if it ran to its end.
void end_step(RoomState& room, std::string_view cause) {
  const StepOrder order = std::move(room.steps.front());
  room.steps.pop_front();
  room.step_is_long = false;
  const TimePoint now = room.now();
  Json reply = room.counts();
  reply["elapsed_ms"] = in_seconds(now - order.began) * 1000;
  reply["stepped"] = order.done;
  reply["cancelled"] = !cause.empty();
  if (!cause.empty()) {
    reply["warnings"] = {fmt::format("The step was cancelled after {} of {} generations: {}.", order.done,
                                     order.count, cause)};
  }
  if (!room.steps.empty()) room.steps.front().began = now;
  room.receipts.keep({order.label, reply}, room.services.clock.wall());
  if (order.reply) {
    order.reply(std::move(reply));
  } else {
    room.announce("stepped", std::move(reply));
  }
}

void finish_steps(RoomState& room) {
  while (!room.steps.empty() && room.steps.front().done == room.steps.front().count) end_step(room, "");
  if (room.steps.empty()) return;
  const StepOrder& order = room.steps.front();
  const TimePoint now = room.now();
  if (const auto limit = room.services.limits.step_time; now - order.began > limit) {
    end_step(room, fmt::format("a step may run for {} seconds", limit.count()));
  } else if (now - std::max(order.began, room.last_progress) >= progress_interval) {
    room.last_progress = now;
    room.step_is_long = true;
    const std::int64_t from = room.timeline.generation() - order.done;
    room.announce("progress",
                  {{"generation", room.timeline.generation()}, {"from", from}, {"to", from + order.count}});
  }
}

std::optional<Reply> outcome_of(const Waiter& waiter, const RoomState& room) {
  if (waiter.generation ? room.timeline.generation() >= *waiter.generation : room.settled.has_value()) {
    Json reply = room.counts();
    if (room.settled) reply["period"] = *room.settled;
    return reply;
  }
  if (room.now() < waiter.deadline) return std::nullopt;
  return fail(Code::timeout, "the wait ran out at generation {}{}", room.timeline.generation(),
              room.settings().running ? "" : "; the room is paused");
}

Json pace_reply(const RoomState& room) {
  Json reply = room.counts();
  reply["running"] = room.settings().running;
  reply["rate"] = rate_to_json(room.settings().rate);
  return reply;
}

Reply run_pause(RoomState& room, const Command& command) {
  if (room.settings().running || !room.steps.empty()) room.note("action", command.caller, "paused");
  set_running(room, false);
  return pace_reply(room);
}

Reply run_resume(RoomState& room, const Command& command) {
  if (const auto rate = rate_of(command.request)) set_rate(room, *rate);
  if (!room.settings().running) room.note("action", command.caller, "resumed");
  set_running(room, true);
  return pace_reply(room);
}

Reply run_rate(RoomState& room, const Command& command) {
  const double rate = rate_of(command.request).value_or(room.settings().rate);
  set_rate(room, rate);
  room.note(
      "action", command.caller,
      rate == unlimited_rate ? "set the speed to max" : fmt::format("set the speed to {} a second", rate));
  return pace_reply(room);
}

Status run_step(RoomState& room, const Command& command, const ReplyHandler& reply) {
  const Request& request = command.request;
  if (room.steps.size() == max_queued_steps)
    return fail(Code::busy, "{} steps are waiting already", max_queued_steps);
  StepOrder order{request.get<std::int64_t>("count", 1), 0, room.now(), std::string(request.text("once"))};
  const auto running = std::ranges::find(room.steps, order.label, &StepOrder::label);
  if (!order.label.empty() && running != room.steps.end()) {
    // Whoever sends a step again has lost the way to its first reply, so the new one takes its place.
    const bool waits = request.get("wait", true);
    const ReplyHandler earlier = waits ? std::exchange(running->reply, reply) : nullptr;
    if (earlier) earlier(fail(Code::busy, "the step was sent again, and that one gets its reply"));
    if (!waits) reply(room.counts());
    return {};
  }
  if (const Receipt* receipt = room.receipts.find(order.label)) {
    // The step was cut short with its server, and only the rest of it is due.
    order.done = order.count - std::clamp<std::int64_t>(receipt->tick - room.timeline.tick(), 0, order.count);
  }
  std::int64_t end = room.timeline.tick() + order.count - order.done;
  for (const StepOrder& earlier : room.steps) end += earlier.count - earlier.done;
  room.receipts.keep({order.label, nullptr, end}, room.services.clock.wall());
  if (room.settings().running) set_running(room, false);
  room.note("action", command.caller, "stepped " + counted(order.count, "generation"));
  if (request.get("wait", true)) {
    order.reply = reply;
  } else {
    reply(room.counts());
  }
  order.began = room.now();
  room.steps.push_back(std::move(order));
  return {};
}

Status run_wait(RoomState& room, const Command& command, const ReplyHandler& reply) {
  const Request& request = command.request;
  if (request.has("generation") == request.get("settled", false)) {
    return fail(Code::bad_request, "wait needs either a generation or settled");
  }
  if (room.waiters.size() == max_waiters)
    return fail(Code::busy, "{} others are waiting already", max_waiters);
  room.waiters.push_back({request.find<std::int64_t>("generation"),
                          room.now() + from_seconds(request.get("timeout", default_wait_seconds)), reply});
  return {};
}

Reply run_screensaver(RoomState& room, const Command& command) {
  const bool on = room.change_settings().screensaver = command.request.get("on", true);
  room.note("action", command.caller, on ? "turned the screensaver on" : "turned the screensaver off");
  return Json{{"screensaver", on}};
}

}  // namespace

Handlers running_handlers() {
  return {{"pause", run_pause}, {"resume", run_resume}, {"rate", run_rate},
          {"step", run_step},   {"wait", run_wait},     {"screensaver", run_screensaver}};
}

void set_running(RoomState& room, bool running) {
  cancel_steps(room, running ? "the room was set running" : "the room was paused");
  if (running == room.settings().running) return;
  room.change_settings().running = running;
  room.pacer.start(room.settings().rate, room.now());
}

void set_rate(RoomState& room, double rate) {
  if (rate == room.settings().rate) return;
  room.change_settings().rate = rate;
  room.pacer.start(rate, room.now());
}

void cancel_steps(RoomState& room, std::string_view cause) {
  while (!room.steps.empty()) end_step(room, cause);
}

void finish_orders(RoomState& room) {
  finish_steps(room);
  std::erase_if(room.waiters, [&](const Waiter& waiter) {
    auto outcome = outcome_of(waiter, room);
    if (!outcome) return false;
    waiter.reply(*std::move(outcome));
    return true;
  });
}

}  // namespace lifecast
