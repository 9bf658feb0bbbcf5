#pragma once

#include "cairn/rover/audit/placed_route.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// What `check_route` gives, for a route that is already placed on the graph's site. `is_stop` may pick points at
/// which to end further legs.
Job<Route> check_placed_route(const MoveGraph& graph, const PlacedRoute& placed,
                              bool (*is_stop)(const Waypoint&) = nullptr);

}  // namespace cairn
