#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "server/engine/board.hpp"

// What commands do to a board, with every name, default and random choice resolved. Histories are made
// of these, so their meaning must never change.

namespace lifecast {

/// Replaces the board with an empty one.
struct Restart {
  Shape shape;
  std::int64_t generation = 0;
};

/// Replaces an area with soup; density 0 erases it.
struct Scatter {
  Rect area;
  std::uint64_t seed = 0;
  double density = 0;
};

struct Paint {
  std::vector<Run> runs;
  PaintMode mode = PaintMode::set;
};

/// Changes size, rule or surface, and keeps the cells that fit.
struct Reshape {
  Shape shape;
  /// Whether the centre stays in place, or else the top-left.
  bool centred = false;

  /// Where the top-left cell of a board of the size `before` lands.
  [[nodiscard]] Point offset_from(Size before) const {
    if (!centred) return {};
    return {shape.size.width / 2 - before.width / 2, shape.size.height / 2 - before.height / 2};
  }
};

struct Shift {
  Point by;
};

/// Fills an empty board from the result of pack_cells.
struct Unpack {
  std::string_view packed;
};

using Effect = std::variant<Restart, Scatter, Paint, Reshape, Shift, Unpack>;

/// For std::visit.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace lifecast
