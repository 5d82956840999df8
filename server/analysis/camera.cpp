#include "server/analysis/camera.hpp"

#include <algorithm>

namespace lifecast {
namespace {

constexpr int max_image_scale = 64;
constexpr int max_handy_scale = 16;
/// GIF's limit.
constexpr int max_image_side = 65535;
/// From this scale on, a line of ground parts the cells.
constexpr int first_parted_scale = 6;

Rect blocks_over(Rect area, int zoom) {
  const Point first{area.x / zoom, area.y / zoom};
  return {first.x, first.y, divide_up(area.right(), zoom) - first.x,
          divide_up(area.bottom(), zoom) - first.y};
}

int longer_side(Size size) {
  return std::max(size.width, size.height);
}

}  // namespace

Result<Camera> Camera::aim(const Shape& shape, const ImageOptions& options, const CameraLimits& limits,
                           Warnings& warnings) {
  const Rect area = options.area;
  if (area.width < 1 || area.height < 1 || !Rect::of(shape.size).contains(area)) {
    return fail(Code::bad_request, "the area to draw must lie on the {}x{} board and not be empty",
                shape.size.width, shape.size.height);
  }
  Camera camera;
  camera.blocks_ = area;
  const auto fits = [&](int side) {
    return longer_side(camera.size()) <= side && camera.size().area() <= limits.max_pixels;
  };
  if (options.scale) {
    if (*options.scale < 1 || *options.scale > max_image_scale) {
      return fail(Code::bad_request, "scale must be from 1 to {}, not {}", max_image_scale, *options.scale);
    }
    camera.scale_ = *options.scale;
    if (!fits(max_image_side)) {
      return fail(Code::too_large,
                  "at scale {} a picture is {}x{} pixels, over the limit of {} in all or {} a side; "
                  "choose a smaller area, or leave the scale out",
                  camera.scale_, camera.size().width, camera.size().height, limits.max_pixels,
                  max_image_side);
    }
  } else {
    camera.scale_ = max_handy_scale;
    while (camera.scale_ > 1 && !fits(limits.handy_side)) --camera.scale_;
    while (!fits(limits.plain_side)) camera.blocks_ = blocks_over(area, camera.zoom_ *= 2);
  }
  camera.palette_ = camera.shades() ? density_palette() : state_palette(shape.rule);
  if (camera.shades()) {
    warnings.push_back(
        fmt::format("The area is large, so each pixel shows the density of {0}x{0} cells.", camera.zoom_));
  }
  return camera;
}

std::vector<std::uint8_t> Camera::shoot(const Board& board) const {
  const Grid values = shades() ? board.density(blocks_, zoom_) : board.read(blocks_);
  std::vector<std::uint8_t> pixels(static_cast<std::size_t>(size().area()));
  const std::ptrdiff_t width = size().width;
  const int side = scale_ >= first_parted_scale ? scale_ - 1 : scale_;
  values.for_each_cell([&](Point cell, State value) {
    const auto corner = pixels.begin() + (cell.y * width + cell.x) * scale_;
    for (int y = 0; y < side; ++y) std::fill_n(corner + y * width, side, value);
  });
  return pixels;
}

}  // namespace lifecast
