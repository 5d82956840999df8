#include "server/runtime/hub.hpp"

#include <algorithm>
#include <shared_mutex>

#include "server/core/secrets.hpp"
#include "server/runtime/founding.hpp"
#include "server/runtime/server_commands.hpp"

namespace lifecast {
namespace {

/// A pattern's text of more than this may take a while to read.
constexpr std::size_t light_pattern_bytes = 4096;
constexpr std::size_t light_cell_count = 4096;
/// A mirror with more bulletins than this waiting skips frames to catch up.
constexpr std::size_t mirror_backlog = 8;
/// Brokers that were started with their nodes may still be electing leaders. Each try waits a few seconds.
constexpr int tries_at_main_room = 4;

Lane lane_for(const Request& request) {
  if (request.name() == "delete" || request.name() == "save") return Lane::errand;
  const auto cells = request.arguments.find("cells");
  const bool large = request.text("pattern").size() > light_pattern_bytes ||
                     (cells != request.arguments.end() && cells->size() > light_cell_count);
  // A name may lead to the store or to a file.
  return large || request.spec->cost > 1 || request.has("name") ? Lane::chore : Lane::light;
}

Error stopping_error() {
  return {Code::busy, "the server is stopping, or the room has too many commands waiting"};
}

}  // namespace

struct Hub::Parts {
  Parts(HubOptions options, Store& store, Peers* peers)
      : facilities(std::move(options), store, peers),
        directory(facilities, [this](RoomRecord record, std::string key, const ReplyHandler& reply) {
          errand(reply, [=, this, record = std::move(record), key = std::move(key)] {
            found(record, key, {}, reply);
          });
        }) {}

  /// Runs `work` where it may wait, or refuses `reply` if the hub has stopped.
  void errand(const ReplyHandler& reply, std::function<void()> work, Lane lane = Lane::errand) {
    std::shared_lock lock(stop_mutex);
    if (!stopped) return facilities.scheduler.post(lane, std::move(work));
    lock.unlock();
    reply(fail(stopping_error()));
  }

  void run_here(const std::shared_ptr<const Command>& command, const ReplyHandler& reply) {
    const auto run = [command, reply](Keeper& keeper, std::size_t) { keeper.run(*command, reply); };
    if (directory.post(command->room, {Task::Kind::request, run, lane_for(command->request)})) return;
    reply(fail(facilities.peers != nullptr ? moved_error() : stopping_error()));
  }

  void run_at_owner(Command command, ReplyHandler reply) {
    Peers* peers = facilities.peers;
    if (peers == nullptr) return run_here(std::make_shared<const Command>(std::move(command)), reply);
    // The owner may change while the command is under way, and then it is sent again.
    if (command.request.spec->stores && !command.request.has("once"))
      command.request.arguments["once"] = new_secret();
    if (!peers->may_own(command.room)) return peers->forward(std::move(command), std::move(reply));
    const auto shared = std::make_shared<const Command>(std::move(command));
    run_here(shared, [this, shared, reply](Reply answer) {
      if (answer || !is_moved(answer.error()) || stopped) return reply(std::move(answer));
      facilities.peers->forward(*shared, reply);
    });
  }

  /// Stores a new room and loads it. One that cannot be loaded is taken away again.
  void found(const RoomRecord& record, const std::string& key, const Warnings& warnings,
             const ReplyHandler& reply) {
    if (const Status stored = store_room(record, facilities); !stored) return reply(fail(stored.error()));
    run_at_owner({record.room, {*find_command("status")}}, [=, this, room = record.room](Reply status) {
      if (!status) {
        return errand(reply, [=, this] {
          (void)facilities.store.remove(room);
          reply(status);
        });
      }
      Json answer = {{"host_key", key}};
      for (const char* field : {"room", "width", "height", "rule", "surface", "generation", "population"}) {
        answer[field] = (*status)[field];
      }
      reply(with_warnings(std::move(answer), warnings));
    });
  }

  void create(const Command& command, const ReplyHandler& reply) {
    const std::string key = new_secret();
    Warnings warnings;
    const auto record = plan_room(command, key, facilities, warnings);
    if (!record) return reply(fail(record.error()));
    found(*record, key, warnings, reply);
  }

  void sweep_later() {
    const Duration interval = std::clamp<Duration>(facilities.options.expire_after / 4,
                                                   std::chrono::seconds(1), std::chrono::hours(1));
    facilities.scheduler.set_alarm(facilities.services.clock.now() + interval, [this] {
      errand([](const Reply&) {},
             [this] {
               expire_rooms(facilities, [&](const std::string& room) { return directory.is_loaded(room); });
               sweep_later();
             });
    });
  }

  Facilities facilities;
  Directory directory;
  std::shared_mutex stop_mutex;
  std::atomic<bool> stopped{false};
};

Hub::Hub(HubOptions options, Store& store, Peers* peers)
    : parts_(std::make_unique<Parts>(std::move(options), store, peers)) {}

Hub::~Hub() {
  stop();
}

Status Hub::start() {
  Status founded = found_main_room(parts_->facilities);
  for (int tries = 1; tries < tries_at_main_room && !founded && founded.error().code == Code::busy; ++tries) {
    founded = found_main_room(parts_->facilities);
  }
  LIFECAST_TRY(founded);
  if (parts_->facilities.options.expire_after.count() > 0) parts_->sweep_later();
  parts_->directory.post(std::string(main_room), {Task::Kind::request, [](Keeper&, std::size_t) {}});
  return {};
}

void Hub::stop() {
  {
    const std::lock_guard lock(parts_->stop_mutex);
    parts_->stopped = true;
  }
  parts_->directory.stop();
  parts_->facilities.scheduler.stop();
}

void Hub::submit(Command command, ReplyHandler reply) {
  if (command.request.spec->scope == Scope::room)
    return parts_->run_at_owner(std::move(command), std::move(reply));
  // A few bytes of macrocell can expand to the limit, so few patterns are read at once.
  const Lane lane = command.request.name() == "pattern" ? Lane::chore : Lane::errand;
  auto work = [parts = parts_.get(), command = std::move(command), reply] {
    if (command.request.name() == "create") return parts->create(command, reply);
    reply(run_server_command(command, parts->facilities, parts->directory));
  };
  parts_->errand(reply, std::move(work), lane);
}

void Hub::submit_forwarded(Command command, const ReplyHandler& reply) {
  parts_->run_here(std::make_shared<const Command>(std::move(command)), reply);
}

void Hub::snapshot(const std::string& room, const std::function<void(Result<OpenedRoom>)>& done) {
  const auto run = [done](Keeper& keeper, std::size_t) { done(keeper.snapshot()); };
  if (!parts_->directory.post(room, {Task::Kind::request, run, Lane::chore})) done(fail(moved_error()));
}

void Hub::deliver(const std::string& room, Bulletin bulletin) {
  auto run = [bulletin = std::move(bulletin)](Keeper& keeper, std::size_t backlog) {
    keeper.deliver(bulletin, backlog > mirror_backlog);
  };
  parts_->directory.post(room, {Task::Kind::bulletin, std::move(run)});
}

void Hub::attend(const std::string& room, const std::string& node, Attendance attendance) {
  auto run = [node, attendance = std::move(attendance)](Keeper& keeper, std::size_t) {
    keeper.attend(node, attendance);
  };
  parts_->directory.post(room, {Task::Kind::notice, std::move(run)});
}

void Hub::reopen(const std::string& room) {
  parts_->directory.post(room, {Task::Kind::notice, [](Keeper& keeper, std::size_t) { keeper.reopen(); }});
}

Status Hub::readiness() const {
  if (parts_->stopped) return fail(Code::busy, "the server is stopping");
  return parts_->facilities.store.health();
}

Metrics& Hub::metrics() {
  return parts_->facilities.metrics;
}

std::size_t Hub::board_memory_used() const {
  return parts_->facilities.memory.used();
}

Directory& Hub::directory() {
  return parts_->directory;
}

Facilities& Hub::facilities() {
  return parts_->facilities;
}

}  // namespace lifecast
