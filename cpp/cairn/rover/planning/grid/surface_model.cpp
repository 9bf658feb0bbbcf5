#include "cairn/rover/planning/grid/surface_model.hpp"

#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/grid/pockets.hpp"
#include "cairn/rover/planning/grid/snap.hpp"
#include "cairn/rover/planning/grid/thin.hpp"
#include "cairn/rover/planning/turns/turn_search.hpp"
#include "cairn/rover/vehicle/sweep.hpp"
#include "cairn/search/voronoi.hpp"

namespace cairn {

Anchor SurfaceModel::anchor_for(const Waypoint& waypoint, std::size_t index, bool is_passed_through) const {
  const double max_snap_m = snap_limit_m(waypoint, ground_.rover());
  const std::optional<Vec2> point = locate(graph_.surface().site(), waypoint.position, max_snap_m);
  const std::optional<Anchor> anchor = point ? snap(graph_, *point, max_snap_m, is_passed_through) : std::nullopt;
  if (!anchor) throw explain_unreachable(graph_, waypoint, index).at_waypoint(index);
  return *anchor;
}

std::optional<std::string_view> SurfaceModel::snap_target(const Waypoint& waypoint, const Anchor& anchor) const {
  if (anchor.snap_m == 0) return std::nullopt;
  const bool was_moved_to_turn = anchor.point != anchor_for(waypoint, 0, false).point;
  return was_moved_to_turn ? "ground with room to turn" : "drivable ground";
}

PathSearch& SurfaceModel::begin_tree(Node start) {
  memory_.search.scratch().begin_tree(graph_.node_count(), start);
  return memory_.search.scratch();
}

Job<> SurfaceModel::grow_to(PathSearch& search, Node goal) const { return search.grow_to(graph_, goal); }

Job<Grid<double>> SurfaceModel::estimate_costs(std::vector<Node> nodes) const {
  return VoronoiSearch::estimate_costs(graph_, std::move(nodes));
}

Pocket SurfaceModel::pocket_at(Node node, Direction direction) const { return small_pocket(graph_, node, direction); }

std::vector<Vertex> SurfaceModel::vertices_of(const LegRequest& request, const Path& path) const {
  std::vector<Vertex> vertices{{request.from.point}};
  const auto extend = [&](Vec2 point) {
    if (point != vertices.back().point) vertices.push_back({point});
  };
  for (const Node node : path.nodes) extend(centre_of(graph_.size().cell_of(node)));
  extend(request.to.point);
  return vertices;
}

// The rover can turn nearly anywhere, so the grid's path usually thins to good corners, and no heading need be
// searched.
Job<LegOutcome> SurfaceModel::find_leg(LegRequest request, bool is_goal_fixed) {
  const bool is_steered = ground_.rover().min_turn_radius_m > 0;
  std::optional<Path> path =
      co_await memory_.search.find(graph_, request.from.node, request.to.node, is_goal_fixed || is_steered);
  if (!path) co_return Impasse{};
  if (!is_steered) {
    const Track track(ground_, graph_, vertices_of(request, *path));
    if (std::optional<std::vector<Vertex>> kept = co_await thin(track, request, false, memory_.shortcuts)) {
      co_return LegPath{std::move(*kept), request.from.cost_out + path->costs.back() + request.to.cost_in,
                        std::move(path->nodes)};
    }
  }
  co_return co_await find_with_turns(request);
}

Job<LegOutcome> SurfaceModel::find_with_turns(LegRequest request) {
  const Rover& rover = ground_.rover();
  LegOutcome outcome = Impasse{};
  if (rover.min_turn_radius_m == 0) outcome = co_await search_with_pivots(graph_, memory_.search, request);
  if (std::holds_alternative<Impasse>(outcome) && (rover.min_turn_radius_m > 0 || rover.allow_reverse)) {
    outcome = co_await search_with_arcs(graph_, memory_.search, request);
  }
  if (auto* leg = std::get_if<LegPath>(&outcome)) {
    const Track track(ground_, graph_, leg->vertices);
    if (std::optional<std::vector<Vertex>> kept = co_await thin(track, request, true, memory_.shortcuts))
      leg->vertices = std::move(*kept);
  }
  co_return outcome;
}

Job<std::shared_ptr<const Excursion>> SurfaceModel::find_search(Waypoint waypoint, Anchor anchor,
                                                                std::optional<Approach> approach) {
  const Frame& frame = graph_.surface().site().frame;
  const SearchDisc disc{frame.grid_point_of(waypoint.position).value() * frame.cell_m(),
                        waypoint.search_radius_m.value(), ground_.rover().sensor_range_m};
  const SearchRequest request{disc, anchor, approach};
  for (const auto& [known, search] : memory_.searches) {
    if (known.is_like(request)) co_return search;
  }
  Excursion search =
      co_await plan_search(graph_, request, [this](const LegRequest& leg) { return find_leg(leg, false); });
  if (memory_.searches.size() > 2 * max_targets_ordered) memory_.searches.clear();
  co_return memory_.searches.emplace_back(request, std::make_shared<Excursion>(std::move(search))).second;
}

// Checks the audit of the finished route, so that a fault in the search or the thinning cannot pass unnoticed.
void SurfaceModel::annotate(Route& route, std::span<const LegPath> /*legs*/) const {
  if (route.violations.empty()) return;
  throw Error(ErrorCode::internal, "The route failed its final check. {}", route.violations.front().message);
}

Job<Blockage> SurfaceModel::blockage_of(LegRequest request, const Impasse& impasse) {
  Grid<std::uint8_t> reachable(graph_.size());
  const bool is_pocket = impasse.cause == Impasse::Cause::pocket;
  if (is_pocket || impasse.cause == Impasse::Cause::ground)
    co_await mark_reach(graph_, graph_.size().cell_of(request.from.node), Direction::outward, reachable);
  for (const Cell cell : impasse.cells) {
    if (reachable.contains(cell)) reachable[cell] = is_pocket ? 0 : 1;
  }
  co_return co_await find_blockage(graph_.surface().site(), std::move(reachable), request.to.point,
                                   [this](Cell from, Cell to) { return barrier(from, to); });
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
  if (!is_clear) return found;
  const Motion run = ground_.run(centre_of(from), centre_of(to));
  if (ground_.check(run, 0) == Hazard::zone) return Hazard::zone;
  if (!ground_.allows(run)) return Hazard::margin;
  // The run is legal, so the rover could not turn onto it.
  const Hazard in_turning = ground_.check(Motion::full_turn(centre_of(from)), surface.rover().min_margin_m);
  return surface.rover().min_turn_radius_m > 0 || in_turning == Hazard::none ? Hazard::turn_radius : in_turning;
}

Job<std::string> SurfaceModel::cause_of(LegRequest request, const Impasse& impasse, const Blockage& blockage) {
  if (impasse.cause == Impasse::Cause::ground)
    co_return co_await explain_no_way(graph_, request.from.node, request.to.node, blockage.reachable);
  co_return explain_no_turns(ground_.rover(), request.approach.has_value(),
                             impasse.cause == Impasse::Cause::search_limit);
}

}  // namespace cairn
