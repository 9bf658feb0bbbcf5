#include <queue>

#include "cairn/base/random.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/terrain/friction.hpp"
#include "cairn/terrain/raster/geotiff_writer.hpp"
#include "rover/field_run.hpp"

namespace cairn::test {
namespace {

const std::vector<Waypoint> across_the_wash{{Vec2{10.5, 30.5}}, {Vec2{70.5, 30.5}}};

Site site_in(const std::string& crs, Vec2 corner, Vec2 cell, GridSize size) {
  const Frame frame(Georeference::create(parse_crs(crs).horizontal.value(), corner).value(),
                    {corner, {cell.x, 0}, {0, cell.y}}, size);
  return {.frame = frame,
          .height_m = Grid<float>(size),
          .facts = {.bounds = frame.lattice().bounds(size), .height_m = {0, 0}}};
}

Friction friction_from(const Frame& frame, const Grid<float>& factors, const Site& site) {
  MemorySink file;
  write_geotiff(frame, {{"friction", factors}}, file);
  const MemoryTree files({{"sand.tif", file.bytes}});
  return read_friction(files, site).finish();
}

TEST_CASE("A metre of a soft zone costs its factor, and takes longer only by its speed factor") {
  const Site site = flat_site(80, 60);
  const Zone wash = rectangle({30, -5}, {40, 65});
  const auto across = [&](const Zone& zone) {
    return route_on(site, across_the_wash, {.soft_zones = {zone}}).measures;
  };
  CHECK_THAT(across(soft(wash, 4)).cost, WithinAbs(50 + 4 * 10, 1e-6));
  CHECK_THAT(across(soft(wash, 4)).time_s, WithinAbs(60, 1e-6));
  CHECK_THAT(across(soft(wash, 4)).soft_m, WithinAbs(10, 1));
  CHECK_THAT(across(wash).cost, WithinAbs(50 + 3 * 10, 1e-6));
  CHECK_THAT(across(soft(wash, {}, 0.5)).cost, WithinAbs(50 + 2 * 10, 1e-6));
  CHECK_THAT(across(soft(wash, 1, 0.25)).time_s, WithinAbs(50 + 4 * 10, 1e-6));
  // Narrower than a cell, and off its centre.
  CHECK_THAT(across(soft(rectangle({30, -5}, {30.25, 65}), 41)).cost, WithinAbs(60 + 10, 1e-6));
  CHECK_FAILS(across(soft(wash, 0.5)), "bad_setting.*Soft zone 1 has a cost_factor of 0.5");
  CHECK_FAILS(across({.rings = {{Vec2{1, 1}, Vec2{9, 9}}}, .is_fence = true}), "has no inside");
}

TEST_CASE("A route goes round soft ground only where that is cheaper") {
  const Site site = flat_site(80, 60);
  const Box patch{{30, 50}, {18, 43}};
  const Rover rover = GENERATE(Rover{}, Rover{.min_turn_radius_m = 2});
  const auto inside_m = [&](double factor) {
    const Zone zone = soft(rectangle(patch.low(), patch.high()), factor);
    return length_in(route_on(site, across_the_wash, {.soft_zones = {zone}}, rover), patch);
  };
  CHECK_THAT(inside_m(1.1), WithinAbs(20, 0.5));
  CHECK(inside_m(5) < 0.5);
}

TEST_CASE("On random friction, the cost is that of an independent Dijkstra") {
  Random random(3);
  for (int trial = 0; trial < trials(3); ++trial) {
    Site site = flat_site(40, 30);
    Grid<float>& factors = site.friction.emplace(Friction{.factors = Grid<float>(site.size())}).factors;
    for (float& factor : factors.values())
      factor = random.uniform() < 0.4 ? static_cast<float>(random.uniform(1, 9)) : 1;
    Grid<double> costs(site.size(), HUGE_VAL);
    std::priority_queue<std::pair<double, Cell>, std::vector<std::pair<double, Cell>>, std::greater<>> queue;
    for (queue.emplace(0, Cell{8, 15}); !queue.empty();) {
      const auto [cost, cell] = queue.top();
      queue.pop();
      if (!std::isinf(costs[cell])) continue;
      costs[cell] = cost;
      site.size().for_each_near(cell, {2, 2}, [&, cell = cell, cost = cost](Cell next) {
        if (std::gcd(next.col - cell.col, next.row - cell.row) != 1) return;
        double sum = 0;
        for (int step = 0; step < 40; ++step)
          sum += factors[cell_at(lerp(centre_of(cell), centre_of(next), (step + 0.5) / 40))];
        queue.emplace(cost + norm(as_vector(next - cell)) * sum / 40, next);
      });
    }
    const Route route = route_on(site, {{Vec2{8.5, 15.5}}, {Vec2{31.5, 14.5}}}, {}, {.position_error_m = 0});
    CHECK_THAT(route.measures.cost, WithinRel(costs[{31, 14}], 1e-9));
  }
}

TEST_CASE("A soft zone is never a fence, and a no-go zone is never soft") {
  const Site site = site_in("EPSG:32612", {518'000, 4'250'000}, {1, 1}, {80, 60});
  const Zone wash = soft(rectangle({518'030, 4'249'990}, {518'040, 4'250'070}, "Wash"), 4);
  const std::vector<Waypoint> waypoints{{Vec2{518'010, 4'250'030}}, {Vec2{518'070, 4'250'030}}};
  const Mission mission{waypoints, {}, {.soft_zones = {wash}}};
  Planner planner = planner_for(site);
  const Route route = planner.plan(waypoints, mission.options).finish();
  const std::vector<ExportedFile> files = export_files({"route.plan", "map.pgm"}, {planner.graph(), mission, &route});
  CHECK(Json::parse(files[0].bytes)["geoFence"]["polygons"].empty());
  const Route plain = planner.plan(waypoints).finish();
  CHECK(export_files({"map.pgm"}, {planner.graph(), {}, &plain})[0].bytes == files[1].bytes);
  CHECK(plain.measures.cost < route.measures.cost - 25);
  CHECK_FAILS(planner.plan(waypoints, {.zones = {wash}}).finish(), "no_route");
  CHECK_THAT(joined(planner.graph().surface().keepout().warnings()), ContainsSubstring("never crossed"));
}

TEST_CASE("Friction in another system lands on the same ground") {
  const Site site = site_in("EPSG:32612", {518'000, 4'250'000}, {1, 1}, {80, 60});
  const auto [lat_deg, lon_deg] = std::get<LatLon>(site.frame.position_of({40, 30}));
  const Site degrees = site_in("EPSG:4326", {lon_deg - 0.001, lat_deg - 0.001}, {4e-6, 4e-6}, {500, 500});
  Grid<float> factors(degrees.size(), 1);
  // The quarter north-east of the site's middle.
  factors.size().for_each_near({400, 400}, {150, 150}, [&](Cell cell) { factors[cell] = 5; });
  const Friction friction = friction_from(degrees.frame, factors, site);
  CHECK(friction.covered_share == 1);
  CHECK(friction.warnings.empty());
  CHECK(friction.factors[{41, 31}] == 5);
  CHECK(friction.factors[{79, 59}] == 5);
  CHECK(friction.factors[{38, 31}] == 1);
  CHECK(friction.factors[{41, 28}] == 1);
}

TEST_CASE("Friction says what it lacks, and is kept in a site file") {
  Site site = site_in("EPSG:32612", {518'000, 4'250'000}, {1, 1}, {80, 60});
  const Site half = site_in("EPSG:32612", {518'000, 4'250'000}, {10, 10}, {4, 6});
  Grid<float> factors(half.size(), 2);
  factors[{0, 0}] = 0.3F;
  site.friction = friction_from(half.frame, factors, site);
  CHECK_THAT(joined(site.friction->warnings),
             ContainsSubstring("1 pixels under 1") && ContainsSubstring("50% of the site"));
  const Planner planner = planner_for(site);
  const Site reopened = load({{"site.cairn", export_files({"site.cairn"}, {planner.graph(), {}})[0].bytes}});
  CHECK(reopened.friction.value().factors == site.friction->factors);

  const std::vector<Waypoint> waypoints{{Vec2{518'010.5, 4'250'030.5}}, {Vec2{518'070.5, 4'250'030.5}}};
  CHECK_THAT(route_on(reopened, waypoints).measures.time_s, WithinRel(60, 1e-3));
  CHECK_THAT(route_on(reopened, waypoints, {}, {.friction_slowdown = 1}).measures.time_s, WithinRel(60 + 29.5, 1e-3));

  const Site elsewhere = site_in("EPSG:32612", {530'000, 4'250'000}, {10, 10}, {4, 6});
  CHECK_FAILS(friction_from(elsewhere.frame, factors, site), "off_terrain.*sand.tif has no values on the terrain");
  const MemoryTree text({{"sand.csv", "1,2\n"}});
  CHECK_FAILS(read_friction(text, site).finish(), "sand.csv: Friction must be a GeoTIFF");
}

TEST_CASE("A rover inside a no-go zone is led out by the shortest way, and never back in") {
  const Site site = flat_site(80, 60);
  const Box wash{{30, 50}, {12, 48}};
  const Rover rover = GENERATE(Rover{}, Rover{.min_margin_m = 1}, Rover{.min_turn_radius_m = 1.5});
  const PlanOptions options{.zones = {rectangle({2, 2}, {4, 4}), rectangle(wash.low(), wash.high(), "Wash")},
                            .from = Vec2{34, 30}};
  const Route route = route_on(site, across_the_wash, options, rover);
  CHECK(xy_of(route, 0) == Vec2{34, 30});
  CHECK_THAT(length_in(route, wash), WithinAbs(4, 0.3));
  CHECK(route.escape.value().zones == std::vector<std::size_t>{1});
  CHECK(route.violations.empty());
  CHECK_THAT(route.warnings.at(0), ContainsSubstring(R"(The rover is in no-go zone 2 ("Wash"))"));
  CHECK(route_from_json(route_json(route)).escape.value().length_m == route.escape->length_m);
}

TEST_CASE("The way out keeps every other limit") {
  // A trench lies along the nearest side.
  const Site site =
      dem({80, 60}, [](Vec2 point) { return std::abs(point.x - 31) < 1 && std::abs(point.y - 30) < 22 ? -2 : 0; });
  const Zone wash = rectangle({30, 12}, {50, 48});
  const Route route = route_on(site, across_the_wash, {.zones = {wash}, .from = Vec2{37, 30}});
  CHECK(route.violations.empty());
  CHECK_THAT(length_in(route, {{30, 50}, {12, 48}}), WithinAbs(13, 0.5));

  const Zone ring{.rings = {rectangle({20, 5}, {60, 55}).rings[0], wash.rings[0]}};
  CHECK_FAILS(route_on(site, across_the_wash, {.zones = {wash, ring}, .from = Vec2{40, 30}}),
              "undrivable_waypoint.*no safe way out");
  // A target in a zone is still refused, and a fence is never lifted.
  CHECK_FAILS(route_on(site, {{Vec2{60, 30}}, {Vec2{40, 30}}}, {.zones = {wash}}), "undrivable_waypoint.*is in no-go");
  const Zone fence{.rings = {{Vec2{60, -5}, Vec2{60, 65}}}, .is_fence = true};
  CHECK_FAILS(route_on(site, across_the_wash, {.zones = {fence}, .from = Vec2{59.8, 30}}), "no_route");
}

TEST_CASE("A rover outside its keep-in zone is led back in") {
  Zone course = rectangle({40, 5}, {78, 55}, "Course");
  course.is_keep_in = true;
  const Route route = route_on(flat_site(80, 60), across_the_wash, {.zones = {course}});
  CHECK_THAT(route.escape.value().length_m, WithinAbs(31, 1));
  CHECK_THAT(route.warnings.at(0), ContainsSubstring("the area outside keep-in zone 1"));
}

}  // namespace
}  // namespace cairn::test
