#include "server/engine/kernels/target.hpp"

#ifdef __x86_64__
#include <immintrin.h>

LIFECAST_BEGIN_TARGET("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq")
namespace lifecast::avx512 {

constexpr std::string_view instruction_set = "avx512";
using Vector [[gnu::vector_size(64)]] = Word;
using Counts [[gnu::vector_size(64)]] = BlockCount;

LIFECAST_INLINE __m512i raw(Vector vector) {
  return reinterpret_cast<__m512i>(vector);
}

/// Any function of three bits: bit `4a + 2b + c` of `Table`.
template <int Table>
LIFECAST_INLINE Vector gate(Vector a, Vector b, Vector c) {
  return reinterpret_cast<Vector>(_mm512_ternarylogic_epi64(raw(a), raw(b), raw(c), Table));
}

LIFECAST_INLINE Vector odd_of(Vector a, Vector b, Vector c) {
  return gate<0x96>(a, b, c);
}

LIFECAST_INLINE Vector most_of(Vector a, Vector b, Vector c) {
  return gate<0xe8>(a, b, c);
}

LIFECAST_INLINE Vector flip_where_both(Vector flipped, Vector a, Vector b) {
  return gate<0x78>(flipped, a, b);
}

LIFECAST_INLINE Vector west_of(Vector left, Vector middle) {
  return reinterpret_cast<Vector>(_mm512_shldi_epi64(raw(middle), raw(left), 1));
}

LIFECAST_INLINE Vector east_of(Vector middle, Vector right) {
  return reinterpret_cast<Vector>(_mm512_shrdi_epi64(raw(middle), raw(right), 1));
}

/// Conway's rule, from the ones and twos of the sums of three rows. The sum of the first two serves two
/// cells. The four gates after it have no meaning of their own: a search of all circuits that size found them.
LIFECAST_INLINE Vector life_gates(Vector cell, const std::array<Vector, 3>& ones, const std::array<Vector, 3>& twos) {
  const Vector carry = ones[0] & ones[1];
  const Vector pair_twos = odd_of(twos[0], twos[1], carry);
  const Vector pair_fours = most_of(twos[0], twos[1], carry);
  const Vector first = gate<0x16>(pair_twos, pair_fours, twos[2]);
  const Vector second = gate<0xbc>(ones[0] ^ ones[1], ones[2], cell);
  return gate<0xc2>(gate<0x46>(second, first, pair_fours), second, cell);
}

LIFECAST_INLINE Vector lanes_down(Vector above, Vector rows) {
  return __builtin_shufflevector(above, rows, 7, 8, 9, 10, 11, 12, 13, 14);
}

LIFECAST_INLINE Vector lanes_up(Vector rows, Vector below) {
  return __builtin_shufflevector(rows, below, 1, 2, 3, 4, 5, 6, 7, 8);
}

LIFECAST_INLINE bool any_in_both(Vector a, Vector b) {
  return _mm512_test_epi64_mask(raw(a), raw(b)) != 0;
}

LIFECAST_INLINE Vector bits_by_lane(Vector vector) {
  return reinterpret_cast<Vector>(_mm512_popcnt_epi64(raw(vector)));
}

LIFECAST_INLINE Word top_bits(Counts counts) {
  return _mm512_movepi32_mask(reinterpret_cast<__m512i>(counts));
}

LIFECAST_INLINE Counts running_counts(BlockCount bits) {
  const Counts up_to_lane = ((Counts{} + 2) << Counts{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}) - 1;
  return reinterpret_cast<Counts>(_mm512_popcnt_epi32(reinterpret_cast<__m512i>(up_to_lane & bits)));
}

using ByteTable = Vector;

LIFECAST_INLINE ByteTable load_table(const std::array<std::uint8_t, 64>& bytes) {
  return reinterpret_cast<Vector>(_mm512_loadu_si512(bytes.data()));
}

LIFECAST_INLINE __m512i pick_bytes(Vector table, Vector indices) {
  return _mm512_maskz_permutexvar_epi8(~__mmask64{0}, raw(indices), raw(table));
}

LIFECAST_INLINE Vector look_up(ByteTable table, Vector above, Vector middle, Vector below, Vector result, int bit) {
  const Vector index = gate<0xe4>(above, middle, Vector{} | 0x0707070707070707);
  const __mmask64 lives = _mm512_test_epi8_mask(pick_bytes(table, index), pick_bytes(Vector{} | 0x8040201008040201, below));
  return reinterpret_cast<Vector>(
      _mm512_mask_add_epi8(raw(result), lives, raw(result), _mm512_set1_epi8(static_cast<char>(1 << bit))));
}

// clang-format off
#include "server/engine/kernels/rows.inc"
#include "server/engine/kernels/byte_table.inc"
#include "server/engine/kernels/all.inc"
// clang-format on

}  // namespace lifecast::avx512
LIFECAST_END_TARGET

const lifecast::Kernels& lifecast::avx512_kernels() {
  return avx512::kernels;
}
#endif
