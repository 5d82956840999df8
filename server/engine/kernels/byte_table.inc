// Any 3x3 rule, by a CPU's byte shuffles: one cell of each byte at a time.

class TableCircuit {
 public:
  using Row = Triple;

  LIFECAST_INLINE explicit TableCircuit(const Program& program) : table_(load_table(program.table)) {}

  LIFECAST_INLINE static Row prepare(const Span& span) { return triple_of(span); }

  [[nodiscard]] LIFECAST_INLINE Vector lives(const Row& above, const Row& middle, const Row& below) const {
    Vector result{};
    LIFECAST_UNROLL
    for (int bit = 0; bit < 8; ++bit) {
      result = look_up(table_, triples_at(above, bit, 0), triples_at(middle, bit, 3), triples_at(below, bit, 0),
                       result, bit);
    }
    return result;
  }

 private:
  /// Puts the three cells around cell `bit` of each byte at bit `to` of that byte. The other bits are junk.
  LIFECAST_INLINE static Vector triples_at(const Row& row, int bit, int to) {
    const Vector cells = bit < 6 ? row.west : row.east;
    const int from = bit < 6 ? bit : bit - 2;
    return from >= to ? cells >> (from - to) : cells << (to - from);
  }

  ByteTable table_;
};
