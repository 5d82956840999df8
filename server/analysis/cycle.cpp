#include "server/analysis/cycle.hpp"

#include <algorithm>
#include <cstdlib>

#include "server/analysis/landmark.hpp"

namespace lifecast {
namespace {

constexpr std::int64_t max_copied_bits = std::int64_t{8192} * 8192;
constexpr int max_ship_period = 512;
constexpr int max_ship_displacement = 100;
constexpr std::int64_t max_ship_population = 1 << 20;
/// A multiple of the periods of all the common objects.
constexpr int common_period = 120;
/// Only gliders on their laps make longer periods likely, and those keep the population calm.
constexpr int max_restless_generations = 1 << 16;
constexpr Work work_of_a_lookup = 10;

/// Recognises the cells of the start in another place.
class ShipFinder {
 public:
  ShipFinder(const Specimen& specimen, const Grid& start, Work budget)
      : shape_(specimen.board.shape()),
        limit_(std::min(max_ship_displacement, specimen.margin - reach_of(shape_.rule))),
        left_(budget) {
    if (start.population() > max_ship_population) return;
    start.for_each_cell([&](Point cell, State state) { cells_.emplace_back(cell, state); });
  }

  /// The shortest displacement that gives the board after `generations`, if there is one.
  std::optional<Point> find(const Board& board, std::int64_t generations) {
    if (generations > max_ship_period || left_ <= 0 || cells_.empty()) return std::nullopt;
    left_ -= scan_work(shape_);
    if (board.population() != std::ssize(cells_)) return std::nullopt;
    left_ -= scan_work(shape_);
    const Grid now = board.read(Rect::of(shape_.size));

    // Nothing outruns the rule's reach, and half a lap or more has no direction.
    const int light = std::min(limit_, static_cast<int>(generations) * reach_of(shape_.rule));
    const int across = std::min(light, (shape_.size.width - 1) / 2);
    const int down = std::min(light, (shape_.size.height - 1) / 2);
    const auto length = [](Point shift) { return std::abs(shift.x) + std::abs(shift.y); };
    std::optional<Point> best;
    for (int y = -down; y <= down && left_ > 0; ++y) {
      for (int x = -across; x <= across; ++x) {
        if ((!best || length({x, y}) < length(*best)) && fits(now, {x, y})) best = Point{x, y};
      }
    }
    return best;
  }

 private:
  bool fits(const Grid& now, Point shift) {
    return std::ranges::all_of(cells_, [&](const std::pair<Point, State>& cell) {
      left_ -= work_of_a_lookup;
      const auto moved =
          locate(shape_.surface, shape_.size, {cell.first.x + shift.x, cell.first.y + shift.y});
      return moved && now.get(*moved) == cell.second;
    });
  }

  Shape shape_;
  int limit_;
  Work left_;
  std::vector<std::pair<Point, State>> cells_;
};

Work fence_work(const Specimen& specimen) {
  Work work = 0;
  for (const Rect& fence : specimen.fences) {
    work += work_of_a_lookup * fence.height * divide_up(fence.width, word_bits);
  }
  return work;
}

/// Needs no memory, but sees no ships. It runs at least two generations, the period of most ash.
Cycle find_cycle_by_hash(Specimen& specimen, Work budget) {
  Board& board = specimen.board;
  const std::int64_t limit =
      std::max<Work>(2, budget / (step_work(board.shape()) + scan_work(board.shape())));
  const std::uint64_t start = board.hash();
  Cycle cycle;
  while (cycle.period == 0 && cycle.generations < limit && !specimen.is_breached()) {
    board.step(1);
    ++cycle.generations;
    if (board.hash() == start) cycle.period = cycle.generations;
  }
  return cycle;
}

}  // namespace

bool is_too_large_to_copy(const Shape& shape) {
  return shape.size.area() * planes_for(shape.rule.states) > max_copied_bits;
}

Cycle find_cycle(Specimen& specimen, Work budget) {
  Board& board = specimen.board;
  if (is_too_large_to_copy(board.shape())) return find_cycle_by_hash(specimen, budget);

  const Work generation_work = step_work(board.shape()) + fence_work(specimen);
  const std::int64_t population = board.population();
  Landmark start(board);
  ShipFinder ships(specimen, start.cells(), budget / 8);
  // Brent's method: a second landmark, moved at each power of two, ends the search in any other cycle.
  Landmark later = start;
  std::int64_t later_generation = 0;
  Cycle cycle;
  for (Work spent = 0; spent < budget && !specimen.is_breached(); spent += generation_work) {
    board.step(1);
    const std::int64_t generation = ++cycle.generations;
    if (generation == common_period) cycle.is_calm = board.population() == population;
    const std::optional<Point> shift = start.matches(board, spent) ? Point{} : ships.find(board, generation);
    if (shift) {
      cycle.period = generation;
      cycle.displacement = *shift;
      break;
    }
    if (later.matches(board, spent)) {
      cycle.later_period = generation - later_generation;
      break;
    }
    if (generation == max_restless_generations && !cycle.is_calm) break;
    if (generation >= 2 * later_generation) {
      later = Landmark(board);
      later_generation = generation;
    }
  }
  return cycle;
}

}  // namespace lifecast
