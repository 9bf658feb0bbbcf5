#include "cairn/base/random.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/json.hpp"
#include "rover/field_run.hpp"

namespace cairn::test {
namespace {

constexpr Vec2 post{70.3, 60.2};

std::vector<Waypoint> search_of(double radius_m) {
  return {{Vec2{12, 15}}, {.position = post, .label = "Post", .search_radius_m = radius_m}, {Vec2{125, 105}}};
}

bool is_in_rings(Vec2 point, const std::vector<std::vector<Position>>& rings) {
  bool is_inside = false;
  for (const std::vector<Position>& ring : rings) {
    for (std::size_t index = 1; index < ring.size(); ++index) {
      const Vec2 from = std::get<Vec2>(ring[index - 1]);
      const Vec2 to = std::get<Vec2>(ring[index]);
      if ((from.y > point.y) != (to.y > point.y) &&
          point.x < std::lerp(from.x, to.x, (point.y - from.y) / (to.y - from.y)))
        is_inside = !is_inside;
    }
  }
  return is_inside;
}

/// The share of random points of the disc that the pattern passes within range of. It checks the outlines on the way.
double measured_share(const Route& route) {
  constexpr int count = 4000;
  const Search& search = route.stops.at(1).search.value();
  Random random(1);
  double covered = 0;
  int misdrawn = 0;
  for (int trial = 0; trial < count; ++trial) {
    const Vec2 point =
        post + portable::direction(random.uniform(0, 6.2832)) * (search.radius_m * std::sqrt(random.uniform()));
    double gap_m = norm(point - xy_of(route, route.stops[1].point));
    for (std::size_t end = route.stops[1].point + 1; end <= search.end_point; ++end)
      gap_m = std::min(gap_m, distance(point, Segment{xy_of(route, end - 1), xy_of(route, end)}));
    covered += gap_m <= route.rover.sensor_range_m ? 1 : 0;
    misdrawn += is_in_rings(point, search.uncovered) == (gap_m <= route.rover.sensor_range_m) ? 1 : 0;
  }
  CHECK(misdrawn < count / 100);
  return covered / count;
}

Site rocky_site(std::uint64_t seed, int rocks) {
  Site site = flat_site(140, 120);
  Random random(seed);
  for (int rock = 0; rock < rocks; ++rock) {
    const Vec2 at = post + Vec2{random.uniform(-22, 22), random.uniform(-22, 22)};
    if (norm(at - post) > 8) site.height_m[cell_at(at)] = 1;
  }
  return site;
}

TEST_CASE("On open ground a search covers 98% with little overlap, from its centre outward") {
  const auto [radius_m, range_m] =
      GENERATE(table<double, double>({{20, 3}, {10, 2}, {10, 3}, {5, 2}, {30, 2}, {40, 5}, {20, 1}}));
  const double turn_radius_m = GENERATE(0, 1, 2);
  CAPTURE(radius_m, range_m, turn_radius_m);
  const Route route = route_on(flat_site(140, 120), search_of(radius_m), {},
                               {.min_turn_radius_m = turn_radius_m, .sensor_range_m = range_m});
  const Search& search = route.stops.at(1).search.value();
  CHECK(search.covered_share >= 0.98);
  CHECK_THAT(measured_share(route), WithinAbs(search.covered_share, 0.01));
  // Turns cost a steered rover a fixed length, which counts for more in a small disc.
  const double least_m = std::numbers::pi * radius_m * radius_m / (2 * range_m);
  CHECK(search.length_m < 1.2 * least_m + 14 * turn_radius_m);
  CHECK(xy_of(route, route.stops[1].point) == post);
  // One that cannot turn within its swath must come back for the middle.
  if (turn_radius_m < range_m) CHECK(norm(xy_of(route, search.end_point) - post) > radius_m - 2 * range_m);
  CHECK(route.violations.empty());
  CHECK(route.narrow.empty());
}

TEST_CASE("A search goes round hazards, with its margin and its turning radius") {
  const double turn_radius_m = GENERATE(0, 2);
  for (int trial = 0; trial < trials(2); ++trial) {
    CAPTURE(turn_radius_m, trial);
    const Site site = rocky_site(static_cast<std::uint64_t>(trial) + 2, 5);
    Planner planner = planner_for(site, {.min_turn_radius_m = turn_radius_m});
    const Route route = planner.plan(search_of(20), {.zones = {{"Pit", {{post + Vec2{14, 0}}}, 3}}}).finish();
    const Search& search = route.stops.at(1).search.value();
    CHECK(Interval{0.85, 0.999}.contains(search.covered_share));
    CHECK_THAT(measured_share(route), WithinAbs(search.covered_share, 0.02));

    std::vector<Waypoint> pattern;
    for (std::size_t point = route.stops[1].point; point <= search.end_point; ++point)
      pattern.push_back({xy_of(route, point)});
    const Route checked = check_route(planner.graph(), pattern).finish();
    CHECK(checked.violations.empty());
    CHECK(checked.measures.margin_m >= 1.499);
  }
}

TEST_CASE("A search warns of ground that it cannot get to") {
  const Zone wall = rectangle({80, -5}, {82, 125});
  std::vector<Waypoint> waypoints = search_of(20);
  waypoints.pop_back();
  const Route route = route_on(flat_site(140, 120), waypoints, {.zones = {wall}});
  const Search& search = route.stops.at(1).search.value();
  CHECK(Interval{0.76, 0.83}.contains(search.covered_share));
  CHECK(is_in_rings(post + Vec2{16, 0}, search.uncovered));
  CHECK_THAT(joined(route.warnings), ContainsSubstring(R"(The search at waypoint 2 ("Post") covers only)"));

  // It is the route's end, and is exported and kept with it.
  CHECK(search.end_point == route.points.size() - 1);
  CHECK(route_json(route_from_json(route_json(route))) == route_json(route));
  MemorySink csv;
  route_format("csv").write(route, csv);
  CHECK(std::cmp_equal(std::ranges::count(csv.bytes, '\n'), route.points.size() + 1));
}

TEST_CASE("A search's radius is not an arrival radius, and its time counts") {
  const Route route = route_on(flat_site(140, 120), search_of(20));
  CHECK(route.stops[1].acceptance_radius_m == corner_radius_m);
  CHECK_THAT(route.legs[0].measures.time_s, WithinRel(route.stops[1].arrival_s + route.stops[1].search->time_s, 1e-9));
  CHECK_THAT(route.measures.time_s, WithinRel(route.measures.length_m, 1e-9));
  CHECK(route_on(flat_site(140, 120), search_of(2)).stops[1].search.value().covered_share == 1);
  CHECK_FAILS(route_on(flat_site(140, 120), search_of(301)), "bad_waypoints.*search radius .* from 0 to 300");
  CHECK_THAT(joined(route_on(flat_site(140, 120), search_of(20), {.model = Model::points}).warnings),
             ContainsSubstring("plans no searches"));
}

TEST_CASE("A search whose centre is undrivable starts from the nearest ground in its disc") {
  const Route route = route_on(flat_site(140, 120), search_of(20), {.zones = {{"Pond", {{post}}, 5}}});
  CHECK(Interval{5, 7}.contains(route.stops[1].snap_m));
  CHECK(route.stops[1].search.value().covered_share > 0.9);
}

TEST_CASE("On the competition site, searches in the best order break no limit") {
  const Site site = load(files_at(sample("dem/mdrs_urc2024_site_1m_cog.tif")));
  Random random(4);
  const double turn_radius_m = GENERATE(0, 1.5);
  Planner planner = planner_for(site, {.min_turn_radius_m = turn_radius_m});
  for (int trial = 0; trial < trials(1); ++trial) {
    std::vector<Waypoint> waypoints{{LatLon{38.425776, -110.784407}}};
    for (int target = 0; target < 3; ++target) {
      waypoints.push_back({.position = site.frame.position_of({random.uniform(40, 380), random.uniform(40, 430)}),
                           .search_radius_m = 15});
    }
    CAPTURE(turn_radius_m, trial);
    const Route route = planner.plan(waypoints, {.time_budget_s = 3600}).finish();
    CHECK(route.violations.empty());
    CHECK(std::ranges::count_if(route.stops, [](const Stop& stop) { return stop.search.has_value(); }) + 1 ==
          std::ssize(route.stops));
  }
}

}  // namespace
}  // namespace cairn::test
