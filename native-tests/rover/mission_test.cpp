#include <algorithm>

#include "cairn/base/random.hpp"
#include "cairn/rover/check.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

using Indices = std::vector<std::size_t>;

Site hills() {
  return dem({70, 70}, [](Vec2 point) { return 2.5 * std::sin(point.x / 9) * std::cos(point.y / 7) + 0.12 * point.y; });
}

Site level(double cell_m = 1) {
  const int cells = static_cast<int>(60 / cell_m);
  return dem({cells, cells}, [](Vec2) { return 0; }, {cell_m, cell_m});
}

Zone box(Vec2 low, Vec2 high) { return {.rings = {{low, Vec2{high.x, low.y}, high, Vec2{low.x, high.y}}}}; }

/// By walking along the route a centimetre at a time.
double least_gap_m(const Route& route, const std::function<double(Vec2)>& gap_m) {
  double least_m = HUGE_VAL;
  for (std::size_t index = 1; index < route.points.size(); ++index) {
    const auto from = std::get<Vec2>(route.points[index - 1].position);
    const auto to = std::get<Vec2>(route.points[index].position);
    const int steps = static_cast<int>(100 * norm(to - from)) + 1;
    for (int step = 0; step <= steps; ++step) least_m = std::min(least_m, gap_m(lerp(from, to, 1.0 * step / steps)));
  }
  return least_m;
}

TEST_CASE("The best order costs what the cheapest given order does") {
  const Finish finish = GENERATE(Finish::anywhere, Finish::last, Finish::start);
  const Site site = hills();
  Planner planner = planner_for(site);
  Random random(8);
  std::vector<Waypoint> waypoints(5);
  for (Waypoint& waypoint : waypoints) waypoint.position = Vec2{random.uniform(5, 65), random.uniform(5, 65)};

  Indices order{0, 1, 2, 3, 4};
  double least = HUGE_VAL;
  for (bool has_more = true; has_more;
       has_more = std::next_permutation(order.begin() + 1, order.end() - (finish == Finish::last ? 1 : 0))) {
    std::vector<Waypoint> listed(order.size());
    std::ranges::transform(order, listed.begin(), [&](std::size_t index) { return waypoints[index]; });
    least = std::min(least, planner.plan(listed, {.finish = finish}).finish().measures.cost);
  }
  const Route best = planner.plan(waypoints, {.order = Order::best, .finish = finish}).finish();
  CHECK_THAT(best.measures.cost, WithinRel(least, 1e-12));
  CHECK(best.measures.cost < planner.plan(waypoints, {.finish = finish}).finish().measures.cost);
  CHECK(best.order_method == OrderMethod::exact);
  CHECK(best.legs.back().to == best.order.back());
}

TEST_CASE("Thirteen targets are ordered by a heuristic, and the route says so") {
  const Site site = level();
  std::vector<Waypoint> waypoints(14);
  for (std::size_t index = 0; index < waypoints.size(); ++index)
    waypoints[index].position = Vec2{3.0 + 4.0 * static_cast<double>(index * 5 % 14), 30};
  const Route route = planner_for(site).plan(waypoints, {.order = Order::best}).finish();
  CHECK(route.order_method == OrderMethod::heuristic);
  CHECK_THAT(joined(route.warnings), ContainsSubstring("heuristic"));
  CHECK_THAT(route.measures.length_m, WithinAbs(52, 0.01));
  waypoints.pop_back();
  CHECK(planner_for(site).plan(waypoints, {.order = Order::best}).finish().order_method == OrderMethod::exact);
}

TEST_CASE("A replan leaves from the rover, skips what is done and returns to the start") {
  const Order order = GENERATE(Order::given, Order::best);
  const std::vector<Waypoint> waypoints{
      {Vec2{5, 5}, "Base"}, {.position = Vec2{500, 5}, .is_skipped = true}, {Vec2{50, 50}}, {Vec2{5, 50}}};
  const Site site = level();
  const Route route =
      planner_for(site).plan(waypoints, {.order = order, .finish = Finish::start, .from = Vec2{50, 20}}).finish();
  CHECK(route.order == Indices{0, 2, 3, 0});
  CHECK(route.points.front().position == Position(Vec2{50, 20}));
  CHECK(route.points.back().position == waypoints[0].position);
  CHECK(route.stops.back().label == "Base");
  std::vector<Waypoint> without_start = waypoints;
  without_start[0].is_skipped = true;
  CHECK(planner_for(site).plan(without_start, {.from = Vec2{50, 20}}).finish().order == Indices{0, 2, 3});
}

TEST_CASE("An arrival radius is how far a target may be missed") {
  const Site site = dem({60, 30}, [](Vec2 point) { return norm(point - Vec2{40, 15}) < 5 ? 3 : 0; });
  Planner planner = planner_for(site);
  const auto plan_with = [&](double radius_m) {
    return planner.plan({{Vec2{5, 15}}, {Vec2{34.5, 15.5}, "Post", radius_m}}).finish();
  };
  CHECK(Interval{0.6, 4}.contains(plan_with(4).stops[1].snap_m));
  CHECK_FAILS(plan_with(0.5), "undrivable_waypoint.*its arrival radius \\(0.5 m\\)");
  CHECK_FAILS(plan_with(-1), "bad_waypoints.*arrival radius of waypoint 2");
}

TEST_CASE("An autopilot may turn early for a target only where that is safe") {
  const Site site = level();
  const auto radius_with = [&](const std::vector<Zone>& zones, double error_m) {
    return planner_for(site, {.position_error_m = error_m})
        .plan({{Vec2{10, 10}}, {Vec2{40, 10}, "", 10}, {Vec2{40, 40}}}, {.zones = zones})
        .finish()
        .stops[1]
        .acceptance_radius_m;
  };
  CHECK(radius_with({}, 1.5) == 10);
  CHECK(radius_with({box({20, 12}, {38, 30})}, 0) == 1.25);
  // It must keep its margin too.
  CHECK(radius_with({box({20, 13}, {37, 30})}, 0) == 2.5);
  CHECK(radius_with({box({20, 13}, {37, 30})}, 1.5) == 1.25);
}

TEST_CASE("Close points do not excuse a route's tilt") {
  const Site site = dem({20, 20}, [](Vec2 point) { return point.y * std::tan(to_radians(26)); });
  std::vector<Waypoint> points(500);
  for (std::size_t index = 0; index < points.size(); ++index)
    points[index].position = Vec2{5 + 0.002 * static_cast<double>(index), 10};
  CHECK(check_route(planner_for(site).graph(), points).finish().violations.size() == 1);
}

TEST_CASE("Routes keep half the rover's width from every zone, and not much more") {
  const Model model = GENERATE(Model::surface, Model::points);
  const Site site = level();
  Random random(9);
  for (int trial = 0; trial < trials(12); ++trial) {
    const Rover rover{.width_m = random.uniform(0.3, 3), .length_m = 0.3, .position_error_m = 0};
    const Vec2 centre{random.uniform(27, 33), random.uniform(27, 33)};
    const double radius_m = random.uniform(4, 12);
    const Box square{{centre.x - radius_m, centre.x + radius_m}, {centre.y - radius_m, centre.y + radius_m}};
    const bool is_circle = trial % 2 == 0;
    const Zone zone = is_circle ? Zone{"", {{centre}}, radius_m} : box(square.low(), square.high());
    Planner planner = planner_for(site, rover);
    const Route route = planner.plan({{Vec2{4, 30}}, {Vec2{56, 30}}}, {.zones = {zone}, .model = model}).finish();
    const double gap_m = least_gap_m(route, [&](Vec2 point) {
      return is_circle ? norm(point - centre) - radius_m : norm(point - square.nearest_to(point));
    });
    CAPTURE(trial);
    CHECK(Interval{0, 1}.contains(gap_m - rover.width_m / 2));
    // The points model knows nothing of corners.
    if (model == Model::surface) CHECK(route.violations.empty());
    // The planner forgets zones that are taken away.
    CHECK(planner.plan({{Vec2{4, 30}}, {Vec2{56, 30}}}).finish().points.size() == 2);
  }
}

TEST_CASE("A gap between zones stays open on cells far wider than it") {
  const std::vector zones{box({25, -10}, {35, 24.5}), box({25, 25.5}, {35, 70})};
  const Site site = level(10);
  CHECK(planner_for(site).plan({{Vec2{5, 25}}, {Vec2{55, 25}}}, {.zones = zones}).finish().points.size() == 2);
  CHECK_FAILS(planner_for(site, {.width_m = 1.1}).plan({{Vec2{5, 25}}, {Vec2{55, 25}}}, {.zones = zones}).finish(),
              "no_route.*no-go zones close every way");
}

TEST_CASE("Holes are free, fences are not crossed, and a waypoint in a zone is named") {
  const Site site = level();
  Planner planner = planner_for(site);
  Zone ring = box({5, 5}, {55, 55});
  ring.name = "Camp";
  ring.rings.push_back(box({20, 20}, {40, 40}).rings[0]);
  CHECK(planner.plan({{Vec2{25, 25}}, {Vec2{35, 35}}}, {.zones = {ring}}).finish().points.size() == 2);
  CHECK_FAILS(planner.plan({{Vec2{25, 25}}, {Vec2{12, 12}}}, {.zones = {ring}}).finish(),
              R"(undrivable_waypoint: Waypoint 2.*in no-go zone 1 \("Camp"\))");
  const Zone fence{.rings = {{Vec2{30, -5}, Vec2{30.1, 50}}}, .is_fence = true};
  CHECK(planner.plan({{Vec2{25, 10}}, {Vec2{35, 10}}}, {.zones = {fence}}).finish().measures.length_m > 80);
  CHECK_THAT(
      joined(planner.plan({{Vec2{5, 5}}, {Vec2{9, 5}}}, {.zones = {box({100, 0}, {110, 10})}}).finish().warnings),
      ContainsSubstring("off the terrain"));
  CHECK_FAILS(planner.set_zones({{.rings = {{Vec2{1, 1}}}}}).finish(), "bad_setting.*three corners");
}

TEST_CASE("A blockage is the edge that faces the target, and names what blocks most of it") {
  // A mesa with sides of 45 degrees, among pits that would outnumber it.
  const Site site = dem({90, 60}, [](Vec2 point) {
    const bool is_pit = point.x < 45 && std::fmod(point.x, 8) < 2 && std::fmod(point.y, 8) < 2;
    return is_pit ? NAN : std::clamp(16 - norm(point - Vec2{68, 30}), 0.0, 8.0);
  });
  Planner planner = planner_for(site, {.max_step_m = 2});
  CHECK_FAILS(planner.plan({{Vec2{5, 29}}, {Vec2{68, 30}}}).finish(),
              "no_route.*gets within 1\\d m.*100% of the edge.*max_climb_deg");
  const Blockage& blockage = planner.blockage().value();
  CHECK(blockage.reachable[{88, 58}] == 1);
  CHECK(blockage.reachable[{68, 30}] == 0);
  for (const auto& [cell, hazard] : blockage.edge)
    CHECK(Interval{13, 17}.contains(norm(centre_of(cell) - Vec2{68, 30})));
  CHECK_FAILS(planner.plan({{Vec2{68, 30}}, {Vec2{5, 29}}}).finish(), "no_route.*max_descent_deg");
  CHECK(planner.blockage().value().reachable_m2 < 300);
}

TEST_CASE("The worst spots lie where the profile peaks") {
  const Route route = plan(hills(), {Vec2{5, 5}, Vec2{60, 60}, Vec2{10, 50}});
  const Profile& profile = route.profile;
  const auto peak = std::ranges::max_element(profile.side_tilt_deg) - profile.side_tilt_deg.begin();
  const Spot& spot = route.worst.at(0);
  CHECK(spot.kind == "side_tilt");
  CHECK(spot.value_deg == route.measures.max_side_tilt_deg);
  CHECK(spot.distance_m == profile.distance_m.at(static_cast<std::size_t>(peak)));
  CHECK(least_gap_m(route, [&](Vec2 point) { return norm(point - std::get<Vec2>(spot.position)); }) < 0.01);
}

TEST_CASE("A check finds each kind of fault, once, where it is") {
  // From west to east: level, a bank of 30 degrees, a ledge, a void.
  const Site site = dem({100, 40}, [](Vec2 point) {
    if (point.x > 80 && point.x < 85) return double{NAN};
    return std::clamp(point.x - 20, 0.0, 20.0) * std::tan(to_radians(30)) + (point.x > 60 ? 0.5 : 0);
  });
  Planner planner = planner_for(site);
  planner.set_zones({{"Pit", {{Vec2{10, 21}}}, 1}}).finish();
  const auto check = [&](const std::vector<Waypoint>& points) { return check_route(planner.graph(), points).finish(); };
  const Route route = check({{Vec2{2, 20}}, {Vec2{30, 20}}, {Vec2{30, 20}}, {Vec2{30, 10}}, {Vec2{110, 10}}});
  const auto expected = std::to_array<std::pair<Hazard, Vec2>>({{Hazard::zone, {9, 20}},
                                                                {Hazard::turn_tilt, {30, 20}},
                                                                {Hazard::side_tilt, {30, 19}},
                                                                {Hazard::turn_tilt, {30, 10}},
                                                                {Hazard::step, {59, 10}},
                                                                {Hazard::unknown_ground, {80, 10}},
                                                                {Hazard::unknown_ground, {100, 10}}});
  REQUIRE(route.violations.size() == expected.size());
  for (std::size_t index = 0; index < expected.size(); ++index) {
    CHECK(route.violations[index].hazard == expected[index].first);
    CHECK(norm(std::get<Vec2>(route.violations[index].position) - expected[index].second) < 2);
  }
  CHECK_THAT(route.violations[2].message,
             ContainsSubstring("for 10 m") && ContainsSubstring("side tilt of 30.0°, past max_side_tilt_deg (25°)"));
  CHECK(std::ranges::none_of(route.profile.height_m, [](double height_m) { return std::isnan(height_m); }));
  CHECK(check({{Vec2{2, 19.59}}, {Vec2{50, 19.59}}}).violations.empty());
  CHECK(check({{Vec2{2, 19.62}}, {Vec2{50, 19.62}}}).violations.size() == 1);
  CHECK_FAILS(check({{Vec2{2, 20}}, {Vec2{1e6, 20}}}), "off_terrain");
}

}  // namespace
}  // namespace cairn::test
