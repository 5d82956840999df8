#pragma once

#include "server/engine/tiles/sheet.hpp"

namespace lifecast {

/// The picture that Board::density describes.
Grid density_picture(const Layout& layout, const Kernels& kernels, const Sheet& sheet, Rect blocks, int zoom);

}  // namespace lifecast
