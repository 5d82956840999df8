#include "server/runtime/audience.hpp"

#include "server/core/editing/area.hpp"

namespace lifecast {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_reported_people = 1024;
constexpr Duration least_report_interval = 100ms;
constexpr Duration longest_report_interval = 2s;
constexpr Duration node_lifetime = 7s;

Json watch_reply(const Subscription& seat, const Shape& shape) {
  if (!seat.view) return {{"format", "none"}};
  const Viewport view = seat.view->on(shape);
  Json reply = {{"format", seat.format == FrameFormat::json ? "json" : "binary"},
                {"view", to_json(view.area)}};
  reply["view"]["zoom"] = view.zoom;
  Warnings warnings;
  if (seat.view->tracking() != Tracking::none && shape.size.area() > max_tracked_area) {
    warnings.emplace_back(
        "Age, activity, births and deaths are tracked on boards of up to 4096x4096 cells only.");
  }
  if (view.area.width < seat.view->width || view.area.height < seat.view->height) {
    warnings.emplace_back("The view was cut to fit the board.");
  }
  return with_warnings(std::move(reply), warnings);
}

}  // namespace

Audience::Audience(Facilities& facilities) : facilities_(facilities), broadcast_(facilities.services) {}

Audience::~Audience() {
  facilities_.metrics.viewers -= std::ssize(seats_);
}

Result<Admission> Audience::seat(Subscription seat, Room& room) {
  std::shared_ptr<Channel> channel;
  if (seat.view) {
    has_news_ |= next_showing(room).has_value();
    auto joined = broadcast_.join(*seat.view, room.timeline());
    LIFECAST_TRY(joined);
    channel = *std::move(joined);
  }
  Admission admission{
      {log_, {log_->end(), true, seat.social, seat.person.id}, std::move(channel), seat.format},
      watch_reply(seat, room.timeline().board().shape())};
  ++bells_[seat.bell];
  ++facilities_.metrics.viewers;
  // The new seat is taken before the old is left, so that nobody sees the person go.
  room.arrive(seat.person);
  if (auto old = seats_.extract(seat.ticket)) vacate(old.mapped(), &room);
  const std::uint64_t ticket = seat.ticket;
  seats_.emplace(ticket, std::move(seat));
  seats_changed_ = true;
  room.set_viewers(viewers());
  return admission;
}

void Audience::vacate(const Subscription& seat, Room* room) {
  if (seat.view) broadcast_.leave(*seat.view, room != nullptr ? &room->timeline() : nullptr);
  if (--bells_[seat.bell] == 0) bells_.erase(seat.bell);
  --facilities_.metrics.viewers;
  if (room != nullptr) room->depart(seat.person.id);
}

void Audience::unseat(std::uint64_t ticket, Room* room) {
  auto old = seats_.extract(ticket);
  if (!old) return;
  vacate(old.mapped(), room);
  seats_changed_ = true;
  if (room != nullptr) room->set_viewers(viewers());
}

void Audience::dismiss(std::string_view reason, std::string_view message, Room* room) {
  tell({Event::Kind::closing, to_text({{"event", "closed"}, {"reason", reason}, {"message", message}})});
  ring();
  while (!seats_.empty()) unseat(seats_.begin()->first, room);
  nodes_.clear();
  log_ = std::make_shared<EventLog>();
}

void Audience::adopt(Room& room) {
  broadcast_.adopt(room.timeline());
  nodes_.clear();
  for (const auto& [ticket, seat] : seats_) room.arrive(seat.person);
  room.set_viewers(viewers());
  seats_changed_ = true;
}

void Audience::attend(const std::string& node, Attendance attendance, Room& room) {
  Node& known = nodes_[node];
  if (known.attendance.people != attendance.people) {
    for (const Person& person : attendance.people) room.arrive(person);
    for (const Person& person : known.attendance.people) room.depart(person.id);
  }
  known = {std::move(attendance), facilities_.services.clock.now()};
  if (known.attendance.viewers == 0) nodes_.erase(node);
  room.set_viewers(viewers());
}

void Audience::expire_nodes(Room& room) {
  for (auto next = nodes_.begin(); next != nodes_.end();) {
    const auto node = next++;
    if (facilities_.services.clock.now() - node->second.heard > node_lifetime)
      attend(std::string(node->first), {}, room);
  }
}

TimePoint Audience::next_report() const {
  return last_report_ + (seats_changed_ ? least_report_interval : longest_report_interval);
}

std::optional<Attendance> Audience::take_report() {
  const TimePoint now = facilities_.services.clock.now();
  if (now < next_report() && !(seats_changed_ && seats_.empty())) return std::nullopt;
  last_report_ = now;
  seats_changed_ = false;
  Attendance attendance{std::ssize(seats_)};
  // Those who have said hello come first: the others are not listed.
  for (const bool introduced : {true, false}) {
    for (const auto& [ticket, seat] : seats_) {
      const bool has_room =
          attendance.people.size() < (introduced ? max_reported_people : max_reported_people / 16);
      if (has_room && seat.person.introduced == introduced) attendance.people.push_back(seat.person);
    }
  }
  return attendance;
}

std::int64_t Audience::viewers() const {
  std::int64_t count = std::ssize(seats_);
  for (const auto& [name, node] : nodes_) count += node.attendance.viewers;
  return count;
}

void Audience::tell(Event event) {
  log_->add(std::move(event));
  has_news_ = true;
}

void Audience::show(Room& room) {
  const Duration before = broadcast_.busy_time();
  broadcast_.show(room.timeline());
  facilities_.metrics.encode_micros += in_micros(broadcast_.busy_time() - before);
  has_news_ = true;
}

void Audience::ring() {
  if (!std::exchange(has_news_, false)) return;
  for (const auto& [bell, seats] : bells_) bell->ring();
}

}  // namespace lifecast
