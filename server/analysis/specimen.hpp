#pragma once

#include <optional>
#include <vector>

#include "server/engine/board.hpp"

namespace lifecast {

/// A board that stands for a larger space. Fences mark where empty space was left out; the board
/// runs as the larger space would for as long as they stay empty.
struct Specimen {
  Board board;
  std::vector<Rect> fences;
  /// The empty cells that lay between the fences and anything alive at the start.
  int margin = max_board_side;

  [[nodiscard]] bool is_breached() const;
};

/// A sparse board with its wide bands of empty rows and columns cut out. Nothing if that leaves it large.
std::optional<Specimen> squeezed(const Board& board);

/// Cells alone on an open field. Where the rule fills empty space, the field is a roomy torus.
Specimen on_open_field(const Grid& cells, const Rule& rule);

}  // namespace lifecast
