#include "server/analysis/cell_statistics.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "common/base/check.hpp"

namespace lifecast {
namespace {

constexpr int age_planes = planes_for(CellStatistics::max_age + 1);
constexpr int activity_planes = planes_for(CellStatistics::max_activity + 1);

/// One plane: the cells that are not dead.
Grid silhouette(Grid cells) {
  if (cells.planes() == 1) return cells;
  Grid alive(cells.size());
  for (int y = 0; y < cells.height(); ++y) {
    for (std::size_t word = 0; word < cells.stride(); ++word) alive.row(0, y)[word] = cells.occupied(y, word);
  }
  return alive;
}

}  // namespace

/// The counters are bit-sliced: each operation works on one bit of the counters of 64 cells.
struct CellStatistics::Counters {
  explicit Counters(Size size)
      : alive(size),
        age(size, age_planes),
        activity(size, activity_planes),
        changes(max_activity, Grid(size)) {}

  /// Adds one to the age of live cells, up to the maximum, and clears that of the dead.
  void grow_older(std::span<const Word> now) {
    const std::span<Word> bits = age.words();
    for (std::size_t word = 0; word < now.size(); ++word) {
      Word oldest = ~Word{0};
      for (std::size_t plane = 0; plane < age_planes; ++plane) oldest &= bits[plane * now.size() + word];
      Word carry = ~oldest;
      for (std::size_t plane = 0; plane < age_planes; ++plane) {
        Word& bit = bits[plane * now.size() + word];
        const Word before = bit;
        bit = (before ^ carry) & now[word];
        carry &= before;
      }
    }
  }

  /// Counts this generation's changes in, and the oldest remembered ones out.
  void count_changes(std::span<const Word> now) {
    const std::span<Word> bits = activity.words();
    const std::span<const Word> last = alive.words();
    const std::span<Word> expiring = changes[oldest_change].words();
    for (std::size_t word = 0; word < now.size(); ++word) {
      const Word changed = last[word] ^ now[word];
      Word carry = changed ^ expiring[word];
      for (std::size_t plane = 0; plane < activity_planes; ++plane) {
        Word& bit = bits[plane * now.size() + word];
        bit ^= carry;
        // Counting up carries on from a bit that became 0, and counting down from one that became 1.
        carry &= bit ^ changed;
      }
      expiring[word] = changed;
    }
    oldest_change = (oldest_change + 1) % changes.size();
  }

  Grid alive;
  Grid age;
  Grid activity;
  /// A ring of the cells that changed in each of the last generations.
  std::vector<Grid> changes;
  std::size_t oldest_change = 0;
};

CellStatistics::CellStatistics(Grid cells) : counters_(std::make_unique<Counters>(cells.size())) {
  amend(std::move(cells));
}

CellStatistics::~CellStatistics() = default;

void CellStatistics::advance(Grid cells) {
  LIFECAST_CHECK(cells.size() == counters_->alive.size());
  Grid alive = silhouette(std::move(cells));
  counters_->grow_older(alive.words());
  counters_->count_changes(alive.words());
  counters_->alive = std::move(alive);
}

void CellStatistics::amend(Grid cells) {
  LIFECAST_CHECK(cells.size() == counters_->alive.size());
  Grid alive = silhouette(std::move(cells));
  const std::span<const Word> now = alive.words();
  const std::span<const Word> last = counters_->alive.words();
  const std::span<Word> bits = counters_->age.words();
  for (std::size_t word = 0; word < now.size(); ++word) {
    for (std::size_t plane = 0; plane < age_planes; ++plane) bits[plane * now.size() + word] &= now[word];
    bits[word] |= now[word] & ~last[word];
  }
  counters_->alive = std::move(alive);
}

const Grid& CellStatistics::age() const {
  return counters_->age;
}

const Grid& CellStatistics::activity() const {
  return counters_->activity;
}

Turnover count_turnover(const Grid& before, const Grid& after) {
  LIFECAST_CHECK(before.size() == after.size());
  Turnover turnover;
  for (int y = 0; y < before.height(); ++y) {
    for (std::size_t word = 0; word < before.stride(); ++word) {
      const Word was = before.occupied(y, word);
      const Word is = after.occupied(y, word);
      if (was == is) continue;
      turnover.births += std::popcount(is & ~was);
      turnover.deaths += std::popcount(was & ~is);
    }
  }
  return turnover;
}

}  // namespace lifecast
