#include "server/analysis/work.hpp"

#include "common/grid/grid.hpp"

namespace lifecast {
namespace {

constexpr Work work_of_a_call = 200;

Work words_in_a_plane(Size size) {
  return Work{divide_up(size.width, word_bits)} * size.height;
}

Work work_for_ten_words(const Rule& rule) {
  if (rule.family == Family::larger_than_life) {
    return rule.neighbourhood == Neighbourhood::moore ? 1'000 : 1'000 + 400 * Work{rule.wide.range};
  }
  return rule.text == "B3/S23" ? 4 : 20 * Work{planes_for(rule.states)};
}

}  // namespace

Work step_work(const Shape& shape) {
  // Edges that are not joined straight are copied cell by cell.
  const bool straight = shape.surface == Surface{} || shape.surface.topology == Topology::plane;
  const Work edges = straight ? 0 : 10 * Work{shape.size.width + shape.size.height} * reach_of(shape.rule);
  return work_of_a_call + edges + words_in_a_plane(shape.size) * work_for_ten_words(shape.rule) / 10;
}

Work scan_work(const Shape& shape) {
  return work_of_a_call + words_in_a_plane(shape.size) * planes_for(shape.rule.states);
}

int reach_of(const Rule& rule) {
  return rule.family == Family::larger_than_life ? rule.wide.range : 1;
}

bool keeps_space_empty(const Rule& rule) {
  if (rule.family == Family::larger_than_life) return rule.wide.birth_low > 0;
  return rule.family != Family::table || !rule.table[0];
}

}  // namespace lifecast
