#include "server/engine/kernels/program.hpp"

#include <optional>

#include "server/engine/notation/squares.hpp"

namespace lifecast {
namespace {

/// Bit `2 * total + cell` says whether a cell lives on, where the total counts the cell too.
using Outcomes = std::uint32_t;
constexpr Outcomes life_outcomes = 1U << (2 * 3) | 1U << (2 * 3 + 1) | 1U << (2 * 4 + 1);
constexpr Outcomes seeds_outcomes = 1U << (2 * 2);

std::optional<Outcomes> outcomes_by_total(const Rule& rule) {
  std::array<Outcomes, 2> seen{};
  for (unsigned square = 0; square < square_count; ++square) {
    seen[rule.table[square] ? 1 : 0] |=
        1U << (2 * std::popcount(square) + ((square & middle_cell) != 0 ? 1 : 0));
  }
  if ((seen[0] & seen[1]) != 0) return std::nullopt;
  return seen[1];
}

/// The exclusive or of the outcomes of all totals that have no digit that the term lacks.
std::uint8_t factor_of_term(Outcomes outcomes, unsigned term) {
  unsigned if_dead = 0;
  unsigned if_alive = 0;
  for (unsigned total = 0; total <= term; ++total) {
    if ((total & ~term) != 0) continue;
    if_dead ^= outcomes >> 2 * total & 1;
    if_alive ^= outcomes >> (2 * total + 1) & 1;
  }
  return static_cast<std::uint8_t>(if_dead | (if_dead ^ if_alive) << 1);
}

unsigned west_first(unsigned row) {
  return (row & 4) >> 2 | (row & 2) | (row & 1) << 2;
}

}  // namespace

Program::Program(const Rule& rule) : states(rule.states) {
  if (rule.family == Family::sidorov) circuit = Circuit::sidorov;
  if (rule.family == Family::immigration) circuit = Circuit::immigration;
  if (rule.family == Family::quadlife) circuit = Circuit::quadlife;
  if (rule.family != Family::table) return;

  if (const std::optional<Outcomes> outcomes = outcomes_by_total(rule)) {
    circuit = Circuit::counts;
    if (*outcomes == life_outcomes && states == 2) circuit = Circuit::life;
    if (*outcomes == seeds_outcomes && states <= 3) circuit = Circuit::seeds;
    for (unsigned term = 0; term < terms.size(); ++term) terms[term] = factor_of_term(*outcomes, term);
    return;
  }
  for (unsigned square = 0; square < square_count; ++square) {
    if (rule.table[square])
      table[west_first(square >> 6) + 8 * west_first(square >> 3)] |= 1U << west_first(square);
  }
}

}  // namespace lifecast
