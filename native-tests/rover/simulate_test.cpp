#include "cairn/rover/json/simulation_json.hpp"
#include "cairn/rover/simulation/position_error.hpp"
#include "cairn/rover/vehicle/s_curve.hpp"
#include "cairn/rover/vehicle/segment.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

const std::vector<Waypoint> bend{{Vec2{10, 10}}, {Vec2{50, 10}}, {Vec2{50, 50}}};

Simulation rehearse(const std::vector<Waypoint>& points, const Rover& rover, SimulationOptions options,
                    std::vector<Zone> zones = {}) {
  const Site site = dem({60, 60}, [](Vec2) { return 0; });
  Planner planner = planner_for(site, rover);
  planner.set_zones(std::move(zones)).finish();
  return simulate(planner.graph(), points, options).finish();
}

/// Of the first track.
double gap_m(const Simulation& simulation, Vec2 point) {
  const std::vector<Position>& track = simulation.tracks.at(0).points;
  double least_m = HUGE_VAL;
  for (std::size_t end = 1; end < track.size(); ++end) {
    least_m = std::min(least_m, distance(point, Segment{std::get<Vec2>(track[end - 1]), std::get<Vec2>(track[end])}));
  }
  return least_m;
}

TEST_CASE("An S-curve keeps within its speed, acceleration and jerk") {
  const double length_m = GENERATE(0.3, 3.0, 40.0);
  const double speed_m_s = GENERATE(0.4, 2.0, 5.0);
  const SCurve curve({}, {length_m, 0}, speed_m_s);
  constexpr double step_s = 0.01;
  for (int step = -3; step * step_s < curve.duration_s(); ++step) {
    const auto at = [&](int ahead) { return curve.offset_m((step + ahead) * step_s).x; };
    REQUIRE(Interval{0, speed_m_s + 1e-9}.contains((at(1) - at(0)) / step_s));
    REQUIRE(std::abs(at(2) - 2 * at(1) + at(0)) / (step_s * step_s) <= 1.001);
    REQUIRE(std::abs(at(3) - 3 * at(2) + 3 * at(1) - at(0)) / (step_s * step_s * step_s) <= 1.02);
  }
  // Speeding up to 2 m/s and stopping again each take 3 s, and lose half of that.
  CHECK(SCurve({}, {40, 0}, 2).duration_s() == 23);
}

TEST_CASE("Position error wanders slowly, and reaches its limit about one time in twenty") {
  PositionError error(1.5, Random(1));
  int at_limit = 0;
  for (int minute = 0; minute < 4000; ++minute) {
    const Vec2 first_m = error.at(60.0 * minute);
    at_limit += norm(first_m) > 1.499 ? 1 : 0;
    const Vec2 middle_m = error.at(60.0 * minute + 30);
    REQUIRE(norm(middle_m) <= 1.5 + 1e-9);
    REQUIRE(norm(error.at(60.0 * minute + 31) - middle_m) < 0.08);
  }
  CHECK(Interval{150, 250}.contains(at_limit));
}

TEST_CASE("With a perfect fix a follower keeps to the route, and takes the time that it should") {
  const Autopilot follower = GENERATE(Autopilot::ardupilot, Autopilot::px4);
  const double radius_m = GENERATE(0.0, 1.0);
  const double speed_m_s = GENERATE(0.3, 1.0, 2.0);
  CAPTURE(follower, radius_m, speed_m_s);
  const Simulation found =
      rehearse(bend, {.speed_m_s = speed_m_s, .position_error_m = 0, .min_turn_radius_m = radius_m}, {follower, 2});
  CHECK(found.breach_share == 0);
  CHECK(found.unfinished_share == 0);
  CHECK(found.max_cross_track_m < (radius_m > 0 ? 1.5 : 0.8));
  CHECK(Interval{78 / speed_m_s, 80 / speed_m_s + 12}.contains(found.mean_time_s));
  CHECK(gap_m(found, {50, 50}) < 0.55);
}

TEST_CASE("ArduPilot cuts a corner more the faster it goes, unless it is told to stop") {
  const auto cut_m = [](const std::vector<Waypoint>& points, double speed_m_s) {
    return gap_m(rehearse(points, {.speed_m_s = speed_m_s, .position_error_m = 0}, {.runs = 1}), {50, 10});
  };
  CHECK(Interval{0.1, 0.5}.contains(cut_m(bend, 1)));
  // Its default waypoint radius.
  CHECK_THAT(cut_m(bend, 5), WithinAbs(2, 0.3));
  std::vector<Waypoint> stopping = bend;
  stopping[1].must_stop = true;
  CHECK(cut_m(stopping, 5) < 0.4);
  for (Waypoint& point : stopping) point = {.position = point.position, .speed_m_s = 1};
  CHECK(cut_m(stopping, 5) == cut_m(bend, 1));
}

TEST_CASE("The share of runs that hit a zone is the chance that the error reaches it") {
  const std::vector<Waypoint> line{{Vec2{10, 30}}, {Vec2{12, 30}}};
  const auto share_with = [&](double margin_m) {
    const Zone wall{.rings = {{Vec2{0, 30.4 + margin_m}, Vec2{60, 30.4 + margin_m}, Vec2{0, 60}}}};
    return rehearse(line, {}, {.runs = 2000}, {wall}).breach_share;
  };
  // The run is too short for the error to change. Along one axis it has a deviation of 1.5 / 2.448 m.
  CHECK_THAT(share_with(0.613), WithinAbs(0.159, 0.025));
  CHECK_THAT(share_with(0), WithinAbs(0.5, 0.035));
  CHECK(share_with(1.55) == 0);
}

TEST_CASE("A rehearsal says where runs break a limit, and depends only on its seed") {
  const Autopilot follower = GENERATE(Autopilot::ardupilot, Autopilot::px4);
  const std::vector<Zone> pit{{"Pit", {{Vec2{30, 11.7}}}, 1}};
  const Simulation found = rehearse(bend, {}, {follower}, pit);
  REQUIRE(found.breaches.size() == 1);
  const auto& [violation, share] = found.breaches[0];
  CHECK(share == found.breach_share);
  CHECK(Interval{0.1, 0.45}.contains(share));
  CHECK(violation.along_m.contains(20));
  CHECK_THAT(violation.message, ContainsSubstring("zone 1 (\"Pit\")"));
  CHECK(Interval{1.2, 2.2}.contains(found.max_cross_track_m));
  CHECK(std::ranges::count(found.tracks, true, &Simulation::Track::has_breach) == 12);
  CHECK(simulation_json(found) == simulation_json(rehearse(bend, {}, {follower}, pit)));
  CHECK(found.max_cross_track_m != rehearse(bend, {}, {follower, 100, 2}, pit).max_cross_track_m);
}

TEST_CASE("ArduPilot backs along a reversed run, where PX4 turns round") {
  const Site site = dem({40, 20}, [](Vec2 point) { return point.x * std::tan(to_radians(30)); });
  const Planner planner = planner_for(site, {.position_error_m = 0});
  const std::vector<Waypoint> points{{Vec2{5, 10}}, {Vec2{30, 10}}, {.position = Vec2{10, 10}, .is_reversed = true}};
  CHECK(simulate(planner.graph(), points, {.runs = 1}).finish().breach_share == 0);
  const Simulation px4 = simulate(planner.graph(), points, {Autopilot::px4, 1}).finish();
  CHECK(px4.breaches.at(0).violation.value > 29);
  CHECK_THAT(joined(px4.warnings), ContainsSubstring("does not reverse"));
}

TEST_CASE("A rover that circles for ever is reported, and bad options are named") {
  const Simulation circling =
      rehearse({{Vec2{30, 30}}, {Vec2{30, 33}}}, {.position_error_m = 0, .min_turn_radius_m = 6},
               {.follower = Autopilot::px4, .runs = 1, .heading_deg = 90});
  CHECK(circling.unfinished_share == 1);
  CHECK_THAT(joined(circling.warnings),
             ContainsSubstring("never finished") && ContainsSubstring("even when driven exactly"));
  CHECK_FAILS(rehearse({{Vec2{30, 30}}, {Vec2{30, 30}}}, {}, {}), "bad_waypoints.*no length");
  CHECK_FAILS(simulation_options_from_json({{"runs", 0}}), "bad_setting: runs");
  CHECK_FAILS(simulation_options_from_json({{"seed", 1.5}}), "bad_setting: seed");
  CHECK_FAILS(simulation_options_from_json({{"follower", "nav2"}}), "one of ardupilot, px4");
  CHECK(simulation_options_from_json({{"follower", "PX4"}}).follower == Autopilot::px4);
}

}  // namespace
}  // namespace cairn::test
