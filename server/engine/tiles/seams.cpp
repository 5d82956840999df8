#include "server/engine/tiles/seams.hpp"

#include <algorithm>

namespace lifecast {
namespace {

TileLine line_from(Point cell) {
  const int x = wrapped(cell.x, tile_width);
  const int y = wrapped(cell.y, tile_height);
  return {static_cast<std::int16_t>((cell.x - x) / tile_width),
          static_cast<std::int16_t>((cell.y - y) / tile_height), static_cast<std::uint8_t>(x),
          static_cast<std::uint8_t>(y)};
}

/// The line with `cell` added after its `length` cells, if that is a line.
std::optional<TileLine> extended(TileLine line, int length, const TileLine& cell) {
  if (cell.column != line.column || cell.row != line.row) return std::nullopt;
  if (length == 1) {
    line.step_x = static_cast<std::int16_t>(cell.x - line.x);
    line.step_y = static_cast<std::int16_t>(cell.y - line.y);
  }
  if (cell.x != line.x + length * line.step_x || cell.y != line.y + length * line.step_y) return std::nullopt;
  return line;
}

bool extend_stitch(Stitch& stitch, const TileLine& ghost, const TileLine& source) {
  const std::optional<TileLine> ghosts = extended(stitch.ghosts, stitch.length, ghost);
  const std::optional<TileLine> sources = extended(stitch.source, stitch.length, source);
  if (!ghosts || !sources) return false;
  stitch.ghosts = *ghosts;
  stitch.source = *sources;
  ++stitch.length;
  return true;
}

Stitch::Kind kind_of(const Stitch& stitch, Size size) {
  const auto& [ghosts, source, length, kind] = stitch;
  if (length == 1) return Stitch::Kind::row;
  if (ghosts.step_x != source.step_x || ghosts.step_y != source.step_y) return Stitch::Kind::cells;
  if (ghosts.step_x == 1) return Stitch::Kind::row;
  const bool every_row = length == std::min(tile_height, size.height - ghosts.row * tile_height);
  return every_row && source.y == 0 ? Stitch::Kind::column : Stitch::Kind::cells;
}

}  // namespace

Seams::Seams(const Surface& surface, Size size) : size_(size) {
  for (int y = 0; y < size.height; y += tile_height) {
    row_starts_.push_back(stitches_.size());
    for (const int x : {-1, size.width}) sew(surface, {x, y}, {0, 1}, std::min(tile_height, size.height - y));
  }
  row_starts_.push_back(stitches_.size());
  for (const int y : {-1, size.height}) sew(surface, {-1, y}, {1, 0}, size.width + 2);

  const int last_row = (size.height - 1) / tile_height;
  for (std::size_t index = 0; index < stitches_.size(); ++index) {
    Stitch& stitch = stitches_[index];
    stitch.kind = kind_of(stitch, size);
    const int from = stitch.source.row;
    keeps_rows_apart_ &=
        index < row_starts_.back() ? from == stitch.ghosts.row : from == 0 || from == last_row;
  }
}

/// Adds the fewest stitches that cover a line of ghosts. A ghost of a dead edge needs none.
void Seams::sew(const Surface& surface, Point first, Point step, int length) {
  const std::size_t start = stitches_.size();
  for (int index = 0; index < length; ++index) {
    const Point ghost{first.x + index * step.x, first.y + index * step.y};
    const std::optional<Point> source = locate(surface, size_, ghost);
    if (!source) continue;
    const Stitch single{line_from(ghost), line_from(*source), 1};
    if (stitches_.size() == start || !extend_stitch(stitches_.back(), single.ghosts, single.source)) {
      stitches_.push_back(single);
    }
  }
}

Rect Seams::tiles_touching(const Stitch& stitch) const {
  const TileLine& ghosts = stitch.ghosts;
  const Point first{ghosts.column * tile_width + ghosts.x, ghosts.row * tile_height + ghosts.y};
  const Point last{first.x + (stitch.length - 1) * ghosts.step_x,
                   first.y + (stitch.length - 1) * ghosts.step_y};
  const Point from{std::max(first.x - 1, 0), std::max(first.y - 1, 0)};
  return tiles_under({from.x, from.y, std::min(last.x + 2, size_.width) - from.x,
                      std::min(last.y + 2, size_.height) - from.y});
}

}  // namespace lifecast
