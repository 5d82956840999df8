#pragma once

#include <array>
#include <cstdint>

#include "common/grid/grid.hpp"
#include "server/engine/rule.hpp"

namespace lifecast {

/// A 3x3 rule in the form that the kernels run.
struct Program {
  /// What decides whether a cell lives, the fastest first.
  enum class Circuit : std::uint8_t { life, counts, table, sidorov, immigration, quadlife };

  explicit Program(const Rule& rule);

  Circuit circuit = Circuit::table;
  int states = 2;

  /// For `counts`: the rule as an exclusive or of products. Bit 0 of an index puts the cell itself in the
  /// product, and the other bits the binary digits of its square's total. A term is 0 or all ones.
  std::array<Word, 20> terms{};

  /// For `table`: bit `below` of byte `above + 8 * middle`. Each is three cells, with the west one in bit 0.
  std::array<std::uint8_t, 64> table{};
};

}  // namespace lifecast
