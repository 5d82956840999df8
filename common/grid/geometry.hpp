#pragma once

#include <compare>
#include <cstdint>

namespace lifecast {

constexpr int min_board_side = 3;
constexpr int max_board_side = 65536;

/// A cell's state. 0 is dead.
using State = std::uint8_t;

/// (0, 0) is the top-left cell; x grows right and y down.
struct Point {
  int x = 0;
  int y = 0;
  auto operator<=>(const Point&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;
  [[nodiscard]] constexpr std::int64_t area() const { return std::int64_t{width} * height; }
  auto operator<=>(const Size&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static constexpr Rect of(Size size) { return {0, 0, size.width, size.height}; }
  [[nodiscard]] constexpr Point origin() const { return {x, y}; }
  [[nodiscard]] constexpr Size size() const { return {width, height}; }
  [[nodiscard]] constexpr int right() const { return x + width; }
  [[nodiscard]] constexpr int bottom() const { return y + height; }
  [[nodiscard]] constexpr bool contains(Point point) const {
    return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
  }
  [[nodiscard]] constexpr bool contains(const Rect& inner) const {
    return inner.x >= x && inner.right() <= right() && inner.y >= y && inner.bottom() <= bottom();
  }
  auto operator<=>(const Rect&) const = default;
};

/// `value` modulo `period`, never negative.
constexpr int wrapped(std::int64_t value, int period) {
  return static_cast<int>((value % period + period) % period);
}

constexpr int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace lifecast
