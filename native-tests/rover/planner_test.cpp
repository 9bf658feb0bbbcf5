#include "cairn/badlands/badlands.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/terrain/example.hpp"
#include "rover/reference.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

constexpr int side = 36;

/// Random waves and rocks inside a wall.
Site random_site(Random& random) {
  std::array<Vec2, 4> waves;
  for (Vec2& wave : waves) wave = {random.uniform(-0.45, 0.45), random.uniform(-0.45, 0.45)};
  return dem({side, side}, [&](Vec2 point) {
    if (!Box{{2, side - 2}, {2, side - 2}}.contains(point)) return random.uniform(50, 500);
    double height_m = random.uniform(0, 0.04) + (random.uniform() < 0.01 ? 0.5 : 0);
    for (const Vec2 wave : waves) height_m += 0.75 * std::sin(dot(wave, point));
    return height_m;
  });
}

Rover random_rover(Random& random) {
  return {.width_m = random.uniform(0.3, 1.9),
          .max_climb_deg = random.uniform(18, 36),
          .max_descent_deg = random.uniform(18, 36),
          .max_side_tilt_deg = random.uniform(15, 28),
          .slope_multiplier = random.uniform(0, 8),
          .downhill_multiplier = random.uniform(0, 3),
          .max_snap_m = 0,
          .position_error_m = 0};
}

void check_segments(const Reference& reference, const Route& route) {
  for (std::size_t point = 1; point < route.points.size(); ++point) {
    REQUIRE(reference.can_drive(std::get<Vec2>(route.points[point - 1].position),
                                std::get<Vec2>(route.points[point].position)));
  }
}

TEST_CASE("Costs equal an independent Dijkstra's, and every segment passes an independent check") {
  Random random(1);
  int routed = 0;
  int refused = 0;
  int as_cheap = 0;
  for (int trial = 0; trial < trials(12); ++trial) {
    const Site site = random_site(random);
    const Rover rover = random_rover(random);
    const Reference reference(site.height_m, rover);
    Planner planner = planner_for(site, rover);
    const auto any_cell = [&] { return Cell{5 + random.below(side - 10), 5 + random.below(side - 10)}; };
    const Cell start = any_cell();
    const Grid<double> expected = reference.costs_from(start);
    for (int query = 0; query < 25; ++query) {
      const Cell goal = any_cell();
      if (goal == start) continue;
      CAPTURE(trial, query);
      const MoveGraph& graph = planner.graph();
      const std::optional<Path> path = PathSearch().find(graph, graph.node_at(start), graph.node_at(goal)).finish();
      REQUIRE(path.has_value() == std::isfinite(expected[goal]));
      ++(path ? routed : refused);
      if (!path) continue;
      REQUIRE_THAT(path->costs.back(), WithinRel(expected[goal], 1e-12));
      // Turns can only make a route dearer, or rule it out.
      const std::string failure = failure_of([&] {
        const Route route = planner.plan({{centre_of(start)}, {centre_of(goal)}}).finish();
        REQUIRE(route.measures.cost >= expected[goal] * (1 - 1e-12));
        as_cheap += route.measures.cost <= expected[goal] * (1 + 1e-12) ? 1 : 0;
        check_segments(reference, route);
      });
      REQUIRE_THAT(failure, Matches("no failure|no_route.*needs a turn.*"));
    }
  }
  CHECK(routed > 60);
  CHECK(as_cheap > routed / 2);
  CHECK(refused > 20);
}

TEST_CASE("Thinning keeps few points and adds at most 2% to the cost") {
  const Badlands badlands(3);
  const Site site = dem({300, 120}, [&](Vec2 point) { return badlands.height_m(point); });
  Planner planner = planner_for(site, {.position_error_m = 0});
  const Route route = planner.plan({{Vec2{10.3, 20.7}}, {Vec2{290.1, 30.2}}}).finish();
  double driven_cost = 0;
  for (std::size_t point = 1; point < route.points.size(); ++point) {
    driven_cost += planner.graph().slope_cost().of_drive(site, std::get<Vec2>(route.points[point - 1].position),
                                                         std::get<Vec2>(route.points[point].position));
  }
  CHECK(driven_cost <= 1.02 * route.measures.cost);
  CHECK(route.measures.length_m / static_cast<double>(route.points.size()) > 15);
}

TEST_CASE("On level ground a route is one straight line between the waypoints themselves") {
  const Site site = dem({100, 60}, [](Vec2) { return 7; });
  const Route route = plan(site, {Vec2{3.2, 4.9}, Vec2{83.2, 27.7}}, {.speed_m_s = 2});
  REQUIRE(route.points.size() == 2);
  CHECK(route.points[1].position == Position(Vec2{83.2, 27.7}));
  CHECK_THAT(route.measures.length_m, WithinRel(norm({80, 22.8}), 1e-9));
  CHECK_THAT(route.measures.time_s, WithinRel(route.measures.length_m / 2, 1e-12));
  CHECK(route.profile.distance_m.back() == route.points[1].distance_m);
  CHECK(route.warnings.empty());
}

TEST_CASE("A waypoint given twice makes a leg of no length") {
  const Route route = plan(dem({20, 20}, [](Vec2) { return 0; }), {Vec2{3.2, 4}, Vec2{3.2, 4}, Vec2{13.2, 4}});
  CHECK(route.legs[0].measures.length_m == 0);
  CHECK_THAT(route.legs[1].measures.length_m, WithinAbs(10, 1e-9));
}

TEST_CASE("A waypoint on a rock snaps to the nearest drivable ground, and says so") {
  const Site site = dem({30, 30}, [](Vec2 point) { return cell_at(point) == Cell{20, 15} ? 0.4 : 0; });
  const Route route = plan(site, {Vec2{3.5, 15.5}, Vec2{20.5, 15.5}});
  CHECK_THAT(route.stops[1].snap_m, WithinAbs(std::sqrt(2), 1e-9));
  CHECK_THAT(joined(route.warnings), ContainsSubstring("waypoint 2 at a point 1.4 m away"));
  // Up 0.4 m and straight down again: |0.4 - (0 - 0.4) / 2|.
  CHECK_FAILS(plan(site, {Vec2{3.5, 15.5}, Vec2{20.5, 15.5}}, {.max_snap_m = 1}),
              "undrivable_waypoint.*step of 0.60 m, past max_step_m");
}

TEST_CASE("A search abandoned halfway leaves the planner sound") {
  const Site site = dem({300, 300}, [](Vec2 point) { return std::sin(point.x / 9) + std::sin(point.y / 7); });
  const std::vector<Waypoint> mission{{Vec2{5, 5}}, {Vec2{290, 280}}};
  Planner planner = planner_for(site);
  {
    Job<Route> abandoned = planner.plan({{Vec2{290, 5}}, {Vec2{5, 290}}});
    while (abandoned.progress().stage != "Finding the route") REQUIRE_FALSE(abandoned.step({}));
    CHECK(abandoned.progress().fraction < 1);
  }
  CHECK(planner.plan(mission).finish().measures.cost == planner_for(site).plan(mission).finish().measures.cost);
}

TEST_CASE("The built-in mission can be driven, without a warning") {
  MemorySink survey;
  write_example_survey(survey);
  const Site site = load({{"example.laz", survey.bytes}});
  const Route route =
      planner_for(site).plan(read_waypoints(example_waypoints(), FrameKind::geographic).waypoints).finish();
  CHECK(site.facts.warnings.empty());
  CHECK(joined(route.warnings).empty());
  CHECK(route.measures.climb_m > 10);
}

}  // namespace
}  // namespace cairn::test
