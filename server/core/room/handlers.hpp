#pragma once

#include <map>
#include <span>
#include <string_view>
#include <variant>

#include "server/core/editing/edit.hpp"
#include "server/core/room/room.hpp"
#include "server/core/room/state.hpp"

// What the files of this folder offer each other and the Room. Each has the commands of one group.

namespace lifecast {

using AnswerNow = Reply (*)(RoomState&, const Command&);

/// Takes the handler and calls it later, unless it refuses the command.
using AnswerLater = Status (*)(RoomState&, const Command&, const ReplyHandler&);

using Handlers = std::map<std::string_view, std::variant<AnswerNow, AnswerLater>>;

// running.cpp
Handlers running_handlers();
/// Cancels any step, and runs or pauses the board.
void set_running(RoomState& room, bool running);
void set_rate(RoomState& room, double rate);
void cancel_steps(RoomState& room, std::string_view cause);
/// Answers the steps and waits that have reached their end or run out of time.
void finish_orders(RoomState& room);

// stepping.cpp
/// Steps for one slice of time, if any generation is due.
Progress step_slice(RoomState& room);
std::optional<TimePoint> next_slice(const RoomState& room);

// editing.cpp
Handlers editing_handlers();
/// Applies an edit as one change of the history.
Status apply_edit(RoomState& room, Edit edit, const Person& caller);
/// Applies the batches that are due at this generation.
void keep_appointments(RoomState& room);

// reading.cpp
Handlers reading_handlers();
/// The fields of the room event.
Json room_fields(const RoomState& room);

// rewinding.cpp
Handlers rewinding_handlers();

// people.cpp
Handlers people_handlers();
/// The state that a person draws in.
State live_state_of(const RoomState& room, const std::string& person);
/// Sends a person their `me` event.
void tell_person(RoomState& room, const std::string& person);

// duelling.cpp
Handlers duelling_handlers();
/// Refuses what would disturb a duel that is under way.
Status check_duel_allows(const RoomState& room, const Request& request, const Person& caller);
/// Runs `set` and `place` requests on the caller's draft.
Reply build_draft(RoomState& room, std::span<const Request> requests, const Person& caller);
void leave_duel(RoomState& room, const std::string& person, std::string_view how);
/// A player who stays away loses their seat.
void note_departure(RoomState& room, const std::string& person);
/// Starts and ends the fight when their time has come.
void referee(RoomState& room);
std::optional<TimePoint> next_refereeing(const RoomState& room);

}  // namespace lifecast
