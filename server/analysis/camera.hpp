#pragma once

#include <cstdint>
#include <vector>

#include "server/analysis/images.hpp"
#include "server/analysis/palette.hpp"

namespace lifecast {

struct CameraLimits {
  /// Without a scale, cells are enlarged up to this side, in pixels.
  int handy_side = 0;
  /// Without a scale, a longer side than this is shaded by density.
  int plain_side = 0;
  std::int64_t max_pixels = 0;
};

/// Turns an area of a board into pixels.
class Camera {
 public:
  static Result<Camera> aim(const Shape& shape, const ImageOptions& options, const CameraLimits& limits,
                            Warnings& warnings);

  /// In pixels.
  [[nodiscard]] Size size() const { return {blocks_.width * scale_, blocks_.height * scale_}; }
  [[nodiscard]] const Palette& palette() const { return palette_; }
  [[nodiscard]] bool shades() const { return zoom_ > 1; }

  /// An index into the palette for each pixel, row by row.
  [[nodiscard]] std::vector<std::uint8_t> shoot(const Board& board) const;

 private:
  Camera() = default;

  /// The area, counted in blocks of `zoom_` by `zoom_` cells.
  Rect blocks_;
  int zoom_ = 1;
  int scale_ = 1;
  Palette palette_;
};

}  // namespace lifecast
