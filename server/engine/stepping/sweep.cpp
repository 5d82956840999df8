#include "server/engine/stepping/sweep.hpp"

#include <algorithm>

// A sweep takes several generations in one trip through memory: each follows one row of tiles behind the
// last, while its rows are still in the cache. Each thread has a band of rows. A band knows nothing of its
// neighbours' progress, so each generation stops a row short of the last; the wedges come afterwards.
//
//     generation 3    w w w . . . . w w w|w w w . . . . w w w
//     generation 2    w w . . . . . . w w|w w . . . . . . w w
//     generation 1    w . . . . . . . . w|w . . . . . . . . w
//     generation 0    . . . . . . . . . .|. . . . . . . . . .
//                     rows of one band    rows of the next

namespace lifecast {
namespace {

constexpr int deepest_sweep = 8;

/// A board this small stays in the cache anyway, and a deep sweep only muddles the prefetcher.
constexpr std::size_t most_cached_bytes = std::size_t{2} << 20;

/// Fewer tile steps than this do not repay a thread's start.
constexpr std::int64_t least_tiles_per_band = 4096;

class Sweep {
 public:
  Sweep(const Setup& setup, Sheets& sheets, int depth)
      : setup_(&setup),
        passes_{setup.pass(sheets.after(0), sheets.after(1)), setup.pass(sheets.after(1), sheets.after(0))},
        depth_(depth),
        rows_(setup.layout.rows) {
    const std::int64_t tiles = setup.layout.all_tiles().size().area() * setup.layout.planes * depth;
    const auto worthwhile = static_cast<int>(tiles / least_tiles_per_band);
    bands_ = std::max(1, std::min({setup.threads(), worthwhile, rows_ / (2 * depth)}));
  }

  void run() const {
    share_tasks(setup_->crew.get(), bands_, [this](int band) { step_band(band); });
    if (depth_ > 1) share_tasks(setup_->crew.get(), bands_, [this](int band) { step_wedge(band); });
    sew(depth_ - 1, setup_->seams.keeps_rows_apart() ? setup_->seams.ends() : setup_->seams.all());
  }

 private:
  [[nodiscard]] int first_row(int band) const { return rows_ * band / bands_; }

  void sew(int generation, std::span<const Stitch> stitches) const {
    setup_->kernels->sew(setup_->layout, passes_[generation % 2].target, stitches);
  }

  void step_row(int generation, int row) const {
    setup_->tile_kernel.sweep(passes_[generation % 2], row);
    if (setup_->seams.keeps_rows_apart()) sew(generation, setup_->seams.beside(row));
  }

  void step_band(int band) const {
    const int first = first_row(band);
    const int end = first_row(band + 1);
    for (int front = first; front < end; ++front) {
      for (int generation = 0; generation < depth_ && front - generation >= first + generation;
           ++generation) {
        step_row(generation, front - generation);
      }
    }
  }

  /// The wedge around a band's first row. That of band 0 lies across the board's ends.
  void step_wedge(int band) const {
    const int middle = first_row(band);
    for (int generation = 1; generation < depth_; ++generation) {
      if (band == 0) sew(generation - 1, setup_->seams.ends());
      for (int row = middle - generation; row < middle + generation; ++row) {
        step_row(generation, row < 0 ? row + rows_ : row);
      }
    }
  }

  const Setup* setup_;
  std::array<Pass, 2> passes_;
  int depth_;
  int rows_;
  int bands_ = 1;
};

}  // namespace

int sweep_depth(const Setup& setup) {
  if (!setup.seams.keeps_rows_apart()) return 1;
  const bool cached =
      2 * setup.layout.tiles_in_memory() * sizeof(Tile) <= most_cached_bytes / setup.threads();
  return std::clamp(setup.layout.rows / 2, 1, cached ? 2 : deepest_sweep);
}

void sweep_board(const Setup& setup, Sheets& sheets, int generations) {
  Sweep(setup, sheets, generations).run();
  sheets.after(1).forget_all();
  if (generations > 1) sheets.after(0).forget_all();
  sheets.advance(generations);
}

}  // namespace lifecast
