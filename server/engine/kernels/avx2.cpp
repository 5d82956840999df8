#include "server/engine/kernels/target.hpp"

#ifdef __x86_64__
#include <immintrin.h>

LIFECAST_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")
namespace lifecast::avx2 {

constexpr std::string_view instruction_set = "avx2";
using Vector [[gnu::vector_size(32)]] = Word;
using Counts [[gnu::vector_size(32)]] = BlockCount;

LIFECAST_INLINE __m256i raw(Vector vector) {
  return reinterpret_cast<__m256i>(vector);
}

LIFECAST_INLINE Vector lanes_down(Vector above, Vector rows) {
  return __builtin_shufflevector(above, rows, 3, 4, 5, 6);
}

LIFECAST_INLINE Vector lanes_up(Vector rows, Vector below) {
  return __builtin_shufflevector(rows, below, 1, 2, 3, 4);
}

LIFECAST_INLINE bool any_in_both(Vector a, Vector b) {
  return _mm256_testz_si256(raw(a), raw(b)) == 0;
}

/// Looks each byte's low four bits up in 16 bytes, which fill both halves of `table`.
LIFECAST_INLINE Vector pick_bytes(Vector table, Vector indices) {
  return reinterpret_cast<Vector>(_mm256_shuffle_epi8(raw(table), raw(indices & 0x0f0f0f0f0f0f0f0f)));
}

LIFECAST_INLINE Vector bits_by_lane(Vector vector) {
  const Vector in_nibble{0x0302020102010100, 0x0403030203020201, 0x0302020102010100, 0x0403030203020201};
  const Vector in_byte = pick_bytes(in_nibble, vector) + pick_bytes(in_nibble, vector >> 4);
  return reinterpret_cast<Vector>(_mm256_sad_epu8(raw(in_byte), _mm256_setzero_si256()));
}

LIFECAST_INLINE Word top_bits(Counts counts) {
  return static_cast<Word>(_mm256_movemask_ps(reinterpret_cast<__m256>(counts)));
}

LIFECAST_INLINE Counts running_counts(BlockCount bits) {
  Counts counts;
  std::memcpy(&counts, &running_count_table<8>[bits], sizeof counts);
  return counts;
}

/// The table's four quarters.
struct ByteTable {
  Vector first, second, third, fourth;
};

LIFECAST_INLINE ByteTable load_table(const std::array<std::uint8_t, 64>& bytes) {
  const auto words = std::bit_cast<std::array<Word, 8>>(bytes);
  return {Vector{words[0], words[1], words[0], words[1]}, Vector{words[2], words[3], words[2], words[3]},
          Vector{words[4], words[5], words[4], words[5]}, Vector{words[6], words[7], words[6], words[7]}};
}

/// Each byte of `clear` or of `set`, by the top bit of that byte of `choices`.
LIFECAST_INLINE Vector choose_bytes(Vector clear, Vector set, Vector choices) {
  return reinterpret_cast<Vector>(_mm256_blendv_epi8(raw(clear), raw(set), raw(choices)));
}

LIFECAST_INLINE Vector look_up(const ByteTable& table, Vector above, Vector middle, Vector below, Vector result, int bit) {
  const Vector index = (above & 0x0707070707070707) | (middle & 0x0808080808080808);
  const Vector low = choose_bytes(pick_bytes(table.first, index), pick_bytes(table.second, index), middle << 3);
  const Vector high = choose_bytes(pick_bytes(table.third, index), pick_bytes(table.fourth, index), middle << 3);
  const Vector found = choose_bytes(low, high, middle << 2) & pick_bytes(Vector{} | 0x8040201008040201, below);
  const auto dies = reinterpret_cast<Vector>(_mm256_cmpeq_epi8(raw(found), _mm256_setzero_si256()));
  return result | (~dies & Word{0x0101010101010101} << bit);
}

// clang-format off
#include "server/engine/kernels/plain_gates.inc"
#include "server/engine/kernels/rows.inc"
#include "server/engine/kernels/byte_table.inc"
#include "server/engine/kernels/all.inc"
// clang-format on

}  // namespace lifecast::avx2
LIFECAST_END_TARGET

const lifecast::Kernels& lifecast::avx2_kernels() {
  return avx2::kernels;
}
#endif
