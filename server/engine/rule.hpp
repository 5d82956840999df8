#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "common/base/result.hpp"
#include "common/grid/geometry.hpp"

namespace lifecast {

constexpr int max_states = 256;
constexpr int max_range = 500;

enum class Family : std::uint8_t {
  table,  ///< Any 3x3 rule. With more than two states it is a Generations rule.
  larger_than_life,
  sidorov,
  immigration,
  quadlife,
};

enum class Neighbourhood : std::uint8_t { moore, hexagonal, von_neumann, circular };

/// The counts of a Larger than Life rule. Both ends of each interval are included.
struct WideCounts {
  int range = 1;
  bool counts_middle = false;
  int survive_low = 0;
  int survive_high = 0;
  int birth_low = 0;
  int birth_high = 0;
  bool operator==(const WideCounts&) const = default;
};

struct Rule {
  /// Canonical: two spellings of one rule give one text, which parse_rule reads back.
  std::string text;
  Family family = Family::table;
  Neighbourhood neighbourhood = Neighbourhood::moore;
  int states = 2;
  /// Whether the middle cell is alive next, by its 3x3 square read like text: NW is bit 8, SE bit 0.
  std::bitset<512> table;
  WideCounts wide;

  /// The state that a plain live cell of a two-state pattern takes.
  [[nodiscard]] State live_state() const { return family == Family::sidorov ? 2 : 1; }

  /// The number of colours that players draw in; 0 for a rule without teams.
  [[nodiscard]] int teams() const {
    return family == Family::immigration || family == Family::quadlife ? states - 1 : 0;
  }

  bool operator==(const Rule& other) const { return text == other.text; }
};

/// Reads any common spelling or name of a rule, without a surface suffix.
Result<Rule> parse_rule(std::string_view text);

/// The rule as Golly needs it in a file's header.
std::string golly_spelling(const Rule& rule);

/// How far a Larger than Life neighbourhood reaches to each side, `row` rows from its middle.
int reach_of(const Rule& rule, int row);

/// Whether cells are born with no live neighbour, so that an empty area does not stay empty.
bool fills_empty_space(const Rule& rule);

struct NamedRule {
  std::string_view name;
  std::string_view rule;
  std::string_view description;
};

std::span<const NamedRule> named_rules();

}  // namespace lifecast
