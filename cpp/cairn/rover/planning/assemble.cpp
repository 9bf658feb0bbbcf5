#include "cairn/rover/planning/assemble.hpp"

#include "cairn/rover/audit/route_builder.hpp"
#include "cairn/rover/planning/progress.hpp"

namespace cairn {
namespace {

Search search_of(const Waypoint& waypoint, const Excursion& drive, const Frame& frame) {
  Search search{
      .centre = waypoint.position, .radius_m = waypoint.search_radius_m.value(), .covered_share = drive.covered_share};
  for (const std::vector<Vec2>& ring_m : drive.uncovered_m) {
    std::vector<Position>& ring = search.uncovered.emplace_back();
    for (const Vec2 point_m : ring_m) ring.push_back(frame.position_of(point_m / frame.cell_m()));
  }
  return search;
}

}  // namespace

Job<Route> assemble_route(const MoveGraph& graph, const std::vector<Visit>& visits, const std::vector<LegPath>& legs,
                          std::optional<Approach> start) {
  const Visit& first = visits.front();
  RouteBuilder builder(graph, first.anchor.point, start);
  builder.add_stop(first.waypoint, first.index, first.anchor.snap_m);
  double cost = 0;
  if (first.excursion) {
    co_await as_part(builder.drive(first.excursion->vertices), {0, 0});
    builder.end_escape();
    cost = first.excursion->cost;
  }
  for (std::size_t number = 0; number < legs.size(); ++number) {
    const Visit& visit = visits[number + 1];
    const LegPath& leg = legs[number];
    const Interval share = share_of(number, legs.size());
    if (visits[number].is_target) builder.leave_target();
    co_await as_part(builder.drive(leg.vertices), share);
    builder.add_stop(visit.waypoint, visit.index, visit.anchor.snap_m);
    if (visit.is_target) builder.stay(visit.wait_s(graph.surface().rover()));
    if (leg.search) {
      if (leg.search->vertices.size() > 1) builder.leave_target();
      co_await as_part(builder.drive(leg.search->vertices), {share.high, share.high});
      builder.end_search(search_of(visit.waypoint, *leg.search, graph.surface().site().frame));
      cost += leg.search->cost;
    }
    builder.end_leg(std::exchange(cost, 0) + leg.cost);
  }
  co_return std::move(builder).finish();
}

}  // namespace cairn
