#pragma once

#include <optional>

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/leg.hpp"

namespace cairn {

/// The nearest place within `max_snap_m` that the rover can drive to and from: the point itself, or else a cell's
/// centre. For a stop that `is_passed_through`, the nearest with room to turn and leave again, provided that there is
/// one.
std::optional<Anchor> snap(const MoveGraph& graph, Vec2 grid_point, double max_snap_m, bool is_passed_through);

}  // namespace cairn
