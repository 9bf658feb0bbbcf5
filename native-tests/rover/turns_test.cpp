#include <queue>

#include "cairn/base/random.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/planning/turns/turn_search.hpp"
#include "cairn/rover/traversability/traversability.hpp"
#include "rover/drive_audit.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

Site level_site(GridSize size = {80, 80}) {
  return dem(size, [](Vec2) { return 0; });
}

/// Level, then a bank of 30 degrees from x = 20 to 50, then level again.
Site bank() {
  return dem({70, 40}, [](Vec2 point) { return std::clamp(point.x - 20, 0.0, 30.0) * std::tan(to_radians(30)); });
}

Site rocky_hills(Random& random) {
  const Vec2 wave{random.uniform(0.1, 0.25), random.uniform(0.1, 0.25)};
  Site site = dem({50, 50}, [&](Vec2 point) { return 2.6 * std::sin(wave.x * point.x) * std::cos(wave.y * point.y); });
  site.cover = Grid<Cover>(site.size());
  for (Cover& cover : site.cover.values()) cover = random.uniform() < 0.006 ? Cover::structure : Cover::open;
  return site;
}

std::vector<Waypoint> points_of(const Route& route) {
  std::vector<Waypoint> points(route.points.size());
  std::ranges::transform(route.points, points.begin(),
                         [](const RoutePoint& point) { return Waypoint{point.position}; });
  return points;
}

Route check(const Site& site, const std::vector<Waypoint>& points, const Rover& rover = {},
            std::optional<double> heading_deg = {}) {
  return check_route(planner_for(site, rover).graph(), points, heading_deg).finish();
}

TEST_CASE("The ground that a turn covers is that of the rover at every heading passed") {
  Random random(1);
  for (int trial = 0; trial < trials(500); ++trial) {
    const Rover rover{.width_m = random.uniform(0.3, 2), .length_m = random.uniform(0.3, 3)};
    const double first_rad = random.uniform(-4, 4);
    const double turn_rad = random.uniform(-2.9, 2.9);
    const auto heading_at = [&](double share) {
      return Vec2{std::cos(first_rad + share * turn_rad), std::sin(first_rad + share * turn_rad)};
    };
    const Vec2 low{random.uniform(-3, 2), random.uniform(-3, 2)};
    const Box cell_m{{low.x, low.x + 1}, {low.y, low.y + 0.7}};
    double least_m = HUGE_VAL;
    for (int step = 0; step <= 200; ++step) {
      const Vec2 ahead = heading_at(step / 200.0);
      for (int place = -20; place <= 20; ++place) {
        for (const Vec2 share :
             {Vec2{place / 20.0, 1}, Vec2{place / 20.0, -1}, Vec2{1, place / 20.0}, Vec2{-1, place / 20.0}}) {
          const Vec2 edge_m =
              ahead * (share.x * rover.length_m / 2) + Vec2{-ahead.y, ahead.x} * (share.y * rover.width_m / 2);
          least_m = std::min(least_m, norm(edge_m - cell_m.nearest_to(edge_m)));
        }
      }
    }
    const double gap_m = Footprint(rover).gap_m(Motion::turn({}, heading_at(0), heading_at(1)), cell_m);
    CAPTURE(trial);
    if (gap_m > 0) REQUIRE(Interval{gap_m - 1e-9, gap_m + 0.04}.contains(least_m));
    if (least_m == 0) REQUIRE(gap_m <= 0);
  }
}

TEST_CASE("For a check, a turn past a limit is a violation") {
  const std::vector<Waypoint> up_and_back{{Vec2{5.5, 20.5}}, {Vec2{35.5, 20.5}}, {Vec2{10.5, 20.5}}};
  const Route route = check(bank(), up_and_back);
  CHECK_THAT(route.measures.max_side_tilt_deg, WithinAbs(0, 0.01));
  REQUIRE(route.violations.size() == 1);
  CHECK_THAT(route.violations[0].message,
             ContainsSubstring("side tilt in a turn of 30.0°, past max_turn_tilt_deg (25°)"));
  CHECK(check(bank(), up_and_back, {.max_turn_tilt_deg = 31}).violations.empty());
  CHECK(check(bank(), up_and_back, {.max_side_tilt_deg = 31}).violations.empty());

  // Each run climbs at 22 degrees, but between them the nose points straight up the bank.
  const std::vector<Waypoint> tack{{Vec2{25, 10}}, {Vec2{35, 20}}, {Vec2{45, 10}}};
  CHECK(check(bank(), tack).violations.empty());
  CHECK(check(bank(), tack, {.max_climb_deg = 25}).violations.at(0).hazard == Hazard::climb);
}

TEST_CASE("A turn sweeps the rover's corners") {
  Site site = level_site({30, 30});
  site.cover = Grid<Cover>(site.size(), Cover::water);
  for (int along = 5; along <= 15; ++along) site.cover[{along, 15}] = site.cover[{15, along}] = Cover::open;
  const std::vector<Waypoint> lane{{Vec2{5.5, 15.5}}, {Vec2{15.5, 15.5}}, {Vec2{15.5, 5.5}}};
  const Rover stubby{.width_m = 0.6, .length_m = 0.7};
  CHECK(check(site, lane, stubby).violations.empty());
  CHECK(check(site, lane).violations.at(0).hazard == Hazard::water);
  CHECK(plan(site, {lane[0].position, lane[2].position}, stubby).points.size() == 3);
  CHECK_FAILS(plan(site, {lane[0].position, lane[2].position}), "no_route.*swings a corner into something");
}

TEST_CASE("A rover that cannot turn at a target drives on to where it can") {
  const Route route = plan(bank(), {Vec2{5.5, 20.5}, Vec2{35.5, 20.5}, Vec2{10.5, 20.5}});
  CHECK(route.points[route.stops[1].point].position == Position(Vec2{35.5, 20.5}));
  CHECK(route.measures.max_turn_tilt_deg <= 25);
  CHECK(route.measures.length_m > 2 * 45);
  CHECK(route.narrow.empty());

  const Site endless = dem({40, 20}, [](Vec2 point) { return point.x * std::tan(to_radians(30)); });
  const std::vector<Position> up_and_back{Vec2{5.5, 10.5}, Vec2{30.5, 10.5}, Vec2{10.5, 10.5}};
  CHECK_FAILS(plan(endless, up_and_back), "no_route.*leg 2.*max_turn_tilt_deg.*allow_reverse");
  const Route backing = plan(endless, up_and_back, {.allow_reverse = true});
  CHECK(backing.points.back().is_reversed);
  CHECK(backing.points[backing.stops[1].point].must_stop);
  CHECK_THAT(backing.measures.length_m, WithinRel(45 / std::cos(to_radians(30)), 0.01));
}

TEST_CASE("A stop moves to where the rover can turn, if that is near") {
  const Route route = plan(bank(), {Vec2{5.5, 20.5}, Vec2{21.5, 20.5}, Vec2{5.5, 10.5}});
  CHECK(Interval{0.5, 3}.contains(route.stops[1].snap_m));
  CHECK_THAT(joined(route.warnings), ContainsSubstring("ground with room to turn"));
  CHECK(plan(bank(), {Vec2{5.5, 20.5}, Vec2{21.5, 20.5}}).stops[1].snap_m == 0);
}

TEST_CASE("A starting heading is kept, and a start that needs one says so") {
  const Site site = bank();
  const std::vector<Waypoint> down{{Vec2{40.5, 20.5}}, {Vec2{5.5, 20.5}}};
  Planner planner = planner_for(site);
  CHECK_THAT(joined(planner.plan(down).finish().warnings), ContainsSubstring("Set it down facing 270°"));
  const Route facing_down = planner.plan(down, {.heading_deg = 270}).finish();
  CHECK(facing_down.points.size() == 2);
  CHECK(facing_down.warnings.empty());
  CHECK(std::get<Vec2>(planner.plan(down, {.heading_deg = 90}).finish().points[1].position).x > 49);
  CHECK(check(site, down, {}, 90).violations.at(0).hazard == Hazard::turn_tilt);
  CHECK_FAILS(planner.plan(down, {.heading_deg = NAN}).finish(), "bad_setting: heading_deg");
}

/// Dijkstra's algorithm over every cell and heading, with no guide, corridor or cache.
double cheapest_with_turns(const MoveGraph& graph, Cell start, Cell goal) {
  const Traversability ground(graph.surface());
  using State = std::tuple<double, Cell, std::size_t>;
  std::priority_queue<State, std::vector<State>, std::greater<>> queue;
  Grid<std::array<bool, moves.size() + 1>> is_settled(graph.size());
  for (queue.emplace(0, start, moves.size()); !queue.empty();) {
    const auto [cost, cell, arrival] = queue.top();
    queue.pop();
    if (cell == goal) return cost;
    if (std::exchange(is_settled[cell][arrival], true)) continue;
    for (std::size_t move = 0; move < moves.size(); ++move) {
      if (!graph.allows(cell, move) || is_settled[cell + moves[move]][move]) continue;
      const bool can_turn =
          arrival == moves.size() || arrival == move ||
          ground.allows(Motion::turn(centre_of(cell), heading_of(arrival, {1, 1}), heading_of(move, {1, 1})));
      if (can_turn) queue.emplace(cost + graph.move_cost(graph.node_at(cell), move), cell + moves[move], move);
    }
  }
  return HUGE_VAL;
}

TEST_CASE("The search with pivots costs what a plain search of every heading does") {
  Random random(2);
  int dearer = 0;
  for (int trial = 0; trial < trials(8); ++trial) {
    const Site site = rocky_hills(random);
    const Planner planner = planner_for(site, {.length_m = 1.6, .max_side_tilt_deg = 15, .position_error_m = 0});
    const MoveGraph& graph = planner.graph();
    LegSearch search;
    for (int query = 0; query < 5; ++query) {
      const Cell start{2 + random.below(20), 2 + random.below(46)};
      const Cell goal{28 + random.below(20), 2 + random.below(46)};
      const std::optional<Path> plain = search.find(graph, graph.node_at(start), graph.node_at(goal), false).finish();
      if (!plain) continue;
      const LegRequest request{{centre_of(start), 0, graph.node_at(start)}, {centre_of(goal), 0, graph.node_at(goal)}};
      const LegOutcome outcome = search_with_pivots(graph, search, request).finish();
      const double expected = cheapest_with_turns(graph, start, goal);
      CAPTURE(trial, query);
      REQUIRE(std::holds_alternative<LegPath>(outcome) == std::isfinite(expected));
      if (std::isfinite(expected)) REQUIRE_THAT(std::get<LegPath>(outcome).cost, WithinRel(expected, 1e-9));
      dearer += expected > plain->costs.back() + 1e-6 ? 1 : 0;
    }
  }
  CHECK(dearer > 3);
}

TEST_CASE("Every corner fits the turning radius, through stops too") {
  const double radius_m = GENERATE(0.5, 2.0, 8.0);
  const Site site = level_site();
  const Rover rover{.min_turn_radius_m = radius_m};
  const std::vector<Waypoint> mission{{Vec2{30, 30}}, {Vec2{50, 30}}, {Vec2{50, 30}}, {Vec2{47, 31}}, {Vec2{30, 50}}};
  const Route route = planner_for(site, rover).plan(mission, {.finish = Finish::start, .heading_deg = 270}).finish();
  CHECK(DriveAudit(site, route).tightest_radius_m() >= radius_m);
  CHECK(check(site, points_of(route), rover, 270).violations.empty());
  CHECK_THAT(std::get<Vec2>(route.points[1].position).y, WithinAbs(30, 1e-6));
  for (const Stop& stop : route.stops) CHECK(stop.snap_m == 0);
  CHECK(std::ranges::none_of(route.points, &RoutePoint::is_reversed));
  // The straight lines are 70 m, and no turn need be more than a circle.
  CHECK(route.measures.length_m < 72 + 4 * 2 * std::numbers::pi * std::max(radius_m, 1.0));
  CHECK(plan(site, {Vec2{10, 10}, Vec2{70, 33}}, rover).points.size() == 2);
}

TEST_CASE("For a check, a corner that is too tight is a violation") {
  const std::vector<Waypoint> jog{{Vec2{10, 10}}, {Vec2{30, 10}}, {Vec2{30, 13}}, {Vec2{50, 13}}};
  CHECK(check(level_site(), jog, {.min_turn_radius_m = 1.5}).violations.empty());
  CHECK_THAT(check(level_site(), jog, {.min_turn_radius_m = 2}).violations.at(0).message,
             ContainsSubstring("a turning radius of 1.50 m, under min_turn_radius_m (2 m)"));
  CHECK(check(level_site(), jog, {.min_turn_radius_m = 1.5}, 0).violations.at(0).hazard == Hazard::turn_radius);

  // The lines clear the zone, and the arc between them does not.
  const Site site = level_site();
  Planner planner = planner_for(site, {.min_turn_radius_m = 8});
  planner.set_zones({{"", {{Vec2{37.7, 12.3}}}, 0.5}}).finish();
  CHECK(
      check_route(planner.graph(), {{Vec2{10, 10}}, {Vec2{40, 10}}, {Vec2{40, 40}}}).finish().violations.at(0).hazard ==
      Hazard::zone);
}

TEST_CASE("A steered rover arrives so that it can leave, and backs out only if it may") {
  // A target just short of a wall, which the straight way meets head on.
  const Site walled = dem({60, 60}, [](Vec2 point) { return point.x > 40 ? NAN : 0; });
  const Route past = plan(walled, {Vec2{10, 30}, Vec2{38, 30}, Vec2{10, 40}}, {.min_turn_radius_m = 4});
  CHECK(DriveAudit(walled, past).tightest_radius_m() >= 4);

  const Site alley = dem({60, 30}, [](Vec2 point) { return point.x > 30 && std::abs(point.y - 15) > 2 ? NAN : 0; });
  const std::vector<Position> in_and_out{Vec2{10, 15}, Vec2{50, 15}, Vec2{10, 20}};
  CHECK_FAILS(plan(alley, in_and_out, {.min_turn_radius_m = 3}),
              "no_route.*leg 2.*min_turn_radius_m \\(3 m\\).*allow_reverse");
  const Rover reversing{.min_turn_radius_m = 3, .allow_reverse = true};
  const Route route = plan(alley, in_and_out, reversing);
  CHECK(std::ranges::any_of(route.points, &RoutePoint::is_reversed));
  CHECK(DriveAudit(alley, route).tightest_radius_m() >= 3);
  CHECK(check(alley, points_of(route), reversing).violations.empty());
  CHECK_FALSE(check(alley, points_of(route), {.min_turn_radius_m = 3}).violations.empty());
}

TEST_CASE("Any mission for any rover is either refused or passes an independent audit") {
  Random random(3);
  int routed = 0;
  for (int trial = 0; trial < trials(40); ++trial) {
    const Site site = rocky_hills(random);
    const Rover rover{.width_m = random.uniform(0.4, 1.4),
                      .length_m = random.uniform(0.4, 1.9),
                      .max_side_tilt_deg = random.uniform(17, 26),
                      .position_error_m = 1.0 * random.below(3),
                      .min_margin_m = random.below(3) == 0 ? 0.3 : 0,
                      .min_turn_radius_m = random.below(2) == 0 ? 0 : random.uniform(0.3, 3),
                      .allow_reverse = random.below(3) == 0};
    std::vector<Waypoint> mission(3);
    for (Waypoint& waypoint : mission) waypoint.position = Vec2{random.uniform(8, 42), random.uniform(8, 42)};
    const std::optional<double> heading_deg = trial % 2 == 0 ? std::optional(random.uniform(0, 360)) : std::nullopt;
    CAPTURE(trial);
    const std::string failure = failure_of([&] {
      const Route route = planner_for(site, rover).plan(mission, {.heading_deg = heading_deg}).finish();
      const DriveAudit audit(site, route);
      REQUIRE(audit.tilts_on_the_line().past(rover) <= 1);
      REQUIRE(audit.tightest_radius_m() >= rover.min_turn_radius_m);
      REQUIRE(check(site, points_of(route), rover, heading_deg).violations.empty());
      ++routed;
    });
    REQUIRE_THAT(failure, Matches("no failure|(no_route|undrivable_waypoint).*"));
  }
  CHECK(routed > trials(40) / 2);
}

TEST_CASE("The rover stops at a corner only where rounding it would not be safe") {
  const Site site = level_site();
  const std::vector<Waypoint> bend{{Vec2{10, 10}}, {Vec2{40, 10}}, {Vec2{40, 40}}};
  const auto checked = [&](double inside_m, double speed_m_s) {
    Planner planner = planner_for(site, {.speed_m_s = speed_m_s});
    planner.set_zones({{"", {{Vec2{39.5 - inside_m, 10.5 + inside_m}}}, 0.5}}).finish();
    return check_route(planner.graph(), bend).finish();
  };
  CHECK_FALSE(checked(3, 1).points[1].must_stop);
  const Route tight = checked(1, 1);
  CHECK(tight.violations.empty());
  CHECK(tight.points[1].must_stop);
  CHECK_THAT(joined(tight.warnings), ContainsSubstring("could not round safely"));
  // A faster rover cuts deeper.
  CHECK_FALSE(checked(2, 1).points[1].must_stop);
  CHECK(checked(2, 5).points[1].must_stop);
}

}  // namespace
}  // namespace cairn::test
