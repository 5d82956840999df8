#include "server/core/feeds/view.hpp"

#include <algorithm>

#include "server/core/editing/area.hpp"

namespace lifecast {
namespace {

/// Without a zoom, a view is fitted to this many values along a side.
constexpr int fitted_side = 2048;

struct Extent {
  int start = 0;
  int length = 0;
};

/// One axis of a view, in cells, widened to whole blocks.
Extent fit_axis(int start, int length, int side, int zoom, bool wrapping) {
  start = wrapping ? wrapped(start, side) : std::clamp(start, 0, side - 1);
  if (length == 0 || (!wrapping && length > side - start)) length = side - start;
  const int blocks = divide_up(side, zoom);
  const int first = start / zoom;
  const int end = start + std::min(length, side);
  if (end <= side) return {first * zoom, std::min(side, divide_up(end, zoom) * zoom) - first * zoom};
  const int count = std::min(blocks, blocks - first + divide_up(end - side, zoom));
  return {first * zoom, std::min(side, count * zoom)};
}

Viewport fit_view(const ViewChoice& choice, const Shape& shape, int zoom) {
  const Extent across = fit_axis(choice.x, choice.width, shape.size.width, zoom, wraps(shape));
  const Extent down = fit_axis(choice.y, choice.height, shape.size.height, zoom, wraps(shape));
  return {{across.start, down.start, across.length, down.length}, zoom};
}

Grid crop(const Grid& whole, Rect area) {
  return read_pieces(area, whole.size(), [&](Rect piece) {
    Grid part(piece.size(), whole.planes());
    part.copy(whole, piece, {0, 0});
    return part;
  });
}

}  // namespace

ViewChoice ViewChoice::of(const Request& request) {
  ViewChoice choice{request.get("x", 0), request.get("y", 0), request.get("width", 0),
                    request.get("height", 0), request.get("zoom", 0)};
  if (request.text("layer") == "age") choice.layer = Layer::age;
  if (request.text("layer") == "activity") choice.layer = Layer::activity;
  choice.stats = request.get("stats", false);
  return choice;
}

Status ViewChoice::check(const Shape& shape) const {
  if (!wraps(shape) && !Rect::of(shape.size).contains(Point{x, y})) {
    return fail(Code::bad_request, "the view's corner ({}, {}) is not on the {}x{} board", x, y,
                shape.size.width, shape.size.height);
  }
  const Size size = zoom > 0 ? fit_view(*this, shape, zoom).picture_size() : Size{};
  if (size.area() <= max_picture_area) return {};
  return fail(Code::too_large, "the view has {}x{} values, and the limit is {}; zoom out, or watch a part",
              size.width, size.height, max_picture_area);
}

Viewport ViewChoice::on(const Shape& shape) const {
  for (int tried = std::max(1, zoom);; tried *= 2) {
    const Viewport view = fit_view(*this, shape, tried);
    const Size size = view.picture_size();
    if (zoom > 0 ? size.area() <= max_picture_area : std::max(size.width, size.height) <= fitted_side)
      return view;
  }
}

Tracking ViewChoice::tracking() const {
  if (layer != Layer::state) return Tracking::cells;
  return stats ? Tracking::turnover : Tracking::none;
}

Picture take_picture(const World& world, const ViewChoice& choice, FrameHeader header) {
  const Board& board = world.board();
  const Viewport view = header.view = choice.on(board.shape());
  if (const Turnover* turnover = world.turnover(); choice.stats && turnover != nullptr) {
    header.births = turnover->births;
    header.deaths = turnover->deaths;
  }
  if (view.zoom > 1) {
    header.layer = Layer::density;
    const Size size = view.picture_size();
    const Size blocks = Viewport{Rect::of(board.size()), view.zoom}.picture_size();
    return {header, read_pieces({view.area.x / view.zoom, view.area.y / view.zoom, size.width, size.height},
                                blocks, [&](Rect piece) { return board.density(piece, view.zoom); })};
  }
  if (const CellStatistics* statistics = world.statistics();
      choice.layer != Layer::state && statistics != nullptr) {
    header.layer = choice.layer;
    return {header, crop(choice.layer == Layer::age ? statistics->age() : statistics->activity(), view.area)};
  }
  return {header, read_pieces(view.area, board.size(), [&](Rect piece) { return board.read(piece); })};
}

}  // namespace lifecast
