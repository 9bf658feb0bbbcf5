#include "cairn/rover/audit/placed_check.hpp"

#include <fmt/format.h>

#include "cairn/rover/audit/route_builder.hpp"

namespace cairn {
namespace {

/// What a route's lack of margin costs, by the samples of its profile.
double margin_cost_of(const MoveGraph& graph, const Profile& profile) {
  double cost = 0;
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

std::optional<double> logged_time_s(const PlacedRoute& placed) {
  const std::optional<double> first_s = placed.points.front().time_s;
  return first_s && placed.end.time_s > first_s ? std::optional(*placed.end.time_s - *first_s) : std::nullopt;
}

}  // namespace

Job<Route> check_placed_route(const MoveGraph& graph, const PlacedRoute& placed, bool (*is_stop)(const Waypoint&)) {
  RouteBuilder builder(graph, placed.vertices.front().point, placed.start);
  builder.add_stop(placed.points.front(), 0, 0);
  const std::size_t last = placed.vertices.size() - 1;
  std::size_t from = 0;
  do {
    std::size_t to = std::min(from + 1, last);
    while (to < last && (is_stop == nullptr || !is_stop(placed.points[to]))) ++to;
    const std::span<const Vertex> leg = std::span(placed.vertices).subspan(from, to + 1 - from);
    co_await builder.drive({leg.begin(), leg.end()});
    builder.add_stop(to == last ? placed.end : placed.points[to], to == last ? placed.end_index : to, 0);
    if (const std::optional<double> wait_s = placed.points[to].wait_s; is_stop != nullptr && wait_s > 0)
      builder.stay(*wait_s);
    builder.end_leg(graph.cost_along(leg));
    from = to;
  } while (from < last);
  Route route = std::move(builder).finish();
  route.measures.cost += margin_cost_of(graph, route.profile);
  if (route.legs.size() == 1) route.legs.front().measures.cost = route.measures.cost;
  route.logged_time_s = logged_time_s(placed);
  compare_stops(route, placed.points);
  co_return route;
}

}  // namespace cairn
