#include "cairn/base/random.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/json/field_json.hpp"
#include "cairn/rover/review.hpp"
#include "rover/field_run.hpp"

namespace cairn::test {
namespace {

constexpr LatLon yard{38.4, -110.79};

/// The route driven at a steady speed, with a fix each second that wanders to the side by up to `error_m`.
DriveLog log_of(const Route& route, double speed_m_s, double error_m) {
  DriveLog log{"run.gpx"};
  std::size_t next = 1;
  for (int second = 0; second * speed_m_s <= route.measures.length_m + speed_m_s; ++second) {
    const double along_m = std::min(second * speed_m_s, route.points.back().distance_m);
    while (route.points[next].distance_m < along_m) ++next;
    const double share = (along_m - route.points[next - 1].distance_m) /
                         (route.points[next].distance_m - route.points[next - 1].distance_m);
    const Vec2 ahead = heading_along(xy_of(route, next) - xy_of(route, next - 1));
    const Vec2 at = lerp(xy_of(route, next - 1), xy_of(route, next), share) +
                    Vec2{-ahead.y, ahead.x} * (error_m * std::sin(along_m / 7));
    log.points.push_back({.position = at, .time_s = 5000.0 + second});
  }
  return log;
}

Route on_earth(Route route) {
  for (RoutePoint& point : route.points) point.position = moved(yard, std::get<Vec2>(point.position));
  return route;
}

Fix fix_at(Vec2 point_m, double time_s, double accuracy_m = 0.1) { return {moved(yard, point_m), time_s, accuracy_m}; }

const std::vector<Waypoint> there_and_back{{Vec2{10.5, 40.5}},
                                           {Vec2{60.5, 40.5}, "Post"},
                                           {.position = Vec2{130.5, 40.5}, .label = "Mallet", .search_radius_m = 12}};

TEST_CASE("A driven track gives its offsets, arrivals, tilts and speed") {
  const Site site = dem({160, 80}, [](Vec2 at) { return 0.1 * at.y; });
  Planner planner = planner_for(site);
  const Route route = planner.plan(there_and_back, {.finish = Finish::start}).finish();
  DriveLog log = log_of(route, 0.7, 0.8);
  // A halt of two minutes on the way home, and one wild fix.
  for (Waypoint& point : std::span(log.points).last(60)) *point.time_s += 120;
  log.points[20].position = Vec2{400, 300};
  const Comparison found = compare_track(planner.graph(), route, log).finish();

  CHECK_THAT(found.max_cross_track_m, WithinAbs(0.8, 0.02));
  CHECK_THAT(found.mean_cross_track_m.value(), WithinAbs(0.8 * 2 / std::numbers::pi, 0.05));
  CHECK(found.position_error_m == 0.8);
  CHECK_THAT(found.speed_m_s.value(), WithinAbs(0.7, 0.015));
  CHECK_THAT(found.time_s.value(), WithinAbs(route.measures.length_m / 0.7 + 120, 2));
  REQUIRE(found.arrivals.size() == 3);
  CHECK_THAT(found.arrivals[0].time_s.value(), WithinAbs(50 / 0.7, 2.5));
  CHECK_THAT(found.arrivals[1].time_s.value(), WithinAbs(120 / 0.7, 2.5));
  CHECK_THAT(found.arrivals[2].time_s.value(), WithinAbs(*found.time_s, 3));
  CHECK_THAT(found.worst.at(0).value_deg, WithinAbs(slope_deg(0.1), 0.1));
  CHECK(found.outside_margin_m == 0);
  CHECK_THAT(joined(found.warnings),
             ContainsSubstring("jump away and back, were left out: 1") && ContainsSubstring("own error"));
  CHECK(check_route(planner.graph(), log_of(route, 0.7, 0).points).finish().logged_time_s == *found.time_s - 120);
}

TEST_CASE("A track that leaves the plan, or has no times, says so") {
  const Site site = dem({160, 80}, [](Vec2 at) { return norm(at - Vec2{60, 62}) < 2 ? 1 : 0; });
  Planner planner = planner_for(site);
  const Route route = planner.plan({there_and_back[0], there_and_back[1], {Vec2{150.5, 40.5}}}).finish();
  DriveLog log =
      log_of(route_on(flat_site(160, 80),
                      {{Vec2{10.5, 40.5}}, {Vec2{40, 40.5}}, {Vec2{60, 62}}, {Vec2{80, 40.5}}, {Vec2{150.5, 40.5}}}),
             1, 0);
  for (Waypoint& point : log.points) point.time_s.reset();
  const Comparison found = compare_track(planner.graph(), route, log).finish();
  CHECK_FALSE(found.arrivals[0].is_reached);
  CHECK(found.arrivals[1].is_reached);
  CHECK_THAT(found.max_cross_track_m, WithinAbs(21.5, 1));
  CHECK_THAT(found.detour_m, WithinAbs(31, 3));
  CHECK_FALSE(found.violations.empty());
  CHECK_FALSE(found.speed_m_s);
  CHECK_THAT(joined(found.warnings),
             ContainsSubstring("no times") && ContainsSubstring(R"(does not reach waypoint 2 ("Post"))"));

  const DriveLog elsewhere{.points = {{Vec2{9000, 0}}, {Vec2{9010, 0}}}};
  CHECK_FAILS(compare_track(planner.graph(), route, elsewhere).finish(), "off_terrain: The track");
}

TEST_CASE("A live position keeps its place on a route that circles and comes back the same way") {
  const Route route = route_on(flat_site(160, 80), there_and_back, {.finish = Finish::start});
  RouteFollower follower(on_earth(route));
  const double search_end_m = route.points[route.stops[2].last_point()].distance_m;
  Headway headway;
  for (const Waypoint& point : log_of(route, 1, 1.2).points) {
    const double along_m = std::min(*point.time_s - 5000, route.measures.length_m);
    headway = follower.add(fix_at(std::get<Vec2>(point.position), *point.time_s));
    CAPTURE(along_m);
    REQUIRE_THAT(headway.distance_m, WithinAbs(along_m, 4));
    REQUIRE_THAT(headway.time_left_s, WithinAbs(route.measures.time_s - along_m, 4));
    if (along_m > 55 && along_m < search_end_m - 7) {
      REQUIRE(headway.reached == std::vector<std::size_t>{1});
      REQUIRE(headway.next == 2U);
    }
  }
  CHECK(headway.reached == std::vector<std::size_t>{1, 2});
  CHECK_FALSE(headway.next);
  CHECK_THAT(headway.elapsed_s, WithinAbs(route.measures.time_s, 2));
}

TEST_CASE("A search that is broken off is done, and a target that is passed by is not") {
  const Route route =
      route_on(flat_site(160, 80), {there_and_back[0], there_and_back[1], there_and_back[2], {Vec2{130.5, 5.5}}});
  const Route driven =
      route_on(flat_site(160, 80),
               {{Vec2{10.5, 40.5}}, {Vec2{60, 55}}, {Vec2{100, 40.5}}, {Vec2{130.5, 40.5}}, {Vec2{131, 12}}});
  RouteFollower follower(on_earth(route));
  Headway headway;
  for (const Waypoint& point : log_of(driven, 1, 0).points)
    headway = follower.add(fix_at(std::get<Vec2>(point.position), *point.time_s));
  CHECK(headway.reached == std::vector<std::size_t>{2});
  CHECK(headway.next == 3U);
}

TEST_CASE("A search is not done by driving through the edge of its disc") {
  const Route route =
      route_on(flat_site(160, 80),
               {{Vec2{10.5, 40.5}}, {.position = Vec2{70.5, 40.5}, .search_radius_m = 20}, {Vec2{150.5, 40.5}}});
  RouteFollower follower(on_earth(route));
  Headway headway;
  for (int second = 0; second <= 140; ++second)
    headway = follower.add(fix_at({10.5 + second, 40.5 + std::min({second, 140 - second, 15})}, second));
  CHECK(headway.reached == std::vector<std::size_t>{2});
}

TEST_CASE("Stray fixes do not mark a target as reached") {
  const Route route =
      route_on(flat_site(80, 80), {{Vec2{10.5, 50.5}}, {Vec2{50.5, 50.5}}, {Vec2{50.5, 70.5}}, {Vec2{20.5, 70.5}}});
  const int stray_count = GENERATE(1, 5);
  RouteFollower follower(on_earth(route));
  Headway headway;
  for (int second = 0; second <= 40; ++second) {
    const bool is_stray = second >= 10 && second < 10 + stray_count;
    headway = follower.add(fix_at(is_stray ? Vec2{20.5, 70.5} : Vec2{10.5 + second, 50.5}, second));
  }
  CHECK(headway.reached == std::vector<std::size_t>{1});
  CHECK(headway.next == 2U);
}

TEST_CASE("A live position is held against the margin there, and told of the next narrow stretch") {
  const PlanOptions gate{.zones = {rectangle({70, 41.6}, {74, 85}), rectangle({70, -5}, {74, 39.4})}};
  const Route route = route_on(flat_site(160, 80), {{Vec2{10.5, 40.5}}, {Vec2{130.5, 40.5}}}, gate);
  RouteFollower follower(on_earth(route));
  const Headway far = follower.add(fix_at({30.5, 41.5}, 0));
  CHECK(far.standing == Headway::Standing::inside);
  CHECK_THAT(far.cross_track_m, WithinAbs(1, 1e-3));
  CHECK_THAT(far.narrow.value().ahead_m, WithinAbs(38, 1.5));
  CHECK(follower.add(fix_at({72, 41}, 40, 0.5)).standing == Headway::Standing::doubtful);
  const Headway in_gate = follower.add(fix_at({72, 41.5}, 41));
  CHECK(in_gate.standing == Headway::Standing::outside);
  CHECK_THAT(in_gate.margin_m, WithinAbs(0.7, 0.01));
  CHECK(in_gate.narrow.value().ahead_m == 0);
  CHECK_FAILS(RouteFollower(route), "bad_crs");
}

TEST_CASE("A site file keeps the whole field run, and the report shows it") {
  Site site = dem({160, 80}, [](Vec2 at) { return 5 * std::exp(-std::pow((at.x - 90) / 12, 2)); });
  site.facts = {.bounds = site.size().box(), .height_m = {0, 5}};
  Mission mission{there_and_back,
                  {.sensor_range_m = 2, .wait_s = 5},
                  {.soft_zones = {soft(rectangle({20, 0}, {30, 80}, "<Wash>"), 2, 0.5)},
                   .radio = Radio{.base = {Vec2{8, 40}, 4}, .relays = {{Vec2{20, 20}, 2}}, .frequency_mhz = 900},
                   .time_budget_s = 400},
                  ReachOptions{.by = ReachOptions::By::cost}};
  mission.waypoints.push_back({.position = Vec2{10, 70}, .label = "Slow", .value = 0.5, .wait_s = 900});
  Planner planner = planner_for(site, mission.rover);
  const Route route = planner.plan(mission.waypoints, mission.options).finish();
  DriveLog log = log_of(route, 0.9, 0.5);
  log.mission = mission;
  const ReportExtras extras = find_report_extras(planner, mission, route, &log).finish();
  const auto files = export_files({"run.cairn", "run.html"}, {planner.graph(), mission, &route, {}, &log, &extras});

  const Site reopened = load({{"run.cairn", files[0].bytes}});
  CHECK(mission_json(saved_mission(reopened)) == mission_json(mission));
  CHECK(saved_mission(reopened).waypoints == mission.waypoints);
  CHECK(saved_mission(reopened).options.radio == mission.options.radio);
  CHECK(saved_track(reopened).value().points == log.points);
  CHECK(route_json(route_from_json(route_json(route))) == route_json(route));
  for (const char* part : {"<h2>Timetable", "Dropped: 4 (Slow)", "&lt;Wash&gt; (cost × 2", "Out of contact for",
                           "leaves out the loss over distance", "class=\"contour\"", "zone disc", "class=\"driven\"",
                           "suggests a speed_m_s", "Diffraction loss"}) {
    CHECK_THAT(files[1].bytes, ContainsSubstring(part));
  }
}

}  // namespace
}  // namespace cairn::test
