#pragma once

#include <optional>

#include "cairn/rover/planning/grid/move_graph.hpp"

namespace cairn {

/// Where the rover stands for a waypoint, in grid coordinates.
struct Anchor {
  /// The waypoint itself if the rover can get there; otherwise the centre of `cell`.
  Vec2 point;
  /// Where the search takes over. The rover can drive between the two, either way.
  Cell cell;
  double snap_m = 0;
};

/// The nearest place within `max_snap_m` that the rover can drive to and from.
std::optional<Anchor> snap(const MoveGraph& graph, Vec2 grid_point, double max_snap_m);

}  // namespace cairn
