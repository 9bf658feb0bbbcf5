#include "cairn/rover/planning/grid/surface_model.hpp"

#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/grid/snap.hpp"
#include "cairn/rover/planning/grid/straight.hpp"
#include "cairn/rover/planning/grid/thin.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {

Berth SurfaceModel::berth_for(const Waypoint& waypoint, std::size_t index) const {
  const Surface& surface = graph_.surface();
  const double max_snap_m = snap_limit_m(waypoint, surface.rover());
  const std::optional<Vec2> point = locate(surface.site(), waypoint.position, max_snap_m);
  const std::optional<Anchor> anchor = point ? snap(graph_, *point, max_snap_m) : std::nullopt;
  if (!anchor) throw explain_unreachable(graph_, waypoint, index).at_waypoint(index);
  const Vec2 centre = centre_of(anchor->cell);
  return {anchor->point, anchor->snap_m, graph_.node_at(anchor->cell), drive_cost(surface, anchor->point, centre),
          drive_cost(surface, centre, anchor->point)};
}

Job<> SurfaceModel::grow_to(PathSearch& search, Node goal) const { return search.grow_to(graph_, goal); }

Job<std::optional<Path>> SurfaceModel::find(LegSearch& search, Node start, Node goal, bool is_goal_fixed) const {
  return search.find(graph_, start, goal, is_goal_fixed);
}

Job<std::vector<Vec2>> SurfaceModel::corners(Berth from, Berth to, const Path& path, Shortcuts& shortcuts) const {
  Track track{{from.point}, {0}};
  const auto extend = [&](Vec2 point, double cost) {
    if (point == track.points.back()) return;
    track.points.push_back(point);
    track.costs.push_back(cost);
  };
  for (std::size_t step = 0; step < path.nodes.size(); ++step) {
    extend(grid_point_of(path.nodes[step]), from.cost_out + path.costs[step]);
  }
  extend(to.point, track.costs.back() + to.cost_in);

  const Surface& surface = graph_.surface();
  const std::vector<Vec2> kept = co_await thin(surface, track, shortcuts);
  // Nothing that the search or the thinning concluded is taken on trust.
  for (std::size_t index = 1; index < kept.size(); ++index) {
    if (can_drive(surface, kept[index - 1], kept[index])) continue;
    throw Error(ErrorCode::internal, "The route failed its final check near {}.",
                describe(surface.site().frame.position_of(kept[index - 1])));
  }
  co_return kept;
}

Hazard SurfaceModel::barrier(Cell from, Cell to) const {
  const Surface& surface = graph_.surface();
  const Sweep sweep(centre_of(from), centre_of(to), surface.rover().width_m, surface.cell_m());
  Hazard found = Hazard::none;
  const bool is_clear = sweep.all_cells([&](Cell cell) {
    found = surface.hazard(cell, sweep.heading());
    // The foot of a cliff is a step too, and a side slope, but neither of those limits is what keeps the rover off it.
    const bool is_cliff = (found == Hazard::step || found == Hazard::side_tilt) &&
                          (surface.is_cliff(cell) || surface.is_cliff(to + to - from));
    if (is_cliff) found = tilt_on(surface.gradient(cell), sweep.heading()).pitch > 0 ? Hazard::climb : Hazard::descent;
    return found == Hazard::none;
  });
  return is_clear ? Hazard::zone : found;
}

}  // namespace cairn
