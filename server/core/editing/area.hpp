#pragma once

#include <optional>
#include <vector>

#include "common/protocol/request.hpp"
#include "server/engine/board.hpp"

// Areas that requests name. On a plain torus they may cross the seam.

namespace lifecast {

bool wraps(const Shape& shape);

/// Whether a request gives any part of an area.
bool names_area(const Request& request);

/// The area that a request names, with its corner on the board; the whole board by default.
Result<Rect> area_of(const Request& request, const Shape& shape);

/// The same, for uses that cannot cross the seam.
Result<Rect> plain_area_of(const Request& request, const Shape& shape);

struct AreaPiece {
  Rect on_board;
  /// Its corner within the area.
  Point offset;
};

/// The one to four parts of an area, between the seams of a board of this size.
std::vector<AreaPiece> pieces_of(Rect area, Size size);

/// Joins what read(Rect) gives for each piece.
template <typename Read>
Grid read_pieces(Rect area, Size size, Read read) {
  if (Rect::of(size).contains(area)) return read(area);
  Grid whole;
  for (const AreaPiece& piece : pieces_of(area, size)) {
    const Grid part = read(piece.on_board);
    if (whole.width() == 0) whole = Grid(area.size(), part.planes());
    whole.copy(part, Rect::of(part.size()), piece.offset);
  }
  return whole;
}

/// Refuses an area of more than 2^28 cells, whose copy would not be small.
Result<Grid> read_area(const Board& board, Rect area);

/// Moves a pattern's runs to a place on the board, through any joined edges. Live cells may not meet.
Result<std::vector<Run>> runs_on_board(const std::vector<Run>& runs, Point at, const Shape& shape);

Json to_json(Rect area);

}  // namespace lifecast
