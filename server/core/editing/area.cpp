#include "server/core/editing/area.hpp"

#include <algorithm>

namespace lifecast {
namespace {

constexpr std::int64_t max_copied_area = std::int64_t{1} << 28;

/// Cells beyond a twisted or shifted edge are placed one by one.
constexpr std::int64_t max_overhang = std::int64_t{1} << 24;

Status check_on_board(Rect area, Size size) {
  if (Rect::of(size).contains(area)) return {};
  return fail(Code::bad_request, "the {}x{} area at ({}, {}) does not lie on the {}x{} board", area.width,
              area.height, area.x, area.y, size.width, size.height);
}

/// A sphere folds a pattern that lies over its corner, and two cells in one place would lose one.
Status check_apart(std::vector<Run> runs) {
  std::erase_if(runs, [](const Run& run) { return run.state == 0; });
  std::ranges::sort(runs, {}, [](const Run& run) { return std::pair(run.y, run.x); });
  const auto first = std::ranges::adjacent_find(
      runs, [](const Run& one, const Run& next) { return next.y == one.y && next.x < one.x + one.length; });
  if (first == runs.end()) return {};
  return fail(Code::bad_request,
              "this surface would fold the pattern onto itself at ({}, {}); place it further in", first[1].x,
              first->y);
}

}  // namespace

bool wraps(const Shape& shape) {
  return shape.surface == Surface{};
}

bool names_area(const Request& request) {
  return request.has("x") || request.has("y") || request.has("width") || request.has("height");
}

Result<Rect> area_of(const Request& request, const Shape& shape) {
  const Size size = shape.size;
  Rect area{request.get("x", 0), request.get("y", 0)};
  if (wraps(shape)) area = {wrapped(area.x, size.width), wrapped(area.y, size.height)};
  area.width = request.get("width", std::max(1, size.width - area.x));
  area.height = request.get("height", std::max(1, size.height - area.y));
  if (!wraps(shape) || area.width > size.width || area.height > size.height) {
    LIFECAST_TRY(check_on_board(area, size));
  }
  return area;
}

Result<Rect> plain_area_of(const Request& request, const Shape& shape) {
  auto area = area_of(request, shape);
  LIFECAST_TRY(area);
  if (Rect::of(shape.size).contains(*area)) return area;
  return fail(Code::bad_request, "the area of {} cannot cross the board's edge; shift the board first",
              request.name());
}

std::vector<AreaPiece> pieces_of(Rect area, Size size) {
  const Size first{std::min(area.width, size.width - area.x), std::min(area.height, size.height - area.y)};
  const Size rest{area.width - first.width, area.height - first.height};
  std::vector<AreaPiece> pieces = {{{area.x, area.y, first.width, first.height}, {0, 0}},
                                   {{0, area.y, rest.width, first.height}, {first.width, 0}},
                                   {{area.x, 0, first.width, rest.height}, {0, first.height}},
                                   {{0, 0, rest.width, rest.height}, {first.width, first.height}}};
  std::erase_if(pieces, [](const AreaPiece& piece) { return piece.on_board.size().area() == 0; });
  return pieces;
}

Result<Grid> read_area(const Board& board, Rect area) {
  if (area.size().area() > max_copied_area) {
    return fail(Code::too_large, "the area has {} cells, and the limit is {}", area.size().area(),
                max_copied_area);
  }
  return read_pieces(area, board.size(), [&](Rect piece) { return board.read(piece); });
}

Result<std::vector<Run>> runs_on_board(const std::vector<Run>& runs, Point at, const Shape& shape) {
  const Size size = shape.size;
  std::vector<Run> placed;
  placed.reserve(runs.size());
  std::int64_t overhang = 0;
  for (Run run : runs) {
    run.x += at.x;
    run.y += at.y;
    const Rect cells{run.x, run.y, run.length, 1};
    if (Rect::of(size).contains(cells)) {
      placed.push_back(run);
    } else if (wraps(shape)) {
      for (const auto& piece :
           pieces_of({wrapped(run.x, size.width), wrapped(run.y, size.height), run.length, 1}, size)) {
        placed.push_back({piece.on_board.x, piece.on_board.y, piece.on_board.width, run.state});
      }
    } else if (overhang += run.length; overhang > max_overhang) {
      return fail(Code::too_large, "at most {} cells may cross the edge of this surface", max_overhang);
    } else {
      const Rect reach{-size.width, -size.height, 3 * size.width, 3 * size.height};
      for (Point cell = cells.origin(); cell.x < cells.right(); ++cell.x) {
        const auto found = reach.contains(cell) ? locate(shape.surface, size, cell) : std::nullopt;
        if (!found) {
          return fail(Code::bad_request,
                      "the pattern's cell at ({}, {}) would lie beyond the edge of the {}x{} board", cell.x,
                      cell.y, size.width, size.height);
        }
        placed.push_back({found->x, found->y, 1, run.state});
      }
    }
  }
  if (overhang > 0) LIFECAST_TRY(check_apart(placed));
  return placed;
}

Json to_json(Rect area) {
  return {{"x", area.x}, {"y", area.y}, {"width", area.width}, {"height", area.height}};
}

}  // namespace lifecast
