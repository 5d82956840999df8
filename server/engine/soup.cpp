#include "server/engine/soup.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/random.hpp"

namespace lifecast {
namespace {

constexpr int density_digits = 32;

/// 64 cells, each alive with the chance `threshold` / 2^32. Each cell compares a random fraction of its own
/// with the threshold, one binary digit a draw, until all have differed from it: about seven draws.
Word random_cells(Random& random, std::uint64_t threshold) {
  if (threshold >> density_digits != 0) return ~Word{0};
  Word alive = 0;
  Word undecided = ~Word{0};
  for (Word digits = threshold << density_digits; digits != 0 && undecided != 0; digits <<= 1) {
    const Word differs = random.next() & undecided;
    alive |= differs & (Word{0} - (digits >> (word_bits - 1)));
    undecided ^= differs;
  }
  return alive;
}

}  // namespace

Grid soup_rows(const Soup& soup, const Rule& rule, int first_row, Size size) {
  const auto threshold = static_cast<std::uint64_t>(
      std::llround(std::ldexp(std::clamp(soup.density, 0.0, 1.0), density_digits)));
  const int teams = rule.teams();
  const int live_plane = rule.live_state() - 1;
  Grid cells(size, planes_for(rule.states));
  for (int y = 0; y < size.height; ++y) {
    Random random(Random::mix(Random(soup.seed).next() + static_cast<std::uint64_t>(first_row + y)));
    const std::span<Word> live = cells.row(live_plane, y);
    for (Word& word : live) word = random_cells(random, threshold);
    if (!live.empty()) live.back() &= cells.tail_mask();
    for (std::size_t word = 0; teams > 0 && word < live.size(); ++word) {
      const Word alive = live[word];
      const Word odd = random.next();
      const Word second = teams == 2 ? ~odd : random.next();
      cells.row(0, y)[word] = alive & odd;
      cells.row(1, y)[word] = alive & second;
      if (teams == 4) cells.row(2, y)[word] = alive & ~odd & ~second;
    }
  }
  return cells;
}

}  // namespace lifecast
