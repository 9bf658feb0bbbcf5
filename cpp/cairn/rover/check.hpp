#pragma once

#include <vector>

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// Measures anyone's route, driven straight from each point to the next, and lists where it breaks the rover's limits
/// or enters one of the graph's zones, and where it is narrow. `heading_deg` is as in `PlanOptions`. Throws
/// `off_terrain` for a route that belongs somewhere else.
Job<Route> check_route(const MoveGraph& graph, std::vector<Waypoint> points, std::optional<double> heading_deg = {});

}  // namespace cairn
