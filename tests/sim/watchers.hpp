#pragma once

#include <map>
#include <optional>
#include <vector>

#include "common/sync/replica.hpp"
#include "server/core/feeds/broadcast.hpp"
#include "server/core/feeds/feed.hpp"

namespace lifecast {

/// Viewers of a simulated room. Every frame that one takes is checked against the board of its revision.
class Watchers {
 public:
  static constexpr int count = 4;

  explicit Watchers(const Services& services) : broadcast_(services) {}

  /// Starts or re-aims a viewer; `fresh` drops its replica, as a new connection does.
  void aim(int viewer, const ViewChoice& choice, FrameFormat format, bool fresh, Timeline& timeline);
  void set_stalled(int viewer, bool stalled) { viewers_.at(viewer).stalled = stalled; }
  void adopt(Timeline& timeline) { broadcast_.adopt(timeline); }

  /// Shows the timeline if it has changed, and lets every viewer that is not stalled catch up.
  void show(const Timeline& timeline);

  /// Wakes everyone, and checks that all have the present state.
  void finish(Timeline& timeline);

  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] std::int64_t skipped() const { return skipped_; }

 private:
  struct Watcher {
    ViewChoice choice;
    FrameFormat format = FrameFormat::binary;
    std::optional<Feed> feed;
    Replica replica;
    bool stalled = false;
  };
  struct Truth {
    Grid cells;
    std::int64_t generation = 0;
  };

  void check(const Picture& picture) const;

  Broadcast broadcast_;
  std::shared_ptr<EventLog> log_ = std::make_shared<EventLog>();
  std::vector<Watcher> viewers_{count};
  /// By revision, from 1.
  std::vector<Truth> truths_;
  std::int64_t frames_ = 0;
  std::int64_t skipped_ = 0;
};

}  // namespace lifecast
