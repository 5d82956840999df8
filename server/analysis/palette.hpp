#pragma once

#include <cstdint>
#include <vector>

#include "server/engine/rule.hpp"

namespace lifecast {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
};

using Palette = std::vector<Colour>;

/// A colour for each state; state 0 is the ground.
Palette state_palette(const Rule& rule);

/// A colour for each level of Board::density.
Palette density_palette();

}  // namespace lifecast
