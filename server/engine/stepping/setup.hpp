#pragma once

#include <array>
#include <memory>

#include "server/engine/kernels/kernels.hpp"
#include "server/engine/shape.hpp"
#include "server/engine/stepping/crew.hpp"
#include "server/engine/tiles/sheet.hpp"

namespace lifecast {

/// All that follows from a board's shape and never changes. Copies of a board share it.
struct Setup {
  Setup(Shape board_shape, std::shared_ptr<Crew> shared_crew, const Kernels& chosen)
      : layout(board_shape.size, planes_for(board_shape.rule.states), chosen.lanes),
        shape(std::move(board_shape)),
        crew(std::move(shared_crew)),
        kernels(&chosen),
        seams(shape.surface, shape.size),
        program(shape.rule),
        tile_kernel(chosen.tile_kernel(program)) {}

  [[nodiscard]] int threads() const { return crew ? crew->threads() : 1; }

  [[nodiscard]] Pass pass(const Sheet& source, Sheet& target) const {
    return {&layout, &program, source.tiles(), target.tiles()};
  }

  Layout layout;
  Shape shape;
  std::shared_ptr<Crew> crew;
  const Kernels* kernels;
  Seams seams;
  Program program;
  TileKernel tile_kernel;
};

/// A board's generation and the one before it, which the next replaces.
class Sheets {
 public:
  /// Half a page, in tiles. A load waits for a recent store to the same place in any other page, so sheets
  /// that start in step run at two thirds of the speed.
  static constexpr int stagger = 2048 / sizeof(Tile);

  explicit Sheets(const Setup& setup)
      : sheets_{Sheet(setup.layout, *setup.kernels, 0), Sheet(setup.layout, *setup.kernels, stagger)} {}

  [[nodiscard]] const Sheet& now() const { return sheets_[now_]; }
  [[nodiscard]] Sheet& now() { return sheets_[now_]; }
  [[nodiscard]] Sheet& after(int generations) { return sheets_[(now_ + generations) % 2]; }
  void advance(std::int64_t generations) { now_ ^= static_cast<int>(generations % 2); }

 private:
  std::array<Sheet, 2> sheets_;
  int now_ = 0;
};

}  // namespace lifecast
