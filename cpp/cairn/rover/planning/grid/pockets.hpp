#pragma once

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/leg.hpp"

// Where the rover can get to from a place, or come from, at any cost.
namespace cairn {

/// Empty if the rover gets further than `radius_m` from `centre`, a point of the grid at or beside `node`.
Pocket pocket_within(const MoveGraph& graph, Node node, Direction direction, Vec2 centre, double radius_m);

/// Empty unless the pocket is a small part of the site. It takes next to no time beside a search.
Pocket small_pocket(const MoveGraph& graph, Node node, Direction direction);

/// Sets those cells of `marks` to 1. It does not pass through cells that are not 0.
Job<> mark_reach(const MoveGraph& graph, Cell cell, Direction direction, Grid<std::uint8_t>& marks);

}  // namespace cairn
