#include <png.h>

#include "common/base/check.hpp"
#include "server/analysis/camera.hpp"

namespace lifecast {

Result<std::string> render_png(const Board& board, const ImageOptions& options, Warnings& warnings) {
  constexpr CameraLimits limits{
      .handy_side = 1080, .plain_side = 2048, .max_pixels = std::int64_t{4096} * 4096};
  const Result<Camera> camera = Camera::aim(board.shape(), options, limits, warnings);
  LIFECAST_TRY(camera);
  const std::vector<std::uint8_t> pixels = camera->shoot(board);

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(camera->size().width);
  image.height = static_cast<png_uint_32>(camera->size().height);
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.flags = PNG_IMAGE_FLAG_FAST;
  image.colormap_entries = static_cast<png_uint_32>(camera->palette().size());
  static_assert(sizeof(Colour) == 3, "libpng reads the palette as bytes");

  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(length, '\0');
  const int written =
      png_image_write_to_memory(&image, bytes.data(), &length, 0, pixels.data(), 0, camera->palette().data());
  LIFECAST_CHECK(written != 0);
  bytes.resize(length);
  bytes.shrink_to_fit();
  return bytes;
}

}  // namespace lifecast
