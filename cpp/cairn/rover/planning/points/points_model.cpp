#include "cairn/rover/planning/points/points_model.hpp"

#include "cairn/rover/planning/explain.hpp"

namespace cairn {
namespace {

struct GrainedModel {
  const PointsModel& model;
  const PointGraph& graph;

  [[nodiscard]] std::size_t node_count() const { return graph.node_count(); }
  [[nodiscard]] double grain() const { return graph.nodes().thinning.cell_m / 2; }
  [[nodiscard]] double least_cost(Node from, Node to) const { return graph.least_cost_with_climb(from, to); }
  [[gnu::always_inline]] void for_each_edge(Node from, auto visit) const { model.for_each_edge(from, visit); }
};

}  // namespace

Vec2 PointsModel::grid_point_of(Node node) const {
  const Point3& point = graph_.nodes().points[node];
  return ground_.surface().site().frame.lattice().to_grid({point[0], point[1]});
}

Berth PointsModel::berth_for(const Waypoint& waypoint, std::size_t index) const {
  const Surface& surface = ground_.surface();
  const Site& site = surface.site();
  const std::optional<Vec2> point = locate(site, waypoint.position, snap_limit_m(waypoint, surface.rover()));
  if (!point) throw explain_unreachable(ground_, waypoint, index).at_waypoint(index);
  const Node node = graph_.nearest_to(site.frame.lattice().to_crs(*point));
  const Vec2 nearest = grid_point_of(node);
  if (const auto zone = surface.zone_in_the_way(nearest, nearest)) {
    throw Error(ErrorCode::undrivable_waypoint, "The node nearest to {} is in no-go {}. Move one or the other.",
                waypoint_name(waypoint, index), surface.keepout().name_of(*zone))
        .at_waypoint(index);
  }
  return {.point = nearest, .snap_m = norm((nearest - *point) * surface.cell_m()), .node = node};
}

Job<> PointsModel::grow_to(PathSearch& search, Node goal) const {
  if (!graph_.is_grained()) {
    co_await search.grow_to(*this, goal);
  } else {
    const GrainedModel grained{*this, graph_};
    co_await search.grow_to(grained, goal);
  }
}

Job<std::optional<Path>> PointsModel::find(LegSearch& search, Node start, Node goal, bool /*is_goal_fixed*/) const {
  PathSearch& tree = search.scratch();
  tree.plant(node_count(), start);
  co_await grow_to(tree, goal);
  co_return tree.is_settled(goal) ? std::optional(tree.path_to(goal)) : std::nullopt;
}

Job<std::vector<Vec2>> PointsModel::corners(Berth /*from*/, Berth /*to*/, const Path& path,
                                            Shortcuts& /*shortcuts*/) const {
  std::vector<Vec2> points;
  points.reserve(path.nodes.size());
  for (const Node node : path.nodes) points.push_back(grid_point_of(node));
  co_return points;
}

int PointsModel::node_spacing_cells() const {
  const Site& site = ground_.surface().site();
  const double known_cells = site.known_share() * static_cast<double>(site.size().cell_count());
  return static_cast<int>(std::ceil(std::sqrt(known_cells / static_cast<double>(node_count()))));
}

Hazard PointsModel::barrier(Cell from, Cell to) const {
  const Surface& surface = ground_.surface();
  if (surface.zone_in_the_way(centre_of(from), centre_of(to))) return Hazard::zone;
  return surface.site().is_known(to) ? Hazard::slope : Hazard::unknown_ground;
}

}  // namespace cairn
