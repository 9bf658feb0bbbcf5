#pragma once

#include <optional>

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/leg.hpp"

namespace cairn {

/// Ground from which the rover cannot get this far is a pocket: the top of a boulder, or a gap between bushes.
inline constexpr double pocket_radius_m = 5;

/// At a point from which the rover can drive to a node's centre and back.
Anchor anchor_on(const MoveGraph& graph, Vec2 grid_point, Node node);

/// The nearest place within `max_snap_m` that the rover can drive to and from: the point itself, or else a cell's
/// centre. For a stop that `is_passed_through`, the nearest with room to turn and leave again, provided that there is
/// one.
std::optional<Anchor> snap(const MoveGraph& graph, Vec2 grid_point, double max_snap_m, bool is_passed_through);

}  // namespace cairn
