#include "server/cluster/membership.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <random>

namespace lifecast {
namespace {

using std::chrono::milliseconds;

/// A node this late is looked for at the broker, which knows at once of a process that has died.
constexpr milliseconds overdue_after{700};
constexpr milliseconds roll_call_timeout{100};
constexpr milliseconds first_muster{100};
/// After a broker's restart the first node back must not take every room.
constexpr milliseconds later_muster{500};
constexpr std::chrono::seconds first_lease_timeout{10};

TimePoint steady_now() {
  return std::chrono::steady_clock::now();
}

std::string random_process_name() {
  std::random_device entropy;
  return fmt::format("{:08x}{:08x}", entropy(), entropy());
}

}  // namespace

Membership::Membership(const std::string& cluster, BrokerConnection& heartbeats,
                       std::vector<BrokerConnection*> others)
    : heartbeat_subject_(cluster + ".heartbeat"),
      roll_prefix_(cluster + ".roll."),
      process_(random_process_name()),
      heartbeats_(heartbeats),
      connections_(std::move(others)) {
  connections_.push_back(&heartbeats);
}

Status Membership::start(Listener listener) {
  listener_ = std::move(listener);
  listener_.new_term(begin_term());
  LIFECAST_TRY(heartbeats_.subscribe(roll_prefix_ + process_ + ".*",
                                     [this](const BrokerMessage& message) { on_roll_call(message); }));
  LIFECAST_TRY(heartbeats_.subscribe(heartbeat_subject_,
                                     [this](const BrokerMessage& message) { on_heartbeat(message); }));
  thread_ = std::thread([this] { run(); });

  const TimePoint deadline = steady_now() + first_lease_timeout;
  while (!self()) {
    if (steady_now() > deadline) {
      return fail(Code::storage, "NATS does not pass on {}; check this user's permissions",
                  heartbeat_subject_);
    }
    std::this_thread::sleep_for(milliseconds(10));
  }
  return {};
}

void Membership::take_rooms(bool willing) {
  {
    const std::scoped_lock lock(mutex_);
    takes_rooms_ = willing;
  }
  send_heartbeat();
}

void Membership::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    roster_.end(id_, steady_now());
  }
  changed_.notify_all();
  heartbeats_.unsubscribe();
  if (!thread_.joinable()) return;
  thread_.join();
  send_heartbeat();
  heartbeats_.flush(milliseconds(500));
}

std::optional<NodeId> Membership::self() {
  const std::scoped_lock lock(mutex_);
  const TimePoint now = steady_now();
  const bool leased = confirmed_ && now < *confirmed_ + lease_time && now >= mustered_;
  if (!leased || !roster_.is_alive(id_)) return std::nullopt;
  return id_;
}

TimePoint Membership::last_leased() {
  const std::scoped_lock lock(mutex_);
  return last_leased_;
}

void Membership::resign(const NodeId& term, std::string_view reason) {
  const std::scoped_lock lock(mutex_);
  if (term != id_ || !roster_.is_alive(id_)) return;
  roster_.end(id_, steady_now());
  resignation_ = reason;
  woken_ = true;
  changed_.notify_all();
}

bool Membership::is_alive(const NodeId& node) {
  const std::scoped_lock lock(mutex_);
  roster_.presume(node, steady_now());
  return roster_.is_alive(node);
}

bool Membership::find_alive(const NodeId& node) {
  std::unique_lock lock(mutex_);
  const bool known = roster_.knows(node);
  lock.unlock();
  if (!known) call_roll(node);
  return is_alive(node);
}

NodeId Membership::choose_owner(const std::string& room) {
  const std::scoped_lock lock(mutex_);
  return roster_.choose_owner(room);
}

void Membership::run() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    woken_ = false;
    lock.unlock();
    renew();
    expire_others();
    listener_.tick();
    lock.lock();
    changed_.wait_for(lock, heartbeat_interval, [&] { return woken_ || stopping_; });
  }
}

void Membership::renew() {
  const bool connected = std::ranges::all_of(connections_, &BrokerConnection::is_connected);
  std::uint64_t reconnections = 0;
  for (const BrokerConnection* connection : connections_) reconnections += connection->reconnections();
  const bool broken = std::exchange(reconnections_, reconnections) != reconnections || !connected;

  std::unique_lock lock(mutex_);
  std::string_view reason;
  if (!roster_.is_alive(id_)) reason = resignation_.empty() ? "another node found it silent" : resignation_;
  if (confirmed_ && steady_now() >= *confirmed_ + lease_time) reason = "it could not be renewed in time";
  if (confirmed_ && broken) reason = "the connection to NATS broke";
  if (stopping_) return;
  const bool confirmed = confirmed_.has_value();
  if (!reason.empty()) spdlog::warn("node {} has lost its lease and gives up its rooms: {}", id_, reason);
  lock.unlock();

  if (!reason.empty()) listener_.new_term(begin_term());
  // Before others learn of a term, the broker must know all of its subscriptions.
  const auto flushed = [](BrokerConnection* connection) { return connection->flush(heartbeat_interval); };
  if (connected && ((confirmed && reason.empty()) || std::ranges::all_of(connections_, flushed))) {
    send_heartbeat();
  }
}

NodeId Membership::begin_term() {
  const std::scoped_lock lock(mutex_);
  if (!id_.empty()) roster_.end(id_, steady_now());
  id_ = fmt::format("{}.{}", process_, ++term_);
  roster_.presume(id_, steady_now());
  confirmed_.reset();
  resignation_ = {};
  return id_;
}

void Membership::expire_others() {
  std::unique_lock lock(mutex_);
  std::vector<NodeId> overdue;
  // Silence is measured up to this node's own last echo, so that its own stall blames nobody.
  if (const std::optional<TimePoint> until = confirmed_) {
    for (const NodeId& node : roster_.silent_since(*until - silence_limit)) roster_.end(node, steady_now());
    overdue = roster_.silent_since(*until - overdue_after);
  }
  lock.unlock();

  const TimePoint deadline = steady_now() + heartbeat_interval;
  for (const NodeId& node : overdue) {
    if (steady_now() < deadline) call_roll(node);
  }

  lock.lock();
  const std::vector<NodeId> departures = roster_.take_departures();
  lock.unlock();
  for (const NodeId& node : departures) {
    if (node.starts_with(process_)) continue;
    spdlog::info("node {} has left the cluster", node);
    listener_.departure(node);
  }
}

void Membership::send_heartbeat() {
  std::unique_lock lock(mutex_);
  const TimePoint now = steady_now();
  const Heartbeat heartbeat{id_, now.time_since_epoch().count(), takes_rooms_, roster_.lately_ended(now)};
  lock.unlock();
  heartbeats_.publish(heartbeat_subject_, to_text(heartbeat));
}

void Membership::on_heartbeat(const BrokerMessage& message) {
  Heartbeat heartbeat;
  try {
    Json::parse(message.bytes).get_to(heartbeat);
  } catch (const Json::exception&) {
    spdlog::warn("a message on {} is no heartbeat", heartbeat_subject_);
    return;
  }

  const std::scoped_lock lock(mutex_);
  const TimePoint now = steady_now();
  if (heartbeat.node == id_ && !confirmed_) {
    roster_.excuse_all(now);
    mustered_ = now + (term_ == 1 ? first_muster : later_muster);
    spdlog::info("joined the cluster as node {}", id_);
  }
  // A lease that has run out is not renewed by a late echo.
  if (heartbeat.node == id_ && (!confirmed_ || now < *confirmed_ + lease_time)) {
    confirmed_ = last_leased_ = TimePoint(Duration(heartbeat.sent));
  }
  const bool ends_some =
      std::ranges::any_of(heartbeat.ended, [&](const NodeId& node) { return roster_.is_alive(node); });
  // A newcomer gets a heartbeat at once, so that it knows everyone before it assigns a room.
  if (roster_.hear(heartbeat, now) || ends_some) {
    woken_ = true;
    changed_.notify_all();
  }
}

void Membership::on_roll_call(const BrokerMessage& message) {
  std::unique_lock lock(mutex_);
  const bool present = message.subject.substr(roll_prefix_.size()) == id_ && roster_.is_alive(id_);
  lock.unlock();
  if (!message.reply_to.empty())
    heartbeats_.publish(std::string(message.reply_to), present ? "here" : "ended");
}

void Membership::call_roll(const NodeId& node) {
  const BrokerAnswer answer = heartbeats_.request(roll_prefix_ + node, "", roll_call_timeout);
  if (answer.outcome != BrokerAnswer::Outcome::unheard && answer.bytes != "ended") return;
  const std::scoped_lock lock(mutex_);
  roster_.end(node, steady_now());
}

}  // namespace lifecast
