#include "server/analysis/specimen.hpp"

#include <algorithm>
#include <array>

#include "server/analysis/work.hpp"

namespace lifecast {
namespace {

/// Tried in turn. Wider margins let sparks and ships go further; narrower ones fit more objects.
constexpr std::array specimen_margins{128, 32, 8};
constexpr std::int64_t max_specimen_area = std::int64_t{4096} * 4096;

struct OccupiedLines {
  std::vector<bool> columns;
  std::vector<bool> rows;
};

/// Rows or columns that are kept: `length` from `from` on, which move to `to`.
struct KeptBand {
  int from = 0;
  int to = 0;
  int length = 0;
};

/// Reads a few rows at a time, so that a huge board is never copied.
OccupiedLines occupied_lines(const Board& board) {
  const Size size = board.size();
  constexpr int strip_height = 16;
  OccupiedLines lines{std::vector<bool>(size.width), std::vector<bool>(size.height)};
  Grid shadow({size.width, 1});
  const std::span<Word> columns = shadow.words();
  for (int top = 0; top < size.height; top += strip_height) {
    const Grid strip = board.read({0, top, size.width, std::min(strip_height, size.height - top)});
    for (int plane = 0; plane < strip.planes(); ++plane) {
      for (int y = 0; y < strip.height(); ++y) {
        const std::span<const Word> row = strip.row(plane, y);
        if (std::ranges::all_of(row, [](Word word) { return word == 0; })) continue;
        lines.rows[top + y] = true;
        for (std::size_t word = 0; word < row.size(); ++word) columns[word] |= row[word];
      }
    }
  }
  shadow.for_each_cell([&](Point cell, State) { lines.columns[cell.x] = true; });
  return lines;
}

/// The lines within `margin` of an occupied one or of an edge.
std::vector<KeptBand> kept_bands(const std::vector<bool>& occupied, int margin) {
  const int count = static_cast<int>(occupied.size());
  std::vector<KeptBand> bands{{0, 0, std::min(margin, count)}};
  for (int line = 0; line <= count; ++line) {
    if (line < count && !occupied[line]) continue;
    const KeptBand last = bands.back();
    if (line - margin > last.from + last.length) bands.push_back({line - margin, last.to + last.length, 0});
    bands.back().length = std::min(line + margin + 1, count) - bands.back().from;
  }
  return bands;
}

bool nears_an_end(const std::vector<bool>& occupied, int margin) {
  const auto count = std::min<std::ptrdiff_t>(margin, std::ssize(occupied));
  const auto is_set = [](bool line) { return line; };
  return std::any_of(occupied.begin(), occupied.begin() + count, is_set) ||
         std::any_of(occupied.rbegin(), occupied.rbegin() + count, is_set);
}

void fence_edges(Specimen& specimen) {
  const auto [width, height] = specimen.board.size();
  const int reach = std::min({reach_of(specimen.board.shape().rule), width, height});
  specimen.fences.insert(specimen.fences.end(), {{0, 0, width, reach},
                                                 {0, height - reach, width, reach},
                                                 {0, 0, reach, height},
                                                 {width - reach, 0, reach, height}});
}

/// With `open_edges`, what lies beyond the edges is left out too.
std::optional<Specimen> squeeze(const Board& board, bool open_edges) {
  const Rule& rule = board.shape().rule;
  if (!keeps_space_empty(rule)) return std::nullopt;
  const OccupiedLines lines = occupied_lines(board);
  const int reach = reach_of(rule);
  for (const int margin : specimen_margins) {
    if (margin < 4 * reach) break;
    if (open_edges && (nears_an_end(lines.columns, margin) || nears_an_end(lines.rows, margin))) continue;
    const std::vector<KeptBand> columns = kept_bands(lines.columns, margin);
    const std::vector<KeptBand> rows = kept_bands(lines.rows, margin);
    const Size size{columns.back().to + columns.back().length, rows.back().to + rows.back().length};
    if (size.area() > max_specimen_area) continue;

    const Surface surface = open_edges ? Surface{.topology = Topology::plane} : board.shape().surface;
    Specimen specimen{Board({size, rule, surface}), {}, margin};
    for (const KeptBand& row : rows) {
      for (const KeptBand& column : columns) {
        specimen.board.write({column.to, row.to},
                             board.read({column.from, row.from, column.length, row.length}));
      }
    }
    for (const KeptBand& column : std::span(columns).subspan(1)) {
      specimen.fences.push_back({column.to - reach, 0, 2 * reach, size.height});
    }
    for (const KeptBand& row : std::span(rows).subspan(1)) {
      specimen.fences.push_back({0, row.to - reach, size.width, 2 * reach});
    }
    if (open_edges) fence_edges(specimen);
    return specimen;
  }
  return std::nullopt;
}

}  // namespace

bool Specimen::is_breached() const {
  return std::ranges::any_of(fences, [&](Rect fence) { return board.read(fence).population() != 0; });
}

std::optional<Specimen> squeezed(const Board& board) {
  // Cutting would put twisted or shifted edges out of line with each other.
  const Surface& surface = board.shape().surface;
  return squeeze(board, surface != Surface{} && surface.topology != Topology::plane);
}

Specimen on_open_field(const Grid& cells, const Rule& rule) {
  const int room = (max_board_side - std::max(cells.width(), cells.height())) / 2;
  const int margin = std::min(std::max(specimen_margins.front(), 4 * reach_of(rule)), room);
  const Size size{std::max(cells.width() + 2 * margin, min_board_side),
                  std::max(cells.height() + 2 * margin, min_board_side)};
  Specimen specimen{Board({size, rule, Surface{}}), {}, margin};
  if (cells.size().area() > 0) specimen.board.write({margin, margin}, cells);
  if (!keeps_space_empty(rule)) return specimen;
  if (size.area() > max_specimen_area) {
    if (std::optional<Specimen> smaller = squeeze(specimen.board, true)) return std::move(*smaller);
  }
  fence_edges(specimen);
  return specimen;
}

}  // namespace lifecast
