#include "cairn/badlands/badlands.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/traversability/traversability.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

/// Level, with a wall of unknown ground at x = 50 that has gaps over these ranges of y.
Site walled(const std::vector<Interval>& gaps) {
  return dem({100, 100}, [&](Vec2 point) {
    const bool is_gap = std::ranges::any_of(gaps, [&](Interval gap) { return gap.contains(point.y); });
    return cell_at(point).col == 50 && !is_gap ? NAN : 0;
  });
}

const std::vector<Position> across{Vec2{10.5, 21.5}, Vec2{90.5, 21.5}};

double crossing_y(const Route& route) {
  const auto after = std::ranges::find_if(
      route.points, [](const RoutePoint& point) { return std::get<Vec2>(point.position).x > 50.5; });
  const auto from = std::get<Vec2>(std::prev(after)->position);
  const auto to = std::get<Vec2>(after->position);
  return lerp(from, to, (50.5 - from.x) / (to.x - from.x)).y;
}

Site rough_site(Vec2 cell_m) {
  return dem(
      {70, 60},
      [ground = Badlands(3), random = Random(2)](Vec2 point) mutable {
        return random.uniform() < 0.003 ? NAN : ground.height_m(point * 2) / 2;
      },
      cell_m);
}

TEST_CASE("A route takes a fair detour to keep its margin") {
  const Site site = walled({{20, 23}, {40, 46}});
  const Route route = plan(site, across);
  CHECK(Interval{41.9, 44.1}.contains(crossing_y(route)));
  CHECK(route.measures.margin_m >= 1.5);
  CHECK(route.narrow.empty());
  CHECK(route.warnings.empty());
  CHECK(plan(site, across, {.position_error_m = 0}).points.size() == 2);
}

TEST_CASE("Where a route cannot keep its margin it keeps to the middle, and says so") {
  const Route route = plan(walled({{30, 33}}), across);
  CHECK_THAT(crossing_y(route), WithinAbs(31.5, 0.05));
  CHECK_THAT(route.measures.margin_m, WithinAbs(1.5 - 0.4, 0.051));
  REQUIRE(route.narrow.size() == 1);
  const Narrow& narrow = route.narrow.front();
  CHECK(narrow.margin_m == route.measures.margin_m);
  CHECK(narrow.margin_m == std::ranges::min(route.profile.margin_m));
  CHECK(narrow.hazard == Hazard::unknown_ground);
  CHECK(narrow.along_m.contains(route.measures.length_m / 2));
  CHECK(narrow.along_m.size() < 7);
  CHECK_THAT(joined(route.warnings),
             ContainsSubstring("narrow in one place") && ContainsSubstring("from unknown ground"));
}

TEST_CASE("A margin that is wanted never loses a route, and one that is needed does") {
  const Site site = walled({{30, 33}});
  CHECK(plan(site, across, {.position_error_m = 20}).measures.margin_m > 0);
  CHECK(plan(site, across, {.min_margin_m = 1.1}).measures.margin_m == 1.1);
  CHECK_FAILS(plan(site, across, {.min_margin_m = 1.2}), "no_route.*less margin than min_margin_m \\(1.2 m\\)");
}

TEST_CASE("A check measures the margin of anyone's route") {
  const Site site = dem({60, 60}, [](Vec2) { return 0; });
  const auto check_at = [&](double y, const Rover& rover) {
    Planner planner = planner_for(site, rover);
    planner.set_zones({{"Pit", {{Vec2{30, 30}}}, 2}}).finish();
    return check_route(planner.graph(), {{Vec2{10, y}}, {Vec2{50, y}}}).finish();
  };
  const Route near = check_at(33, {});
  CHECK(near.measures.margin_m == 0.6);
  CHECK(near.violations.empty());
  // Within 3.9 m of the centre, which is a chord of 5 m.
  CHECK(near.narrow.at(0).along_m == Interval{17, 23});
  CHECK(check_at(35, {}).measures.margin_m == 2.6);
  CHECK(check_at(45, {}).measures.margin_m == 5);
  CHECK(check_at(33, {.position_error_m = 0}).narrow.empty());
  CHECK_THAT(check_at(33, {.min_margin_m = 1}).violations.at(0).message,
             ContainsSubstring("a margin of 0.60 m, under min_margin_m (1 m)"));
}

TEST_CASE("A margin is how far a motion can be shifted and stay legal") {
  Random random(4);
  const Site site = rough_site(GENERATE(Vec2{1, 1}, Vec2{0.5, 0.8}));
  Planner planner = planner_for(site, {.length_m = 1.8, .max_side_tilt_deg = 18});
  planner.set_zones({{"", {{Vec2{20, 20}}}, 2}, {.rings = {{Vec2{10, 35}, Vec2{25, 40}}}, .is_fence = true}}).finish();
  const Traversability ground(planner.graph().surface());
  const auto any_heading = [&] { return heading_along({random.uniform(-1, 1), random.uniform(-1, 1)}); };
  int limited = 0;
  for (int trial = 0; trial < trials(300); ++trial) {
    const Vec2 at{random.uniform(5, 65), random.uniform(5, 55)};
    const Motion motion =
        trial % 2 == 0 ? ground.run(at, at + any_heading() * 4) : Motion::turn(at, any_heading(), any_heading());
    const double margin_m = ground.margin(motion, 3).width_m;
    CAPTURE(trial, margin_m);
    REQUIRE(ground.allows(motion) == (margin_m >= 0));
    if (margin_m < 0.02 || margin_m == 3) continue;
    ++limited;
    const auto legal_shifts = [&](double shift_m) {
      int legal = 0;
      for (int step = 0; step < 180; ++step) {
        const Vec2 shift =
            Vec2{std::cos(to_radians(2 * step)), std::sin(to_radians(2 * step))} * shift_m / site.frame.cell_m();
        Motion shifted = motion;
        shifted.start.point = motion.start.point + shift;
        shifted.end.point = motion.end.point + shift;
        legal += ground.allows(shifted) ? 1 : 0;
      }
      return legal;
    };
    REQUIRE(legal_shifts(margin_m - 0.01) == 180);
    REQUIRE(legal_shifts(margin_m + 0.05) < 180);
  }
  CHECK(limited > 40);
}

TEST_CASE("The graph's moves and grades are the legality check's, whatever was edited before") {
  Random random(5);
  const Site site = rough_site(GENERATE(Vec2{1, 1}, Vec2{0.3, 0.45}));
  const Vec2 size_m = site.size().box().size() * site.frame.cell_m();
  Planner planner = planner_for(site);
  std::vector<Zone> zones;
  int graded = 0;
  for (int edit = 0; edit < trials(6); ++edit) {
    const Vec2 centre = size_m * Vec2{random.uniform(), random.uniform()};
    if (zones.size() > 2) zones.erase(zones.begin() + random.below(3));
    zones.push_back({.rings = {{centre, centre + Vec2{4, 1}, centre + Vec2{0, 3}}}});
    if (edit == 3) zones.back() = {.rings = {{size_m / 2}}, .radius_m = size_m.x / 2, .is_keep_in = true};
    if (edit % 2 == 1)
      planner.set_rover({.position_error_m = random.uniform(0, 3), .min_margin_m = random.uniform(0, 0.5)}).finish();
    planner.set_zones(zones).finish();
    const MoveGraph& graph = planner.graph();
    const Traversability ground(graph.surface());
    for (int trial = 0; trial < 3000; ++trial) {
      const Cell cell{random.below(site.size().cols), random.below(site.size().rows)};
      const auto move = static_cast<std::size_t>(random.below(16));
      const Motion run = ground.run(centre_of(cell), centre_of(cell + moves[move]));
      REQUIRE(graph.allows(cell, move) == ground.allows(run));
      if (!ground.allows(run)) continue;
      const std::size_t grade = graph.margin_grade(graph.node_at(cell), move);
      REQUIRE(grade == graph.margin_cost().grade_of(ground.margin(run, 5).width_m + 1e-6));
      graded += grade > 0 ? 1 : 0;
    }
  }
  CHECK(graded > 500);
}

TEST_CASE("Thinning never makes a route much narrower than its path") {
  const Site site = rough_site({1, 1});
  Planner planner = planner_for(site);
  const MoveGraph& graph = planner.graph();
  const Traversability ground(graph.surface());
  Random random(6);
  int compared = 0;
  for (int trial = 0; trial < trials(60); ++trial) {
    const auto any_cell = [&] { return Cell{5 + random.below(60), 5 + random.below(50)}; };
    const auto point_of = [&](Node node) { return centre_of(graph.size().cell_of(node)); };
    const Cell start = any_cell();
    const Cell goal = any_cell();
    if (!site.is_known(start) || !site.is_known(goal)) continue;
    const Path path = PathSearch().find(graph, graph.node_at(start), graph.node_at(goal)).finish().value_or(Path{});
    if (path.nodes.size() < 2) continue;
    double path_margin_m = 1.5;
    for (std::size_t step = 1; step < path.nodes.size(); ++step) {
      path_margin_m =
          ground.margin(ground.run(point_of(path.nodes[step - 1]), point_of(path.nodes[step])), path_margin_m).width_m;
    }
    if (path_margin_m < 0.5) continue;
    const Route route = planner.plan({{point_of(path.nodes.front())}, {point_of(path.nodes.back())}}).finish();
    if (std::abs(route.measures.cost - path.costs.back()) > 1e-6) continue;
    ++compared;
    REQUIRE(route.measures.margin_m >= (path_margin_m == 1.5 ? 1.5 : path_margin_m - 0.3));
  }
  CHECK(compared > 10);
}

TEST_CASE("Zones that were set hold for a plan, beside its own") {
  const Site site = dem({60, 60}, [](Vec2) { return 0; });
  Planner planner = planner_for(site);
  const Zone standing{"Standing", {{Vec2{20, 30}}}, 3};
  const Zone own{"Own", {{Vec2{40, 30}}}, 3};
  const std::vector<Waypoint> mission{{Vec2{5, 30}}, {Vec2{55, 30}}};
  planner.set_zones({standing}).finish();
  CHECK(planner.plan(mission, {.zones = {own}}).finish().zones == std::vector{own, standing});
  const Route route = planner.plan(mission).finish();
  CHECK(route.zones == std::vector{standing});
  CHECK(route.points.size() > 2);
  planner.set_zones({}).finish();
  CHECK(planner.plan(mission).finish().points.size() == 2);
}

TEST_CASE("A route stays inside a keep-in zone") {
  const Site site = dem({60, 60}, [](Vec2) { return 0; });
  Planner planner = planner_for(site);
  const Zone bend{.name = "Field",
                  .rings = {{Vec2{5, 5}, Vec2{55, 5}, Vec2{55, 55}, Vec2{45, 55}, Vec2{45, 15}, Vec2{5, 15}}},
                  .is_keep_in = true};
  const Route route = planner.plan({{Vec2{10, 10}}, {Vec2{50, 50}}}, {.zones = {bend}}).finish();
  CHECK(route.measures.length_m > 72);
  CHECK(route.measures.margin_m >= 1.5);
  CHECK(check_route(planner.graph(), {{Vec2{10, 30}}, {Vec2{30, 50}}}).finish().violations.at(0).zone == 0);
  CHECK_FAILS(planner.plan({{Vec2{10, 10}}, {Vec2{20, 40}}}, {.zones = {bend}}).finish(),
              R"(undrivable_waypoint.*outside keep-in zone 1 \("Field"\))");
}

}  // namespace
}  // namespace cairn::test
