// The gates of a CPU whose logic instructions have two inputs.

LIFECAST_INLINE Vector odd_of(Vector a, Vector b, Vector c) {
  return (a ^ b) ^ c;
}

LIFECAST_INLINE Vector most_of(Vector a, Vector b, Vector c) {
  return ((a ^ b) | (a ^ c)) ^ odd_of(a, b, c);
}

LIFECAST_INLINE Vector flip_where_both(Vector flipped, Vector a, Vector b) {
  return flipped ^ (a & b);
}

LIFECAST_INLINE Vector west_of(Vector left, Vector middle) {
  return middle << 1 | left >> 63;
}

LIFECAST_INLINE Vector east_of(Vector middle, Vector right) {
  return middle >> 1 | right << 63;
}

/// Conway's rule, from the ones and twos of the sums of three rows. The first six gates serve two cells, and
/// a row's `ones ^ twos` cancels the last gate of most_of. The circuit is the smallest that a search found.
LIFECAST_INLINE Vector life_gates(Vector cell, const std::array<Vector, 3>& ones,
                                  const std::array<Vector, 3>& twos) {
  const Vector pair_ones = ones[0] ^ ones[1];
  const Vector first = twos[1] ^ (ones[0] ^ twos[0]);
  const Vector second = ones[2] ^ ones[1];
  const Vector wrong_twos = (pair_ones & second) ^ first ^ (ones[2] ^ twos[2]);
  const Vector in_range = ((first | pair_ones) | second) ^ (twos[0] & twos[1]);
  return in_range & ~wrong_twos & (cell | (ones[0] ^ second));
}
