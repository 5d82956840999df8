#include "server/engine/board.hpp"

#include <cmath>

#include "common/base/random.hpp"
#include "server/engine/reference.hpp"
#include "server/engine/soup.hpp"

namespace lifecast {

class Crew {};
std::shared_ptr<Crew> make_crew(int /*threads*/) {
  return std::make_shared<Crew>();
}
std::string_view instruction_set_name() {
  return "portable";
}

struct Board::Parts {
  Shape shape;
  Grid cells;
};

Board::Board(Shape shape, std::shared_ptr<Crew> /*crew*/)
    : parts_(std::make_unique<Parts>(Parts{shape, Grid(shape.size, planes_for(shape.rule.states))})) {}
Board::Board(const Board& other) : parts_(std::make_unique<Parts>(*other.parts_)) {}
Board::Board(Board&& other) noexcept = default;
Board& Board::operator=(Board&& other) noexcept = default;
Board::~Board() = default;

std::size_t Board::memory_for(const Shape& shape) {
  return shape.size.area() * planes_for(shape.rule.states) / 4;
}
const Shape& Board::shape() const {
  return parts_->shape;
}

void Board::step(std::int64_t generations) {
  for (; generations > 0; --generations) parts_->cells = reference_step(shape(), parts_->cells);
}

Grid Board::read(Rect area) const {
  Grid cells(area.size(), parts_->cells.planes());
  cells.copy(parts_->cells, area, {});
  return cells;
}

void Board::write(Point at, const Grid& cells) {
  parts_->cells.copy(cells, Rect::of(cells.size()), at);
}

void Board::paint(std::span<const Run> runs, PaintMode mode) {
  for (const Run& run : runs) {
    for (Point cell{run.x, run.y}; cell.x < run.x + run.length; ++cell.x) {
      parts_->cells.set(cell, mode == PaintMode::toggle && parts_->cells.get(cell) != 0 ? 0 : run.state);
    }
  }
}

void Board::erase(Rect area) {
  write(area.origin(), Grid(area.size()));
}

void Board::scatter(Rect area, std::uint64_t seed, double density) {
  write(area.origin(), soup_rows({seed, density}, shape().rule, 0, area.size()));
}

std::int64_t Board::population() const {
  return parts_->cells.population();
}

std::vector<std::int64_t> Board::state_counts() const {
  std::vector<std::int64_t> counts(shape().rule.states);
  parts_->cells.for_each_cell([&](Point, State state) { ++counts[state]; });
  counts[0] = size().area() - population();
  return counts;
}

std::uint64_t Board::hash() const {
  std::uint64_t sum = Random::mix(size().width * 65537ULL + size().height);
  parts_->cells.for_each_cell(
      [&](Point cell, State state) { sum += Random::mix((cell.y * 65536ULL + cell.x) * 256 + state); });
  return sum;
}

Grid Board::density(Rect blocks, int zoom) const {
  Grid levels(blocks.size(), 4);
  for (int y = 0; y < blocks.height; ++y) {
    for (int x = 0; x < blocks.width; ++x) {
      const Point at{(blocks.x + x) * zoom, (blocks.y + y) * zoom};
      const Rect block{at.x, at.y, std::min(zoom, size().width - at.x), std::min(zoom, size().height - at.y)};
      const double share =
          static_cast<double>(read(block).population()) / static_cast<double>(block.size().area());
      levels.set({x, y}, static_cast<State>(std::ceil(max_density * std::sqrt(share))));
    }
  }
  return levels;
}

}  // namespace lifecast
