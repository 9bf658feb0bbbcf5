#include "cairn/rover/stress/stress_output.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

double hills_m(Vec2 point_m) { return 0.6 * std::sin(point_m.x / 5) * std::sin(point_m.y / 4); }

/// Level ground, 61 by 41 m, with a wall down the middle. The gap in it is centred on (30.5, 20.5).
Site walled(double gap_m) {
  return dem({61, 41},
             [=](Vec2 point_m) { return point_m.x == 30.5 && std::abs(point_m.y - 20.5) > gap_m / 2 ? NAN : 0.0; });
}

std::vector<Waypoint> across() { return {{Vec2{5.5, 8.5}}, {Vec2{55.5, 8.5}}}; }

Stress stressed(const Site& site, StressOptions options, std::vector<Waypoint> waypoints = across(),
                PlanOptions plan = {}) {
  Planner planner = planner_for(site);
  return stress_test(planner, std::move(waypoints), std::move(plan), options).finish();
}

TEST_CASE("Each trial ends as a plan does on a site that has its obstacles as water", "[stress]") {
  const Rover rover{.width_m = GENERATE(0.8, 2.4), .position_error_m = 0};
  const Site site = dem({61, 41}, hills_m);
  Planner planner = planner_for(site, rover);
  const StressOptions options{.trials = trials(12), .coverage = rover.width_m < 1 ? 0.49 : 0.19};
  const Stress stress = stress_test(planner, across(), {}, options).finish();

  int cut = 0;
  for (int number = 0; number < options.trials; ++number) {
    const Grid<std::uint8_t> mask = stress_field(planner.graph(), {{5, 8}, {55, 8}}, options, number).finish();
    Site flooded = dem({61, 41}, hills_m);
    flooded.cover = Grid<Cover>(mask.size());
    std::ranges::transform(mask.values(), flooded.cover.values().begin(),
                           [](int is_covered) { return is_covered != 0 ? Cover::water : Cover::open; });
    const MoveGraph graph = planner_for(flooded, rover).graph();
    const std::optional<Path> path = PathSearch().find(graph, graph.node_at({5, 8}), graph.node_at({55, 8})).finish();
    const StressTrial& trial = stress.trials.at(static_cast<std::size_t>(number));
    REQUIRE(trial.cuts.empty() == path.has_value());
    if (path) CHECK_THAT(path->costs.back(), WithinRel((1 + trial.extra_cost) * stress.plan.measures.cost, 1e-9));
    CHECK(Interval{options.coverage - 0.01, options.coverage}.contains(trial.coverage));
    cut += path ? 0 : 1;
  }
  CHECK(Interval{1, options.trials - 1.0}.contains(cut));
}

TEST_CASE("Obstacles are sized in metres, whatever the cells", "[stress]") {
  const Site site = dem({200, 100}, [](Vec2) { return 0.0; }, {0.25, 0.5});
  const Planner planner = planner_for(site);
  // The coverage has room for one whole shape, which is between a diamond of 8 m² and a square of 16.
  const StressOptions options{.coverage = 0.0065, .min_size_m = 4, .max_size_m = 4};
  int nearly_square = 0;
  for (int number = 0; number < 40; ++number) {
    const Grid<std::uint8_t> mask = stress_field(planner.graph(), {}, options, number).finish();
    Box box_m;
    for_each_cell("", mask.size(), [&](Cell cell) {
      if (mask[cell] != 0) box_m.include(as_vector(cell) * Vec2{0.25, 0.5});
    }).finish();
    const double area_m2 = 0.125 * static_cast<double>(std::ranges::count(mask.values(), 1));
    const Interval side_m{3, 4 * std::numbers::sqrt2};
    if (area_m2 > 14 && side_m.contains(box_m.size().x) && side_m.contains(box_m.size().y)) ++nearly_square;
  }
  CHECK(nearly_square > 15);
}

TEST_CASE("A gap in a wall stands out in the heat, and is where missions are cut", "[stress]") {
  const Stress narrow = stressed(walled(3), {.trials = 60, .coverage = 0.06});
  CHECK(narrow.heat[{30, 20}] == 1);
  CHECK(Interval{0.01, 0.95}.contains(narrow.heat[{18, 14}]));
  CHECK(narrow.heat[{5, 38}] == 0);
  for (const StressTrial& trial : narrow.trials) {
    for (const StressTrial::Cut& cut : trial.cuts) CHECK(norm(std::get<Vec2>(cut.position) - Vec2{30.5, 20.5}) < 8);
  }
  const Json json = stress_json(narrow);
  CHECK(Interval{0.5, 0.97}.contains(json["reachable_share"]));
  CHECK(json["legs"][0]["reachable_share"] == json["reachable_share"]);
  CHECK(json["detour"]["p90"] > json["detour"]["median"]);
  CHECK(stress_json(stressed(walled(30), {.trials = 60, .coverage = 0.06}))["reachable_share"] == 1);
}

TEST_CASE("A trial depends only on the seed and its number", "[stress]") {
  const Site site = walled(9);
  const auto outcomes = [&](StressOptions options) { return stress_json(stressed(site, options))["outcomes"]; };
  CHECK(outcomes({.trials = 3})[2] == outcomes({.trials = 5})[2]);
  CHECK(outcomes({.trials = 3}) != outcomes({.trials = 3, .seed = 2}));
}

TEST_CASE("With no obstacles every trial is the plan, in its order and from the rover's position", "[stress]") {
  const Stress stress =
      stressed(walled(9), {.trials = 2, .coverage = 0}, {{Vec2{5.5, 8.5}}, {Vec2{55.5, 8.5}}, {Vec2{20.5, 30.5}}},
               {.order = Order::best, .finish = Finish::start, .from = Vec2{5.5, 35.5}});
  const Json json = stress_json(stress);
  CHECK(std::tuple(json["reachable_share"], json["detour"]["max"], json["legs"][0]["to"]) == std::tuple(1, 0, 2));
  for (const Cell stop : {Cell{5, 35}, Cell{20, 30}, Cell{55, 8}, Cell{5, 8}}) CHECK(stress.heat[stop] == 1);
}

TEST_CASE("Bad options are named, and a mission with no route fails as a plan does", "[stress]") {
  CHECK_FAILS(stress_options_from_json({{"min_size_m", 5}}), "min_size_m is 5, which is above max_size_m");
  CHECK_FAILS(stress_options_from_json({{"coverage", 5}}), "coverage is 5");
  CHECK_FAILS(stress_options_from_json({{"trials", 2.5}}), "trials is 2.5");
  CHECK_FAILS(stress_options_from_json({{"trails", 2}}), "trails. is not an option");
  CHECK_FAILS(stressed(walled(-1), {}), "no_route");
  CHECK_THAT(joined(stressed(walled(9), {.trials = 5, .min_size_m = 40, .max_size_m = 50}).warnings),
             ContainsSubstring("large for this site"));
}

}  // namespace
}  // namespace cairn::test
