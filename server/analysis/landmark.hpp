#pragma once

#include "server/analysis/work.hpp"
#include "server/engine/board.hpp"

namespace lifecast {

/// A board's cells at one generation, to be recognised when they return.
class Landmark {
 public:
  explicit Landmark(const Board& board);

  /// Exact, yet it seldom reads more than one cell: it looks first where the two last differed.
  /// Adds the effort to `spent`.
  bool matches(const Board& board, Work& spent);

  [[nodiscard]] const Grid& cells() const { return cells_; }

 private:
  Grid cells_;
  Point witness_;
};

}  // namespace lifecast
