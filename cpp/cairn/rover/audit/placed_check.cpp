#include "cairn/rover/audit/placed_check.hpp"

#include <fmt/format.h>

#include "cairn/rover/audit/route_builder.hpp"

namespace cairn {
namespace {

/// The route's cost: for slope along each run, as in the graph, and for margin at each sample of the profile.
double cost_of(const MoveGraph& graph, const std::vector<Vertex>& vertices, const Profile& profile) {
  double cost = 0;
  for (std::size_t index = 1; index < vertices.size(); ++index) {
    cost += graph.slope_cost().of_drive(graph.surface().site(), vertices[index - 1].point, vertices[index].point);
  }
  for (std::size_t sample = 1; sample < profile.margin_m.size() && !graph.margin_cost().is_free(); ++sample) {
    const std::size_t grade =
        std::min(graph.margin_cost().grade_of(profile.margin_m[sample]), MarginCost::grade_count - 1);
    cost += (profile.distance_m[sample] - profile.distance_m[sample - 1]) * MarginCost::per_m[grade];
  }
  return cost;
}

/// Keeps the stops that the route has, and warns of those that it lacks.
void compare_stops(Route& route, const std::vector<Waypoint>& given) {
  std::vector<const RoutePoint*> lacking;
  for (std::size_t index = 0; index < given.size(); ++index) {
    RoutePoint& point = route.points[index];
    if (point.must_stop && !given[index].must_stop) lacking.push_back(&point);
    point.must_stop = point.must_stop || given[index].must_stop;
  }
  if (lacking.empty()) return;
  route.warnings.push_back(fmt::format(
      "Corners that an autopilot could not round safely, and where this route does not stop: {}. The first is {:.0f} m "
      "along, at {}. A .plan or .waypoints file written from here stops at them.",
      lacking.size(), lacking.front()->distance_m, describe(lacking.front()->position)));
}

}  // namespace

Job<Route> check_placed_route(const MoveGraph& graph, const PlacedRoute& placed) {
  RouteBuilder builder(graph.surface(), placed.vertices.front().point, placed.start);
  builder.add_stop(placed.points.front(), 0, 0);
  co_await builder.drive(placed.vertices);
  builder.add_stop(placed.end, placed.end_index, 0);
  Route route = std::move(builder).finish();
  route.measures.cost = route.legs.front().measures.cost = cost_of(graph, placed.vertices, route.profile);
  compare_stops(route, placed.points);
  co_return route;
}

}  // namespace cairn
