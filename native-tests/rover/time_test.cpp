#include "cairn/base/random.hpp"
#include "cairn/rover/reach.hpp"
#include "cairn/rover/review.hpp"
#include "rover/field_run.hpp"

namespace cairn::test {
namespace {

Site rolling_site() {
  return dem({90, 90}, [](Vec2 point) { return 2 * std::sin(point.x / 9) * std::cos(point.y / 8) + 0.1 * point.y; });
}

std::vector<Waypoint> valued_targets(Random& random, std::size_t count) {
  std::vector<Waypoint> waypoints(count + 1);
  for (Waypoint& waypoint : waypoints) {
    waypoint.position = Vec2{random.uniform(12, 78), random.uniform(12, 78)};
    waypoint.value = std::floor(random.uniform(1, 20));
  }
  return waypoints;
}

TEST_CASE("Speed goes by the slope") {
  const Site ramp = dem({80, 30}, [](Vec2 point) { return point.x * std::tan(to_radians(18)); });
  const Rover rover{.speed_m_s = 2, .climb_speed_factor = 0.2, .descent_speed_factor = 1.5};
  const Route route = route_on(ramp, {{Vec2{10.5, 15.5}}, {Vec2{70.5, 15.5}}}, {.finish = Finish::start}, rover);
  const double length_m = 60 / std::cos(to_radians(18));
  CHECK_THAT(route.legs[0].measures.time_s, WithinRel(length_m / (2 * 0.6), 1e-4));
  CHECK_THAT(route.legs[1].measures.time_s, WithinRel(length_m / (2 * 1.25), 1e-4));
  CHECK_THAT(route.profile.time_s.back(), WithinRel(route.measures.time_s, 1e-12));
}

TEST_CASE("Turns, stops and waits take time") {
  const std::vector<Waypoint> waypoints{
      {Vec2{10.5, 10.5}}, {.position = Vec2{40.5, 10.5}, .wait_s = 60}, {Vec2{40.5, 30.5}}};
  const Rover rover{.turn_rate_deg_s = 30, .stop_s = 2, .wait_s = 10};
  const Route route = route_on(flat_site(60, 40), waypoints, {.heading_deg = 0}, rover);
  // A quarter turn to set off, and half a turn to leave the target.
  CHECK_THAT(route.stops[1].arrival_s, WithinAbs(3 + 30, 1e-6));
  CHECK_THAT(route.stops[2].arrival_s, WithinAbs(33 + 2 + 60 + 6 + 20, 1e-6));
  CHECK_THAT(route.measures.time_s, WithinAbs(121 + 2 + 10, 1e-6));
  CHECK(route.points[route.stops[1].point].must_stop);
  CHECK_THAT(route_on(flat_site(60, 40), {waypoints[0], waypoints[2]}).measures.time_s,
             WithinRel(norm({30, 20}), 1e-12));
}

TEST_CASE("A time budget gets the most value of any choice and order") {
  const Finish finish = GENERATE(Finish::anywhere, Finish::last, Finish::start);
  const Site site = rolling_site();
  Planner planner = planner_for(site, {.climb_speed_factor = 0.4, .turn_rate_deg_s = 45, .stop_s = 1, .wait_s = 5});
  Random random(5);
  for (int trial = 0; trial < trials(1); ++trial) {
    std::vector<Waypoint> waypoints = valued_targets(random, 4);
    waypoints[2].search_radius_m = 6;
    const double budget_s = random.uniform(150, 240);
    std::pair<double, double> best{0, 0};
    std::vector<std::size_t> order{1, 2, 3, 4};
    do {
      std::vector<Waypoint> listed{waypoints[0]};
      double value = 0;
      for (const std::size_t index : order) {
        value += listed.emplace_back(waypoints[index]).value.value();
        if (finish == Finish::last && index != 4) continue;
        const double time_s = planner.plan(listed, {.finish = finish}).finish().measures.time_s;
        if (time_s <= budget_s) best = std::max(best, {value, -time_s});
      }
    } while (std::ranges::next_permutation(order).found);
    if (best.first == 0) continue;

    const Route route = planner.plan(waypoints, {.finish = finish, .time_budget_s = budget_s}).finish();
    CHECK(route.budget.value().value == best.first);
    CHECK_THAT(route.measures.time_s, WithinRel(-best.second, 1e-9));
    CHECK(route.order_method == OrderMethod::exact);
    CHECK(route.budget->dropped.size() + route.order.size() == (finish == Finish::start ? 6 : 5));
  }
}

TEST_CASE("A budget is kept with many targets, and by a steered rover") {
  const Site site = rolling_site();
  Random random(6);
  const auto [count, rover] = GENERATE(std::pair(30U, Rover{}), std::pair(5U, Rover{.min_turn_radius_m = 2}));
  const Route route = route_on(site, valued_targets(random, count), {.time_budget_s = 120}, rover);
  CHECK(Interval{70, 120}.contains(route.measures.time_s));
  CHECK(route.order_method == OrderMethod::heuristic);
  CHECK_FALSE(route.budget.value().dropped.empty());
}

TEST_CASE("A budget says what it dropped, and what it cannot keep") {
  const Site site = flat_site(100, 30);
  const std::vector<Waypoint> waypoints{{Vec2{30.5, 15.5}},
                                        {.position = Vec2{10.5, 15.5}, .label = "Near"},
                                        {.position = Vec2{80.5, 15.5}, .label = "Far", .value = 5}};
  const Route route = route_on(site, waypoints, {.time_budget_s = 60});
  CHECK(route.order == std::vector<std::size_t>{0, 2});
  CHECK_THAT(joined(route.warnings),
             ContainsSubstring(R"(To keep within 1:00, the route leaves out waypoint 2 ("Near"))") &&
                 ContainsSubstring("no value count as 1"));
  CHECK(route_on(site, waypoints, {.time_budget_s = 60, .time_used_s = 20}).order == std::vector<std::size_t>{0, 1});
  CHECK_FAILS(route_on(site, waypoints, {.time_budget_s = 10}), "no_route: No target .* within 0:10");
  // Out of time, the rover is still brought home.
  const Route home =
      route_on(site, waypoints, {.finish = Finish::start, .from = Vec2{60.5, 15.5}, .time_budget_s = 10});
  CHECK(home.order == std::vector<std::size_t>{0, 0});
  CHECK_THAT(joined(home.warnings), ContainsSubstring("over the 0:10 that is left"));
  // A target that is cut off is dropped too, but not for want of time.
  const Zone wall = rectangle({60, -5}, {62, 35});
  const Route walled = route_on(site, waypoints, {.zones = {wall}, .time_budget_s = 600});
  CHECK(walled.order == std::vector<std::size_t>{0, 1});
  CHECK_THAT(joined(walled.warnings),
             ContainsSubstring(R"(("Far"), to which it found no way)") && !ContainsSubstring("To keep within"));
}

TEST_CASE("At a target, the reach map agrees with planning to it") {
  const Site site = rolling_site();
  Random random(7);
  Mission mission{
      valued_targets(random, static_cast<std::size_t>(trials(8))),
      {.speed_m_s = 0.8, .climb_speed_factor = 0.5},
      {.zones = {rectangle({3, 40}, {10, 44})}, .soft_zones = {soft(rectangle({30, 0}, {45, 70}), 3, 0.5)}}};
  mission.waypoints[0].position = GENERATE(Vec2{20.3, 20.1}, Vec2{8, 42});
  Planner planner = planner_for(site);
  set_mission(planner, mission).finish();
  const Reach reach = find_reach(planner.graph(), mission).finish();
  std::vector<double> time_ratios;
  for (std::size_t index = 1; index < mission.waypoints.size(); ++index) {
    const Measures planned =
        planner.plan({mission.waypoints[0], mission.waypoints[index]}, mission.options).finish().measures;
    CHECK_THAT(reach.waypoints[index].value().cost, WithinRel(planned.cost, 1e-6));
    CHECK_THAT(reach.waypoints[index].value().time_s, WithinRel(planned.time_s, 1e-6));

    const Cell cell = cell_at(std::get<Vec2>(mission.waypoints[index].position));
    const Measures to_centre =
        planner.plan({mission.waypoints[0], {centre_of(cell)}}, mission.options).finish().measures;
    CHECK_THAT(reach.cost[cell], WithinRel(to_centre.cost, 1e-5));
    time_ratios.push_back(reach.time_s[cell] / to_centre.time_s);
  }
  // The grid's times follow the cheapest way cell by cell. They must not promise more than a route keeps.
  std::ranges::sort(time_ratios);
  CHECK(time_ratios.front() > 0.94);
  CHECK(time_ratios[time_ratios.size() / 2] < 1.03);
  CHECK(std::isnan(reach.cost[{5, 42}]));
}

TEST_CASE("On level ground, the contours of reach are circles") {
  const Site site = flat_site(101, 101);
  const Planner planner = planner_for(site, {.speed_m_s = 0.5});
  const Reach reach =
      find_reach(planner.graph(), {.reach = ReachOptions{.from = Vec2{50.5, 50.5}, .step = 60}}).finish();
  REQUIRE(reach.contours.size() == 2);
  REQUIRE(reach.contours[0].lines.size() == 1);
  const std::vector<Position>& ring = reach.contours[0].lines[0];
  CHECK(ring.front() == ring.back());
  for (const Position& point : ring)
    CHECK(Interval{29.1, 30.01}.contains(norm(std::get<Vec2>(point) - Vec2{50.5, 50.5})));
  // The site's edge cuts the next into its four corners.
  CHECK(reach.contours[1].lines.size() == 4);
  CHECK_FAILS(find_reach(planner.graph(), {}).finish(), "needs a position");
  CHECK_FAILS(find_reach(planner.graph(), {.reach = ReachOptions{.from = Vec2{50, 50}, .step = 0.01}}).finish(),
              "between contours is 0.01 s");
}

}  // namespace
}  // namespace cairn::test
