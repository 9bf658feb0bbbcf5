#pragma once

#include "cairn/rover/planning/grid/leg_search.hpp"
#include "cairn/rover/planning/leg.hpp"

// Searches that know the rover's heading. Each is guided by the exact costs of the grid search, which does not, and so
// tries few states. The grid must have a path for the leg. The vertices that they give are not thinned.
namespace cairn {

/// A waypoint between the cells' centres is joined to those within this many cells.
inline constexpr int joining_cells = 2;

/// The few cells from which the goal can be reached by turning on the spot, if no legal turn leads into them. Otherwise
/// none. It spares a search of the whole site.
std::vector<Cell> pocket_around_goal(const MoveGraph& graph, const LegRequest& request);

/// The cheapest way over the grid's moves on which every turn on the spot is legal. A turn costs for margin that it
/// lacks.
Job<LegOutcome> search_with_pivots(const MoveGraph& graph, LegSearch& grid_search, LegRequest request);

/// A way of short runs and gentle corners that fit the rover's turning radius, with reversing if that is allowed. It is
/// a hybrid A* that weights its estimate, so the way is near the cheapest.
Job<LegOutcome> search_with_arcs(const MoveGraph& graph, LegSearch& grid_search, LegRequest request);

}  // namespace cairn
