#include "cairn/badlands/badlands.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/rover/planning/grid/leg_search.hpp"
#include "cairn/rover/traversability/traversability.hpp"
#include "cairn/rover/vehicle/sweep.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

constexpr GridSize size{130, 90};

Site badlands(Vec2 cell_m = {1, 1}) {
  return dem(
      size,
      [ground = Badlands(3)](Vec2 point) {
        return point.x > 60 && point.x < 63 && point.y > 80 ? NAN : ground.height_m(point);
      },
      cell_m);
}

/// Level but for rocks, so that nearly every leg has many equally cheap paths.
Site rocky_plain() {
  return dem(size, [random = Random(5)](Vec2 /*point*/) mutable { return random.uniform() < 0.01 ? 1.0 : 0.0; });
}

std::string outcome(Planner& planner, const std::vector<Waypoint>& waypoints, const PlanOptions& options) {
  std::string route;
  const std::string failure =
      failure_of([&] { route = to_text(route_json(planner.plan(waypoints, options).finish())); });
  return route + failure;
}

TEST_CASE("A route does not depend on what the planner was asked before, or on what was cancelled") {
  const Site site = GENERATE(0, 1) == 0 ? badlands() : rocky_plain();
  Random random(1);
  Planner dragged = planner_for(site);
  std::vector<Vec2> places{{10, 20}, {50, 45}, {85, 30}, {120, 25}};
  PlanOptions options;
  Rover rover;
  int routed = 0;
  for (int update = 0; update < trials(80); ++update) {
    Vec2& place = places[static_cast<std::size_t>(update / 10 % 4)];
    place = Box{{4, 126}, {4, 60}}.nearest_to(place + Vec2{random.uniform(-4, 4), random.uniform(-4, 4)});
    if (update % 25 == 24) options.zones = {{.rings = {{Vec2{random.uniform(20, 110), 35}}}, .radius_m = 4}};
    if (update % 33 == 32) rover.width_m = random.uniform(0.5, 1.2);
    if (update % 14 == 13) rover.position_error_m = random.below(3);
    if (update % 9 == 8) rover.slope_multiplier = random.uniform(0, 8);
    rover.min_turn_radius_m = update % 80 < 77 ? 0 : 1.5;
    options.finish = update % 80 < 40 ? options.finish : Finish::start;
    const std::vector<Waypoint> waypoints{{places[0]}, {places[1]}, {places[2]}, {places[3]}};
    dragged.set_rover(rover).finish();
    {
      Job<Route> cancelled = dragged.plan(waypoints, options);
      for (int steps = random.below(14); steps > 0; --steps) cancelled.step({});
    }
    if (update % 3 == 0) continue;
    Planner cold = planner_for(site, rover);
    const std::string expected = outcome(cold, waypoints, options);
    CAPTURE(update);
    REQUIRE(outcome(dragged, waypoints, options) == expected);
    routed += expected.ends_with("no failure") ? 1 : 0;
  }
  CHECK(routed > 25);
}

TEST_CASE("A tree from the goal gives the very path that one from the start does") {
  const Site site = rocky_plain();
  const Planner planner = planner_for(site);
  const MoveGraph& graph = planner.graph();
  Random random(2);
  LegSearch kept;
  const Node goal = graph.node_at({100, 40});
  int routed = 0;
  for (int trial = 0; trial < trials(40); ++trial) {
    const Node start = graph.node_at({random.below(size.cols), random.below(size.rows)});
    const std::optional<Path> forward = LegSearch().find(graph, start, goal, false).finish();
    const std::optional<Path> backward = kept.find(graph, start, goal, true).finish();
    REQUIRE(forward.value_or(Path{}).nodes == backward.value_or(Path{}).nodes);
    routed += forward ? 1 : 0;
  }
  CHECK(routed > 20);
}

TEST_CASE("The quick judgements of a straight drive agree with the slow ones") {
  Random random(3);
  const Site site = badlands(GENERATE(Vec2{1, 1}, Vec2{0.4, 0.7}));
  int drivable = 0;
  for (int trial = 0; trial < trials(6); ++trial) {
    const Surface surface = Surface::assess(site, {.width_m = random.uniform(0.2, 3)}).finish();
    const Traversability ground(surface);
    const SlopeCost slope_cost(surface.rover());
    for (int drive = 0; drive < 1000; ++drive) {
      const Vec2 from{random.uniform(-1, size.cols + 1), random.uniform(-1, size.rows + 1)};
      // Some run along a row or a column, or nearly so.
      const auto offset = [&] { return random.below(4) == 0 ? random.below(3) * 0.009 : random.uniform(-20, 20); };
      const Vec2 to = from + Vec2{offset(), offset()};
      const double cost = slope_cost.of_drive(site, from, to);
      REQUIRE(slope_cost.bounds_of_drive(site, from, to).contains(cost));
      const Sweep sweep(from, to, surface.rover().width_m, surface.cell_m());
      const bool is_known = sweep.all_cells([&](Cell cell) { return site.is_known(cell); });
      if (is_known) REQUIRE(slope_cost.bounds_of_drive(site, from, to, 4).contains(cost));
      const bool is_clear =
          sweep.all_cells([&](Cell cell) { return surface.hazard(cell, sweep.heading()) == Hazard::none; });
      REQUIRE(ground.allows(ground.run(from, to)) == is_clear);
      drivable += is_clear ? 1 : 0;
    }
  }
  CHECK(drivable > 500);
}

}  // namespace
}  // namespace cairn::test
