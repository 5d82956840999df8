#include "server/analysis/landmark.hpp"

#include <optional>

namespace lifecast {
namespace {

/// A cell that differs. One that was alive is preferred: the place that a glider has left stays
/// different for its whole lap, while the place that it has reached does not.
std::optional<Point> find_witness(const Grid& then, const Grid& now) {
  std::optional<Point> any;
  for (int y = 0; y < then.height(); ++y) {
    for (std::size_t word = 0; word < then.stride(); ++word) {
      Word differing = 0;
      for (int plane = 0; plane < then.planes(); ++plane) {
        differing |= then.row(plane, y)[word] ^ now.row(plane, y)[word];
      }
      if (differing == 0) continue;
      const int left = static_cast<int>(word) * word_bits;
      const Word lost = differing & then.occupied(y, word);
      if (lost != 0) return Point{left + std::countr_zero(lost), y};
      any = Point{left + std::countr_zero(differing), y};
    }
  }
  return any;
}

}  // namespace

Landmark::Landmark(const Board& board) : cells_(board.read(Rect::of(board.size()))) {}

bool Landmark::matches(const Board& board, Work& spent) {
  if (board.read({witness_.x, witness_.y, 1, 1}).get({0, 0}) != cells_.get(witness_)) return false;
  spent += 2 * scan_work(board.shape());
  const std::optional<Point> witness = find_witness(cells_, board.read(Rect::of(board.size())));
  witness_ = witness.value_or(witness_);
  return !witness;
}

}  // namespace lifecast
