#include "server/runtime/directory.hpp"

#include <algorithm>
#include <deque>

namespace lifecast {
namespace {

constexpr std::size_t max_waiting_requests = 1 << 16;
constexpr std::size_t max_waiting_bulletins = 256;

/// Tasks stop here for this turn, so that a flood of commands cannot hold up the board.
constexpr std::chrono::milliseconds task_time{2};

}  // namespace

struct Directory::Desk {
  std::string room;
  std::unique_ptr<Keeper> keeper;
  std::deque<Task> inbox;
  std::size_t bulletins = 0;
  /// Requests in the inbox that came before the last load began. Only these may share its failure.
  std::ptrdiff_t early_requests = 0;
  /// Whether a turn is posted or running.
  bool in_turn = false;
  TimePoint alarm = TimePoint::max();
  // The keeper's, as of its last turn.
  Lane lane = Lane::errand;
  std::optional<std::int64_t> viewers;
};

std::shared_ptr<Directory::Desk> Directory::open_desk(const std::string& room) {
  auto desk = std::make_shared<Desk>(Desk{room});
  const auto landed = [this, weak = std::weak_ptr(desk)](Status outcome) {
    const std::lock_guard lock(mutex_);
    // A keeper with a commit in flight is never dropped.
    push(weak.lock(), {Task::Kind::notice, [outcome = std::move(outcome)](Keeper& keeper, std::size_t) {
                         keeper.land(outcome);
                       }});
  };
  desk->keeper = std::make_unique<Keeper>(room, facilities_, Keeper::Hooks{landed, found_});
  return desks_[room] = desk;
}

bool Directory::post(const std::string& room, Task task) {
  const std::lock_guard lock(mutex_);
  const auto found = desks_.find(room);
  if (stopping_ || (found == desks_.end() && task.kind != Task::Kind::request)) return false;
  const std::shared_ptr<Desk> desk = found != desks_.end() ? found->second : open_desk(room);
  if (task.kind == Task::Kind::request && desk->inbox.size() >= max_waiting_requests) return false;
  if (task.kind == Task::Kind::bulletin) {
    // The last place goes to the newest, so that the gap is noticed even if no other follows.
    if (desk->bulletins == max_waiting_bulletins) {
      desk->inbox.erase(std::ranges::find(desk->inbox, Task::Kind::bulletin, &Task::kind));
    } else {
      ++desk->bulletins;
    }
  }
  push(desk, std::move(task));
  return true;
}

void Directory::push(const std::shared_ptr<Desk>& desk, Task task) {
  desk->inbox.push_back(std::move(task));
  if (!desk->in_turn) schedule(desk);
}

void Directory::schedule(const std::shared_ptr<Desk>& desk) {
  desk->in_turn = true;
  const Lane lane = desk->inbox.empty() ? desk->lane : std::max(desk->lane, desk->inbox.front().lane);
  auto turn = [this, desk, lane] { take_turn(desk, lane); };
  // Loading a mirror waits for the room's owner.
  if (lane == Lane::errand && facilities_.peers != nullptr)
    return facilities_.scheduler.post_apart(std::move(turn));
  facilities_.scheduler.post(lane, std::move(turn));
}

bool Directory::run_tasks(Desk& desk, Lane lane) {
  const TimePoint deadline = facilities_.services.clock.now() + task_time;
  do {
    std::unique_lock lock(mutex_);
    const bool needed = !desk.inbox.empty() && desk.inbox.front().kind == Task::Kind::request;
    if (needed && desk.early_requests == 0) desk.keeper->doubt_absence();
    if (desk.keeper->wants_load(needed)) {
      if (lane != Lane::errand) return true;
      desk.early_requests = std::ranges::count(desk.inbox, Task::Kind::request, &Task::kind);
      lock.unlock();
      desk.keeper->load();
      lock.lock();
    }
    if (desk.inbox.empty() || desk.inbox.front().lane > lane) break;
    // A request waits for the commit that holds up the room's loading.
    if (needed && desk.keeper->awaits_commit()) {
      const auto other =
          std::ranges::find_if(desk.inbox, [](const Task& task) { return task.kind != Task::Kind::request; });
      if (other == desk.inbox.end()) break;
      std::rotate(desk.inbox.begin(), other, other + 1);
    }
    const Task task = std::move(desk.inbox.front());
    desk.inbox.pop_front();
    if (task.kind == Task::Kind::bulletin) --desk.bulletins;
    if (task.kind == Task::Kind::request && desk.early_requests > 0) --desk.early_requests;
    const std::size_t backlog = desk.inbox.size();
    lock.unlock();
    task.run(*desk.keeper, backlog);
  } while (facilities_.services.clock.now() < deadline);
  return false;
}

void Directory::take_turn(const std::shared_ptr<Desk>& desk, Lane lane) {
  Keeper& keeper = *desk->keeper;
  const bool must_load = run_tasks(*desk, lane);
  const TimePoint next = must_load ? TimePoint{} : keeper.finish_turn();

  std::unique_ptr<Keeper> finished;  // Destroyed after the lock is released.
  const std::lock_guard lock(mutex_);
  desk->lane = keeper.is_heavy() ? Lane::heavy : Lane::light;
  if (must_load) desk->lane = Lane::errand;
  desk->viewers = keeper.viewers();
  desk->in_turn = false;
  const bool can_go_on = std::ranges::any_of(desk->inbox, [&](const Task& task) {
    return task.kind != Task::Kind::request || !keeper.awaits_commit();
  });
  if (desk->inbox.empty() && keeper.is_finished()) {
    finished = std::move(desk->keeper);
    desks_.erase(desk->room);
    emptied_.notify_all();
  } else if (can_go_on || next <= facilities_.services.clock.now()) {
    schedule(desk);
  } else if (next < desk->alarm) {
    set_alarm(desk, next);
  }
}

void Directory::set_alarm(const std::shared_ptr<Desk>& desk, TimePoint time) {
  desk->alarm = time;
  facilities_.scheduler.set_alarm(time, [this, weak = std::weak_ptr(desk), time] {
    const std::lock_guard lock(mutex_);
    const auto woken = weak.lock();
    // An alarm that an earlier one has replaced does nothing.
    if (!woken || !woken->keeper || woken->alarm != time) return;
    woken->alarm = TimePoint::max();
    if (!woken->in_turn) schedule(woken);
  });
}

bool Directory::is_loaded(const std::string& room) {
  const std::lock_guard lock(mutex_);
  return desks_.contains(room);
}

std::optional<std::int64_t> Directory::viewers(const std::string& room) {
  const std::lock_guard lock(mutex_);
  const auto found = desks_.find(room);
  return found == desks_.end() ? std::nullopt : found->second->viewers;
}

void Directory::stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  for (const auto& [room, desk] : desks_) {
    push(desk, {Task::Kind::notice, [](Keeper& keeper, std::size_t) { keeper.shut_down(); }});
  }
  emptied_.wait(lock, [&] { return desks_.empty(); });
}

}  // namespace lifecast
