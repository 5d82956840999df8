#pragma once

#include "common/grid/grid.hpp"
#include "server/engine/shape.hpp"

namespace lifecast {

/// The next generation, worked out one cell at a time. It is the oracle of every fast kernel, so it
/// stays plain and shares no code with them.
Grid reference_step(const Shape& shape, const Grid& cells);

}  // namespace lifecast
