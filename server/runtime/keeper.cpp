#include "server/runtime/keeper.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "server/core/secrets.hpp"
#include "server/runtime/founding.hpp"
#include "server/runtime/hub.hpp"

namespace lifecast {
namespace {

using namespace std::chrono_literals;

/// A room with nothing to do still gets a turn this often, to see whether it should be unloaded.
constexpr Duration housekeeping_interval = 3s;
constexpr Duration load_retry_interval = 1s;
/// A mirror stays this long without viewers, in case they come back.
constexpr Duration mirror_linger = 5s;
/// Larger boards take over a millisecond to copy or count.
constexpr std::int64_t light_board_area = 1 << 21;
/// Bulletins this far before a snapshot are ones that it already includes.
constexpr std::int64_t stale_bulletins = 1 << 16;

}  // namespace

Keeper::Keeper(std::string name, Facilities& facilities, Hooks hooks)
    : name_(std::move(name)),
      facilities_(facilities),
      hooks_(std::move(hooks)),
      audience_(facilities),
      committer_(facilities) {}

Keeper::~Keeper() = default;

bool Keeper::wants_load(bool needed) const {
  if (room_ || shutting_down_ || committer_.is_committing()) return false;
  return audience_.has_local_viewers() ? now() >= next_load_ : needed && !failure_;
}

void Keeper::doubt_absence() {
  if (!failure_ || failure_->code != Code::no_such_room) return;
  failure_.reset();
  next_load_ = {};
}

void Keeper::load() {
  auto opened = facilities_.store.open(name_);
  claimed_ |= opened.has_value();
  auto room = opened.and_then(
      [&](const OpenedRoom& found) { return Room::open(found.record, facilities_.services); });
  if (!room) {
    failure_ = room.error();
    next_load_ = now() + load_retry_interval;
    if (failure_->code == Code::no_such_room)
      return audience_.dismiss("deleted", "The room was deleted.", nullptr);
    spdlog::warn("cannot load room {}: {}", name_, failure_->message);
    return set_link(false, failure_->message);
  }
  room_ = *std::move(room);
  owner_ = opened->owner;
  failure_.reset();
  leaving_ = false;
  last_use_ = now();
  counted_step_time_ = {};
  sequence_ = owner_ ? static_cast<std::int64_t>(facilities_.services.entropy() >> 12) : opened->sequence;
  ++(owner_ ? facilities_.metrics.rooms_loaded : facilities_.metrics.rooms_mirrored);
  audience_.adopt(*room_);
  set_link(true, "The room is live again.");
  if (owner_) return send_out(true, false);
  audience_.tell({Event::Kind::room, opened->room_event});
}

void Keeper::unload(const Error& cause) {
  if (!room_) return;
  room_->interrupt(cause);
  committer_.abandon(cause);
  --(owner_ ? facilities_.metrics.rooms_loaded : facilities_.metrics.rooms_mirrored);
  room_.reset();
  next_load_ = {};
}

void Keeper::set_link(bool live, std::string_view message) {
  if (std::exchange(link_live_, live) == live) return;
  audience_.tell({Event::Kind::plain, to_text({{"event", "link"}, {"live", live}, {"message", message}})});
  audience_.ring();
}

void Keeper::reopen() {
  unload(moved_error());
  set_link(false, "This server has lost touch with the room, and is catching up.");
}

Error Keeper::absence() const {
  if (failure_ && (facilities_.peers == nullptr || failure_->code != Code::busy)) return *failure_;
  if (facilities_.peers != nullptr) return moved_error();
  return {Code::busy, shutting_down_ ? "the server is stopping" : "the room is being loaded; try again"};
}

void Keeper::use() {
  last_use_ = now();
  leaving_ = false;
  room_->touch();
}

void Keeper::run(const Command& command, const ReplyHandler& reply) {
  if (!owns() || shutting_down_) return reply(fail(absence()));
  use();
  const Request& request = command.request;
  if (request.name() == "delete") return remove(command, reply);
  if (request.name() == "fork") return fork(command, reply);
  if (!request.spec->stores) return room_->handle(command, reply);
  if (const Status health = facilities_.store.health(); !health) {
    // A node that has lost its lease is about to lose the room.
    const bool moving = facilities_.peers != nullptr && health.error().code == Code::busy;
    return reply(fail(moving ? moved_error() : health.error()));
  }
  room_->handle(command, [this, reply](Reply answer) {
    if (!answer) return reply(std::move(answer));
    committer_.hold(reply, *std::move(answer));
  });
}

void Keeper::remove(const Command& command, const ReplyHandler& reply) {
  Status removed = room_->admit(command);
  if (removed && name_ == main_room)
    removed = fail(Code::forbidden, "the room main cannot be deleted; `clear` it");
  if (removed) removed = facilities_.store.remove(name_);
  if (!removed) return reply(fail(removed.error()));
  audience_.dismiss("deleted", "The room was deleted.", room_.get());
  unload({Code::no_such_room, "the room was deleted"});
  // At once: a room of the same name may be made before this keeper is dropped.
  facilities_.store.release(name_);
  claimed_ = false;
  reply(Json{{"room", name_}});
}

void Keeper::fork(const Command& command, const ReplyHandler& reply) {
  const Request& request = command.request;
  std::string key = new_secret();
  const Charter charter{request.get("name", random_room_name()), hash_secret(key)};
  auto record = room_->admit(command).and_then(
      [&] { return room_->fork(charter, request.find<std::int64_t>("generation")); });
  if (!record) return reply(fail(record.error()));
  hooks_.found(*std::move(record), std::move(key), reply);
}

Result<Admission> Keeper::watch(Subscription seat) {
  if (!room_ || shutting_down_) return fail(absence());
  LIFECAST_TRY(room_->admit({name_, {*find_command("watch")}, seat.person}));
  use();
  // Joining shows the present state, which mirrors must then hear of too.
  if (owner_ && audience_.next_showing(*room_)) send_out(true, false);
  auto admission = audience_.seat(std::move(seat), *room_);
  if (admission) admission->reply["room"] = name_;
  return admission;
}

void Keeper::unwatch(std::uint64_t ticket) {
  audience_.unseat(ticket, room_.get());
  last_use_ = now();
}

void Keeper::show() {
  if (!room_ || !audience_.next_showing(*room_)) return;
  owner_ ? send_out(true, false) : audience_.show(*room_);
}

void Keeper::land(const Status& outcome) {
  const bool sound = committer_.land(outcome);
  if (outcome || (sound && !leaving_)) return;
  spdlog::warn("cannot store room {}: {}", name_, outcome.error().message);
  unload(outcome.error());
}

Result<OpenedRoom> Keeper::snapshot() {
  if (!owns() || shutting_down_) return fail(absence());
  use();
  send_out(true, false);
  return OpenedRoom{room_->whole_record(), false, sequence_, audience_.room_event()};
}

void Keeper::deliver(Bulletin bulletin, bool behind) {
  if (!room_ || owner_) return;
  if (bulletin.sequence <= sequence_ && bulletin.sequence > sequence_ - stale_bulletins) return;
  if (bulletin.sequence != ++sequence_ || (bulletin.change && !room_->follow(*bulletin.change)))
    return reopen();
  for (Event& event : bulletin.events) audience_.tell(std::move(event));
  if (!behind && audience_.next_showing(*room_)) audience_.show(*room_);
  audience_.ring();
}

void Keeper::attend(const std::string& node, Attendance attendance) {
  if (owns()) audience_.attend(node, std::move(attendance), *room_);
}

void Keeper::shut_down() {
  shutting_down_ = true;
  if (room_) room_->interrupt(absence());
}

bool Keeper::should_leave() const {
  if (shutting_down_) return true;
  if (!audience_.is_empty() || (owner_ && room_->is_engaged())) return false;
  return now() - last_use_ >= (owner_ ? Duration(facilities_.options.unload_after) : mirror_linger);
}

void Keeper::send_out(bool show, bool store) {
  Bulletin bulletin{.events = room_->take_events()};
  for (const Event& event : bulletin.events) audience_.tell(event);
  if (show && audience_.next_showing(*room_)) audience_.show(*room_);
  audience_.ring();

  Peers* peers = facilities_.peers;
  // Other nodes list the room from the store, so in a cluster its viewers are stored too.
  const bool relist = store && (leaving_ || (peers != nullptr && listed_viewers_ != audience_.viewers()));
  if (relist || ((store || (show && peers != nullptr)) && room_->has_changes())) {
    RoomRecord change = room_->take_changes();
    listed_viewers_ = audience_.viewers();
    if (peers != nullptr) bulletin.change = change;
    committer_.add(std::move(change));
  }
  if (peers != nullptr && (bulletin.change || !bulletin.events.empty())) {
    bulletin.sequence = ++sequence_;
    peers->announce(name_, std::move(bulletin));
  }
  if (store) committer_.flush(hooks_.landed);
}

TimePoint Keeper::finish_as_owner() {
  if (leaving_ || should_leave()) {
    if (!std::exchange(leaving_, true) || !committer_.is_idle()) send_out(true, true);
    if (committer_.is_idle()) unload(absence());
    return now() + housekeeping_interval;
  }
  audience_.expire_nodes(*room_);
  if (!audience_.is_empty()) use();
  const Progress progress = room_->work();
  Metrics& metrics = facilities_.metrics;
  metrics.generations += progress.generations;
  const Duration step_time = room_->timeline().step_time();
  metrics.step_micros += in_micros(step_time) - in_micros(std::exchange(counted_step_time_, step_time));
  if (progress.pace_lag) {
    metrics.pace_lag_micros += in_micros(*progress.pace_lag);
    ++metrics.paced_steps;
  }
  const bool store = committer_.holds_replies() || now() >= committer_.next_checkpoint();
  send_out(progress.pace_lag || audience_.next_showing(*room_).value_or(TimePoint::max()) <= now(), store);
  if (room_->timeline().version() != tidied_version_) {
    room_->tidy(facilities_.history_budget());
    tidied_version_ = room_->timeline().version();
  }

  TimePoint next = room_->next_work().value_or(TimePoint::max());
  const bool unstored = room_->has_changes() || committer_.has_pending();
  if (unstored && !committer_.is_committing()) next = std::min(next, committer_.next_checkpoint());
  return next;
}

TimePoint Keeper::finish_turn() {
  TimePoint next = now() + std::min<Duration>(housekeeping_interval,
                                              std::max<Duration>(1s, facilities_.options.unload_after));
  if (owns()) {
    next = std::min(next, finish_as_owner());
  } else if (room_) {
    if (auto report = audience_.take_report()) facilities_.peers->attend(name_, *std::move(report));
    if (audience_.next_showing(*room_).value_or(TimePoint::max()) <= now()) audience_.show(*room_);
    next = std::min(next, audience_.next_report());
    if (should_leave()) unload(absence());
  }
  audience_.ring();
  if (room_) return leaving_ ? next : std::min(next, audience_.next_showing(*room_).value_or(next));
  if (committer_.is_committing()) return next;
  if (audience_.has_local_viewers() && !shutting_down_) return next_load_;
  if (std::exchange(claimed_, false)) facilities_.store.release(name_);
  failure_.reset();
  return next;
}

bool Keeper::is_heavy() const {
  if (!room_) return false;
  const Shape& shape = room_->timeline().board().shape();
  const std::int64_t cost = shape.rule.family == Family::larger_than_life ? 32 : 1;
  return shape.size.area() * cost > light_board_area || (owner_ && room_->is_flat_out());
}

bool Keeper::is_finished() const {
  return !room_ && !committer_.is_committing() && (shutting_down_ || !audience_.has_local_viewers());
}

std::optional<std::int64_t> Keeper::viewers() const {
  return owns() ? std::optional(audience_.viewers()) : std::nullopt;
}

}  // namespace lifecast
