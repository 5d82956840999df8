#include "server/engine/tiles/layout.hpp"

namespace lifecast {

Layout::Layout(Size board_size, int plane_count, int lanes)
    : last_column(~Word{0} >> (-board_size.width & (tile_width - 1))),
      last_strip(~Word{0} >> (-divide_up(board_size.width, tile_width) & (word_bits - 1))),
      size(board_size),
      planes(plane_count),
      columns(divide_up(size.width, tile_width)),
      rows(divide_up(size.height, tile_height)),
      strips_across(divide_up(columns, word_bits)),
      stride(columns + 2),
      plane_stride(stride * (rows + 2)) {
  const int rows_per_lane = tile_height / lanes;
  for (int row = 0; row < tile_height; ++row) {
    const int slot = row % rows_per_lane * lanes + row / rows_per_lane;
    slot_of_row[row] = static_cast<std::uint8_t>(slot);
    row_in_slot[slot] = static_cast<std::uint8_t>(row);
    whole_row.words[slot] = ~Word{0};
    last_row.words[slot] = (rows - 1) * tile_height + row < size.height ? ~Word{0} : 0;
  }
}

}  // namespace lifecast
