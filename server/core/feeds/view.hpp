#pragma once

#include <compare>
#include <optional>

#include "common/protocol/request.hpp"
#include "common/sync/frame.hpp"
#include "server/core/history/world.hpp"

namespace lifecast {

/// What a viewer has asked to see. It outlives changes of the board's size and surface.
struct ViewChoice {
  int x = 0;
  int y = 0;
  /// 0 reaches to the board's edge.
  int width = 0;
  int height = 0;
  /// 0 is the least that fits.
  int zoom = 0;
  Layer layer = Layer::state;
  bool stats = false;

  /// From the arguments of `watch`.
  static ViewChoice of(const Request& request);

  /// Refuses a view that is too large, or that starts off a board that does not wrap.
  [[nodiscard]] Status check(const Shape& shape) const;

  /// The nearest view that a board of this shape has.
  [[nodiscard]] Viewport on(const Shape& shape) const;

  [[nodiscard]] Tracking tracking() const;

  auto operator<=>(const ViewChoice&) const = default;
};

/// The view's values, with the parts of the header that depend on the view.
Picture take_picture(const World& world, const ViewChoice& choice, FrameHeader header);

}  // namespace lifecast
