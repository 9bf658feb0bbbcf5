#include "cairn/rover/planning/points/points_model.hpp"

#include "cairn/rover/planning/explain.hpp"
#include "cairn/search/voronoi.hpp"

namespace cairn {
namespace {

struct BucketedModel {
  const PointsModel& model;
  const PointGraph& graph;

  [[nodiscard]] std::size_t node_count() const { return graph.node_count(); }
  [[nodiscard]] double bucket_width() const { return graph.nodes().thinning.cell_m / 2; }
  [[nodiscard]] double least_cost(Node from, Node to) const { return graph.least_cost_with_climb(from, to); }
  [[gnu::always_inline]] void for_each_edge(Node from, auto visit) const { model.for_each_edge(from, visit); }
};

}  // namespace

Vec2 PointsModel::grid_point_of(Node node) const {
  const Point3& point = graph_.nodes().points[node];
  return ground_.surface().site().frame.lattice().to_grid({point[0], point[1]});
}

Anchor PointsModel::anchor_for(const Waypoint& waypoint, std::size_t index, bool /*is_passed_through*/) const {
  const Surface& surface = ground_.surface();
  const Site& site = surface.site();
  const std::optional<Vec2> point = locate(site, waypoint.position, snap_limit_m(waypoint, surface.rover()));
  if (!point) throw explain_unreachable(ground_, waypoint, index).at_waypoint(index);
  const Node node = graph_.nearest_to(site.frame.lattice().to_crs(*point));
  const Vec2 nearest = grid_point_of(node);
  if (const auto zone = surface.zone_in_the_way(nearest, nearest)) {
    throw Error(ErrorCode::undrivable_waypoint, "The node nearest to {} is in {}. Move one or the other.",
                waypoint_name(waypoint, index), surface.keepout().area_of(*zone))
        .at_waypoint(index);
  }
  return {.point = nearest, .snap_m = norm((nearest - *point) * surface.cell_m()), .node = node};
}

// A node is hardly ever just where the waypoint is.
std::optional<std::string_view> PointsModel::snap_target(const Waypoint& waypoint, const Anchor& anchor) const {
  if (anchor.snap_m <= snap_limit_m(waypoint, ground_.surface().rover())) return std::nullopt;
  return "node";
}

PathSearch& PointsModel::begin_tree(Node start) {
  search_.scratch().begin_tree(node_count(), start);
  return search_.scratch();
}

Job<> PointsModel::grow_to(PathSearch& search, Node goal) const {
  if (!graph_.is_bucketed()) {
    co_await search.grow_to(*this, goal);
  } else {
    const BucketedModel bucketed{*this, graph_};
    co_await search.grow_to(bucketed, goal);
  }
}

Job<Grid<double>> PointsModel::estimate_costs(std::vector<Node> nodes) const {
  if (!graph_.is_bucketed()) co_return co_await VoronoiSearch::estimate_costs(*this, std::move(nodes));
  const BucketedModel bucketed{*this, graph_};
  co_return co_await VoronoiSearch::estimate_costs(bucketed, std::move(nodes));
}

Job<LegOutcome> PointsModel::find_leg(LegRequest request, bool /*is_goal_fixed*/) {
  PathSearch& tree = begin_tree(request.from.node);
  co_await grow_to(tree, request.to.node);
  if (!tree.is_settled(request.to.node)) co_return Impasse{};
  LegPath leg{.cost = tree.cost_to(request.to.node), .nodes = tree.path_to(request.to.node).nodes};
  for (const Node node : leg.nodes) leg.vertices.push_back({grid_point_of(node)});
  co_return leg;
}

void PointsModel::annotate(Route& route, std::span<const LegPath> legs) const {
  std::ranges::transform(legs, std::back_inserter(route.node_paths), &LegPath::nodes);
  const Rover& rover = ground_.surface().rover();
  if (rover.z_scale > 1) {
    route.warnings.push_back(fmt::format(
        "z_scale is {:g}. Above 1 the search can overestimate, so the route may not be optimal.", rover.z_scale));
  }
  const auto weighting = [](const Rover& each) {
    return std::tuple(each.thinning(), each.k_neighbors, each.max_slope_deg, each.slope_multiplier,
                      each.downhill_multiplier);
  };
  if (has_stored_edges(ground_.surface().site()) && weighting(rover) != weighting({})) {
    route.warnings.emplace_back(
        "The graph keeps the edges and weights that it was built with, whatever the rover's settings.");
  }
  if (!route.violations.empty()) {
    route.warnings.push_back(fmt::format(
        "The points model limits only the slope along an edge. Places where this route breaks the rover's limits: {}.",
        route.violations.size()));
  }
}

Job<Blockage> PointsModel::blockage_of(LegRequest request, const Impasse& /*impasse*/) {
  constexpr Node nodes_per_pause = 65'536;
  const Surface& surface = ground_.surface();
  const Site& site = surface.site();
  // There may be this many cells between a node and the nearest that it is joined to.
  const double known_cells = site.known_share() * static_cast<double>(site.size().cell_count());
  const auto spacing = static_cast<int>(std::ceil(std::sqrt(known_cells / static_cast<double>(node_count()))));
  Grid<std::uint8_t> reachable(site.size());
  for (Node node = 0; node < node_count(); ++node) {
    if (search_.from_start().is_settled(node)) {
      site.size().for_each_near(cell_at(grid_point_of(node)), {spacing, spacing},
                                [&](Cell cell) { reachable[cell] = 1; });
    }
    if (node % nodes_per_pause == 0)
      co_yield Progress{"Finding what is in the way", node / static_cast<double>(node_count())};
  }
  co_return co_await find_blockage(site, std::move(reachable), request.to.point, [&](Cell from, Cell to) {
    if (surface.zone_in_the_way(centre_of(from), centre_of(to))) return Hazard::zone;
    return site.is_known(to) ? Hazard::slope : Hazard::unknown_ground;
  });
}

Job<std::string> PointsModel::cause_of(LegRequest /*request*/, const Impasse& /*impasse*/,
                                       const Blockage& /*blockage*/) {
  co_return "no chain of edges within max_slope_deg joins their nearest nodes. A node may be the top of a bush or a tree: "
      "move the waypoint a little, or drop that class (--ignore-classes).";
}

}  // namespace cairn
