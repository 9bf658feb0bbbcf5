#include "cairn/rover/check.hpp"

#include "cairn/rover/audit/placed_check.hpp"

namespace cairn {

Job<Route> check_route(const MoveGraph& graph, std::vector<Waypoint> points, std::optional<double> heading_deg) {
  const PlacedRoute placed = co_await place_route(graph, std::move(points), heading_deg);
  co_return co_await check_placed_route(graph, placed);
}

}  // namespace cairn
