#pragma once

#include "cairn/rover/audit/placed_route.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// What `check_route` gives, for a route that is already placed on the graph's site.
Job<Route> check_placed_route(const MoveGraph& graph, const PlacedRoute& placed);

}  // namespace cairn
