// The gates of a CPU whose logic instructions have two inputs.

constexpr bool has_three_input_gates = false;

LIFECAST_INLINE Vector odd_of(Vector a, Vector b, Vector c) {
  return (a ^ b) ^ c;
}

LIFECAST_INLINE Vector most_of(Vector a, Vector b, Vector c) {
  return (a & b) | ((a ^ b) & c);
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

/// Conway's rule, from the ones and twos of the sums of three rows.
LIFECAST_INLINE Vector life_gates(Vector cell, const std::array<Vector, 3>& ones,
                                  const std::array<Vector, 3>& twos) {
  const Vector odd = odd_of(ones[0], ones[1], ones[2]);
  const Vector carry = most_of(ones[0], ones[1], ones[2]);
  const Vector two = odd_of(twos[0], twos[1], twos[2]);
  const Vector four = most_of(twos[0], twos[1], twos[2]);
  const Vector three_or_four = ~(odd ^ carry ^ two) & (four ^ (carry | two));
  return three_or_four & (odd | cell);
}
