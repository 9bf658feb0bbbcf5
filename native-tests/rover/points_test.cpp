#include <algorithm>
#include <map>

#include "cairn/base/json.hpp"
#include "cairn/files/npy.hpp"
#include "cairn/rover/planning/points/artifacts.hpp"
#include "cairn/terrain/nodes.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

const PlanOptions by_points{.model = Model::points};

Site rough_site() { return load(files_at(fixture("rough.laz")), {.nodes = Thinning{}}); }

Json peer_values() { return Json::parse(read_file(fixture("../peers/point_graph.json"))); }

std::vector<Waypoint> ends_of(const Json& leg) {
  return {{Vec2{leg["from"][0], leg["from"][1]}}, {Vec2{leg["to"][0], leg["to"][1]}}};
}

void check_costs(const Site& site, const Json& legs, const PlanOptions& options) {
  Planner planner = planner_for(site);
  REQUIRE(legs.size() > 5);
  for (const Json& leg : legs) {
    if (leg["cost"].is_null()) {
      CHECK_FAILS(planner.plan(ends_of(leg), options).finish(), "no_route.*max_slope_deg");
    } else {
      CHECK_THAT(planner.plan(ends_of(leg), options).finish().measures.cost,
                 WithinRel(leg["cost"].get<double>(), 1e-9));
    }
  }
}

TEST_CASE("A survey whose nodes cannot fit in WebAssembly is refused, and one that fits is not") {
  // The benchmark's two surveys were measured at 1.1 and 11.6 GB.
  CHECK_NOTHROW(check_nodes_fit({}, 18e6, 1500.0 * 1500, 1.2e9));
  CHECK_FAILS(check_nodes_fit({}, 18e6, 1500.0 * 1500, 1e9), "too_large.*1.1 GB");
  CHECK_FAILS(check_nodes_fit({}, 180e6, 4743.0 * 4743, 4e9), "too_large.*10.6 GB.*raise cell_m");
  CHECK_NOTHROW(check_nodes_fit({.cell_m = 3, .points_per_cell = 5}, 180e6, 4743.0 * 4743, 4e9));
  // A drone's many points make few nodes.
  CHECK_NOTHROW(check_nodes_fit({}, 500e6, 1000.0 * 1000, 4e9));
}

TEST_CASE("Thinning keeps five spread points a cell, whatever their order") {
  std::vector<LasPoint> points = scan({40, 20}, 60, [](Vec2 point) { return 0.1 * point.x; });
  std::erase_if(points, [](const LasPoint& point) { return point.xy.x > 20 && std::fmod(point.xy.y * 1e4, 1) > 0.06; });
  const Site site = load_points(points, {.nodes = Thinning{}});
  std::ranges::reverse(points);
  const Site reversed = load({{"a.laz", las_bytes({points.begin(), points.begin() + 9000})},
                              {"b.laz", las_bytes({points.begin() + 9000, points.end()})}},
                             {.nodes = Thinning{}}, 2);
  CHECK(site.nodes.value().points == reversed.nodes.value().points);
  CHECK(site.cloud == reversed.cloud);

  std::map<Cell, std::size_t> scanned;
  for (const CloudPoint& point : site.cloud) ++scanned[cell_at({point.x, point.y})];
  std::map<Cell, std::vector<Vec2>> kept;
  for (const auto& [x, y, z] : site.nodes.value().points) kept[cell_at({x, y})].push_back({x, y});
  double mean_gap_m = 0;
  for (const auto& [cell, count] : scanned) {
    const std::vector<Vec2>& nodes = kept[cell];
    CHECK(nodes.size() == std::min<std::size_t>(count, 5));
    double gap_m = HUGE_VAL;
    for (std::size_t pair = 0; pair < 25 && cell.col < 20; ++pair) {
      if (pair / 5 < pair % 5) gap_m = std::min(gap_m, norm(nodes.at(pair / 5) - nodes.at(pair % 5)));
    }
    if (cell.col < 20) mean_gap_m += gap_m / 400;
  }
  // Of five points at random, the nearest two are 0.17 m apart on average.
  CHECK(mean_gap_m > 0.3);
}

TEST_CASE("The graph and its costs are SciPy's") {
  const Site site = rough_site();
  const Json peer = peer_values();
  Planner planner = planner_for(site);
  const PointGraph graph = planner.point_graph().finish();
  std::size_t edges = 0;
  double weights = 0;
  for (Node node = 0; node < graph.node_count(); ++node) {
    graph.for_each_edge(node, [&](Node, double weight) {
      ++edges;
      weights += weight;
    });
  }
  CHECK(graph.node_count() == peer["nodes"]);
  CHECK(edges == peer["edges"]);
  CHECK_THAT(weights, WithinRel(peer["total_weight"].get<double>(), 1e-10));
  check_costs(site, peer["legs"], by_points);
}

TEST_CASE("A graph that NumPy wrote is planned on as it stands") {
  check_costs(load(files_at(fixture("graph"))), peer_values()["stored_legs"], {});
  Files files = files_at(fixture("graph"));
  std::erase_if(files, [](const auto& file) { return file.first.ends_with("edges.npy"); });
  CHECK_FAILS(load(files), "edges.npy is missing");
}

TEST_CASE("Artifacts give back the same routes") {
  const Site site = rough_site();
  const Json peer = peer_values();
  Planner planner = planner_for(site);
  std::vector<Waypoint> waypoints = ends_of(peer["legs"][0]);
  waypoints.push_back(waypoints.back());
  const Route route = planner.plan(waypoints, by_points).finish();
  MemoryFolder folder;
  write_graph_artifacts(planner.point_graph().finish(), site, "rough.laz", folder);
  write_path_artifacts(planner.point_graph().finish(), route, folder);
  check_costs(load(folder.files), peer["legs"], {});

  CHECK(Json::parse(folder.files["meta.json"])["epsg"] == 6341);
  MemorySource source(folder.files["path.npy"]);
  const NpyTable paths(source);
  const std::vector<double> second = paths.read_rows(1, 1);
  CHECK(paths.cols() == route.points.size());
  CHECK(second.front() == Json::parse(folder.files["nearest_nodes.json"])["targets"][1]["node"]);
  CHECK(second.back() == -1);
}

TEST_CASE("A large z_scale is warned of, and never finds a cheaper route") {
  const Site site = rough_site();
  const std::vector<Waypoint> waypoints = ends_of(peer_values()["legs"][0]);
  const auto plan_with = [&](double z_scale) {
    return planner_for(site, {.z_scale = z_scale}).plan(waypoints, by_points).finish();
  };
  CHECK_THAT(plan_with(0).measures.cost, WithinRel(plan_with(1).measures.cost, 1e-12));
  CHECK(plan_with(200).measures.cost > plan_with(1).measures.cost);
  CHECK_THAT(joined(plan_with(200).warnings), ContainsSubstring("may not be optimal"));
  const PlanOptions in_best_order{.order = Order::best, .model = Model::points};
  CHECK(planner_for(site, {.z_scale = 2}).plan(waypoints, in_best_order).finish().order_method ==
        OrderMethod::heuristic);
}

TEST_CASE("The points model contours across a face that would roll the rover, and its report says so") {
  const Site site = load_points(scan({40, 20}, 6, [](Vec2 point) { return 0.7 * point.y; }), {.nodes = Thinning{}});
  const Route route = planner_for(site).plan({{Vec2{3, 10}}, {Vec2{37, 10}}}, by_points).finish();
  CHECK_THAT(route.measures.max_side_tilt_deg, WithinAbs(35, 0.5));
  CHECK(route.violations.at(0).hazard == Hazard::side_tilt);
}

TEST_CASE("PathGen's settings are read by their own names") {
  CHECK(read_rover("CELL_SIZE: 2\nK_NEIGHBORS: 8\nMAX_SLOPE_DEG: 30\nSLOPE_MULTIPLIER: 4\nZ_SCALE: 0.5") ==
        Rover{.slope_multiplier = 4, .cell_m = 2, .k_neighbors = 8, .max_slope_deg = 30, .z_scale = 0.5});
  CHECK_FAILS(read_rover("k_neighbors: 2.5"), "k_neighbors is 2.5; it must be a whole number");
  const Site site = rough_site();
  CHECK_FAILS(planner_for(site, {.cell_m = 2}).point_graph().finish(), "no nodes for the points model at cell_m 2");
}

}  // namespace
}  // namespace cairn::test
