#include "cairn/rover/planner.hpp"

#include "cairn/rover/explain.hpp"
#include "cairn/rover/route_builder.hpp"
#include "cairn/rover/straight.hpp"

namespace cairn {

Job<Planner> Planner::create(const Site& site, Rover rover) {
  Surface surface = co_await Surface::assess(site, rover);
  co_return Planner(co_await MoveGraph::build(std::move(surface)));
}

Anchor Planner::anchor_for(const Waypoint& waypoint, std::size_t index) const {
  const Surface& surface = graph_.surface();
  const std::optional<Vec2> point = locate(surface.site(), waypoint.position, surface.rover().max_snap_m);
  if (const std::optional<Anchor> anchor = point ? snap(graph_, *point) : std::nullopt) return *anchor;
  throw explain_unreachable(graph_, waypoint, index).at_waypoint(index);
}

Job<std::optional<Track>> Planner::search(Anchor from, Anchor to) {
  Track track{{from.point}, {0}};
  if (from.point == to.point) co_return track;
  const std::optional<Path> path = co_await search_.find(graph_, graph_.node_at(from.cell), graph_.node_at(to.cell));
  if (!path) co_return std::nullopt;

  const auto extend = [&](Vec2 point, double cost) {
    if (point == track.points.back()) return;
    track.points.push_back(point);
    track.costs.push_back(cost);
  };
  const double cost_to_grid = drive_cost(graph_.surface(), from.point, centre_of(from.cell));
  for (std::size_t step = 0; step < path->nodes.size(); ++step) {
    extend(centre_of(graph_.size().cell_of(path->nodes[step])), cost_to_grid + path->costs[step]);
  }
  extend(to.point, track.costs.back() + drive_cost(graph_.surface(), centre_of(to.cell), to.point));
  co_return track;
}

Job<std::string> Planner::why_blocked(Anchor from, Anchor to) const {
  const Site& site = graph_.surface().site();
  const Rover rover = graph_.surface().rover();
  Rover heedless = rover;
  if (!site.clutter.empty()) heedless.obstacle_min_points = 0;
  Rover agile = rover;
  agile.max_step_m = std::min(3 * rover.max_step_m, 1000.0);
  const std::array suspects{
      std::pair{heedless, "vegetation blocks every way. " + vegetation_advice(rover)},
      std::pair{agile,
                fmt::format("every way crosses a ledge or rough ground past max_step_m ({:g} m).", rover.max_step_m)}};
  for (const auto& [relaxed, cause] : suspects) {
    if (relaxed == rover) continue;
    Planner planner = co_await create(site, relaxed);
    const std::optional<Track> track = co_await planner.search(from, to);
    if (track) co_return cause;
  }
  co_return "every way crosses a slope, step, obstacle or unknown ground that the rover's limits rule out.";
}

Job<Route> Planner::plan(std::vector<Waypoint> waypoints) {
  if (waypoints.size() < 2) {
    throw Error(ErrorCode::bad_waypoints, "A route needs a start and at least one target; waypoints given: {}.",
                waypoints.size());
  }
  std::vector<Anchor> anchors;
  co_await for_each_index("Placing waypoints", static_cast<int>(waypoints.size()), [&](int /*index*/) {
    anchors.push_back(anchor_for(waypoints[anchors.size()], anchors.size()));
  });

  RouteBuilder builder(graph_.surface(), waypoints.front(), anchors.front());
  for (std::size_t leg = 0; leg + 1 < waypoints.size(); ++leg) {
    const std::optional<Track> track = co_await search(anchors[leg], anchors[leg + 1]);
    if (!track) {
      const std::string cause = co_await why_blocked(anchors[leg], anchors[leg + 1]);
      throw Error(ErrorCode::no_route, "There is no route for leg {}, from {} to {}: {}", leg + 1,
                  waypoint_name(waypoints[leg], leg), waypoint_name(waypoints[leg + 1], leg + 1), cause)
          .at_leg(leg);
    }
    const std::vector<Vec2> corners = co_await thin(graph_.surface(), *track);
    builder.add_leg(corners, track->costs.back(), waypoints[leg + 1], anchors[leg + 1]);
  }
  co_return std::move(builder).finish();
}

}  // namespace cairn
