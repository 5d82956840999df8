#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/grid/grid.hpp"

namespace lifecast {

/// What a picture's values are.
enum class Layer : std::uint8_t { state, density, age, activity };

/// The most values in one picture.
constexpr std::int64_t max_picture_area = std::int64_t{4096} * 4096;

/// The part of a board that a picture shows, with one value for each `zoom` by `zoom` block.
/// `area` is in cells, and its corner is on the board, at a multiple of `zoom`. On a torus it may run past
/// the right or bottom edge, and goes on at the opposite one.
struct Viewport {
  Rect area;
  int zoom = 1;

  [[nodiscard]] Size picture_size() const {
    return {divide_up(area.width, zoom), divide_up(area.height, zoom)};
  }

  /// The top-left cell of the block that a value of the picture stands for.
  [[nodiscard]] Point cell_of(Point value, Size board) const {
    return {(area.x / zoom + value.x) % divide_up(board.width, zoom) * zoom,
            (area.y / zoom + value.y) % divide_up(board.height, zoom) * zoom};
  }

  auto operator<=>(const Viewport&) const = default;
};

/// All that a frame says besides its cells.
struct FrameHeader {
  /// Rises with every state that a room shows: steps, paused edits and rewinds.
  std::int64_t revision = 0;
  /// Changes when the room is loaded anew or its board changes shape.
  std::int64_t epoch = 0;
  std::int64_t generation = 0;
  std::int64_t population = 0;
  Size board;
  Viewport view;
  Layer layer = Layer::state;
  /// Microseconds of stepping since the last frame, and of making the last frame.
  std::int64_t step_micros = 0;
  std::int64_t encode_micros = 0;
  /// Of the whole board in the latest generation, where a viewer asked for them.
  std::optional<std::int64_t> births;
  std::optional<std::int64_t> deaths;
  /// Cells of each team, in a rule with teams.
  std::vector<std::int64_t> scores;

  bool operator==(const FrameHeader&) const = default;
};

/// A view at one revision.
struct Picture {
  FrameHeader header;
  /// Of the view's picture_size().
  Grid values;
};

}  // namespace lifecast
