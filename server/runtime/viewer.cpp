#include "server/runtime/viewer.hpp"

#include <algorithm>

#include "server/runtime/hub.hpp"

namespace lifecast {
namespace {

/// Messages to one viewer in a row, so that a room that never rests cannot keep the thread with one.
constexpr int max_messages_a_pump = 1024;
/// A connection that is ending takes its last frames without waiting, up to this many bytes.
constexpr std::size_t max_final_backlog = std::size_t{16} << 20;

void prefetch_bytes(const void* start, std::size_t size) {
  for (std::size_t at = 0; at < size; at += 64) __builtin_prefetch(static_cast<const char*>(start) + at);
}

}  // namespace

Viewer::Viewer(Lobby::Parts& lobby, Outlet& outlet)
    : lobby_(lobby),
      outlet_(outlet),
      metrics_(lobby.hub.metrics()),
      ticket_(lobby.hub.facilities().services.entropy()) {}

Viewer::~Viewer() {
  if (asked_room_) give_up_seat(*asked_room_);
  unwatch();
}

std::shared_ptr<Gallery> Viewer::gallery_of(const std::string& room) {
  std::weak_ptr<Gallery>& known = lobby_.galleries[room];
  if (auto gallery = known.lock()) return gallery;
  auto gallery = std::make_shared<Gallery>();
  gallery->bell->wake = [&lobby = lobby_, weak = std::weak_ptr(gallery)] {
    lobby.post([weak] {
      const auto woken = weak.lock();
      if (!woken) return;
      woken->bell->rung = false;
      pump_all(woken->viewers);
    });
  };
  known = gallery;
  // Only once the map has doubled, so that this stays cheap.
  if (std::has_single_bit(lobby_.galleries.size())) {
    std::erase_if(lobby_.galleries, [](const auto& each) { return each.second.expired(); });
  }
  return gallery;
}

void Viewer::watch(const WatchOrder& order, std::function<void(Reply)> done) {
  auto gallery = gallery_of(order.room);
  Subscription seat = order.seat;
  seat.ticket = ticket_;
  seat.bell = gallery->bell;
  asked_room_ = order.room;
  const auto finish = [weak = std::weak_ptr(self_), order, gallery,
                       done = std::move(done)](Result<Admission> admission) {
    const auto self = weak.lock();
    if (!self) return;
    (*self)->asked_room_.reset();
    if (admission) (*self)->begin(order, std::move(admission->feed), gallery);
    done(admission.map([](const Admission& admitted) { return admitted.reply; }));
  };
  const auto run = [&lobby = lobby_, seat, finish](Keeper& keeper, std::size_t) {
    lobby.post([finish, admission = keeper.watch(seat)] { finish(admission); });
  };
  // The first to ask for statistics has the last generations replayed.
  const Lane lane = seat.view && seat.view->tracking() != Tracking::none ? Lane::chore : Lane::light;
  if (lobby_.hub.directory().post(order.room, {Task::Kind::request, run, lane})) return;
  lobby_.post([finish] { finish(fail(Code::busy, "the server is stopping, or the room is overrun")); });
}

void Viewer::begin(WatchOrder order, Feed feed, std::shared_ptr<Gallery> gallery) {
  if (watch_) {
    feed.continue_from(watch_->feed);
    if (watch_->order.room != order.room) give_up_seat(watch_->order.room);
    leave_gallery();
  }
  if (order.window == 0) unacknowledged_ = 0;
  gallery->viewers.push_back(this);
  const std::size_t place = gallery->viewers.size() - 1;
  watch_ = {std::move(order), std::move(feed), std::move(gallery), place};
}

void Viewer::unwatch() {
  if (!watch_) return;
  give_up_seat(watch_->order.room);
  leave_gallery();
}

void Viewer::leave_gallery() {
  std::vector<Viewer*>& viewers = watch_->gallery->viewers;
  Viewer* last = viewers.back();
  viewers[watch_->place] = last;
  last->watch_->place = watch_->place;
  viewers.pop_back();
  watch_.reset();
}

void Viewer::give_up_seat(const std::string& room) {
  lobby_.hub.directory().post(room, {Task::Kind::notice, [ticket = ticket_](Keeper& keeper, std::size_t) {
                                       keeper.unwatch(ticket);
                                     }});
}

void Viewer::acknowledge(std::int64_t frames) {
  unacknowledged_ = std::max<std::int64_t>(0, unacknowledged_ - frames);
  pump();
}

void Viewer::pump_all(const std::vector<Viewer*>& viewers) {
  // Backwards, since a viewer that leaves is replaced by the last.
  for (std::size_t place = viewers.size(); place-- > 0;) {
    // A crowd does not fit the cache, so the next ones are fetched while the kernel sends to this one.
    if (place >= 2) {
      prefetch_bytes(viewers[place - 2], sizeof(Viewer));
      prefetch_bytes(&viewers[place - 1]->outlet_, 256);
    }
    viewers[place]->pump();
  }
}

void Viewer::flush(const std::function<void()>& done) {
  const auto finish = [weak = std::weak_ptr(self_), done] {
    const auto self = weak.lock();
    if (!self) return;
    (*self)->pump(max_final_backlog);
    done();
  };
  const auto run = [&lobby = lobby_, finish](Keeper& keeper, std::size_t) {
    keeper.show();
    lobby.post(finish);
  };
  if (!watch_ || !lobby_.hub.directory().post(watch_->order.room, {Task::Kind::request, run})) finish();
}

void Viewer::pump(std::size_t backlog) {
  for (int sent = 0; watch_ && outlet_.backlog() <= backlog && sent < max_messages_a_pump; ++sent) {
    if (const SharedMessage event = watch_->feed.next_event()) {
      outlet_.send(event);
      // A seat that is being asked for anew has the same ticket, and must not be given up.
      if (watch_->feed.closed()) asked_room_ == watch_->order.room ? leave_gallery() : unwatch();
      continue;
    }
    const int window = watch_->order.window;
    if (window > 0 && unacknowledged_ >= window) return;
    std::int64_t skipped = 0;
    const SharedMessage frame = watch_->feed.next_frame(skipped);
    if (!frame) return;
    outlet_.send(frame);
    if (window > 0) ++unacknowledged_;
    metrics_.frames_sent.fetch_add(1, std::memory_order_relaxed);
    metrics_.frame_bytes.fetch_add(std::ssize(frame->bytes), std::memory_order_relaxed);
    if (skipped > 0) metrics_.frames_skipped += skipped;
  }
}

}  // namespace lifecast
