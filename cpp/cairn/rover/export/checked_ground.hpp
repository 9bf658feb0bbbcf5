#pragma once

#include <utility>
#include <vector>

#include "cairn/rover/export.hpp"
#include "cairn/rover/view/picture.hpp"

namespace cairn {

/// What a raster export may call open. A raster cannot say "only up or down", or "only this side of a zone's edge", so
/// such ground is open just where the route crosses it within the rover's limits.
struct CheckedGround {
  explicit CheckedGround(const Exportable& subject);

  /// For any route, with every cell that a zone touches as an obstacle.
  Grid<Drivability> kinds;
  /// The pieces of the route that break no limit, each about a cell long, between points of the grid.
  std::vector<std::pair<Vec2, Vec2>> pieces;
  /// The rover's, less what a check forgives.
  double width_m = 0;
  /// 1 in each cell that the rover overlaps on those pieces.
  Grid<std::uint8_t> is_driven;
};

}  // namespace cairn
