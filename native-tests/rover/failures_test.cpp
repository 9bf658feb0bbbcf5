#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

/// Level, 100 m square, with its south-west corner at a place given in UTM zone 32N.
Site site_in_germany() {
  Site site = dem({100, 100}, [](Vec2) { return 0; });
  constexpr Vec2 corner{494'000, 5'420'000};
  site.frame =
      Frame(*Georeference::create(*parse_crs("EPSG:32632").horizontal, corner), {corner, {1, 0}, {0, 1}}, site.size());
  return site;
}

TEST_CASE("A waypoint off the terrain says by how far, and what slip would explain it") {
  const Site germany = site_in_germany();
  const auto inside = std::get<LatLon>(germany.frame.position_of({50, 50}));
  CHECK_FAILS(plan(germany, {inside, germany.frame.position_of({350, 50})}),
              "off_terrain: Waypoint 2.* 250 m off the terrain. Its centre");
  CHECK_FAILS(plan(germany, {LatLon{inside.lon_deg, inside.lat_deg}, inside}),
              "Waypoint 1.*km off.*latitude and longitude look swapped\\.");
  CHECK_FAILS(plan(germany, {inside, LatLon{inside.lat_deg, -inside.lon_deg}}), "minus sign too many");

  const Site utah = load(files_at(fixture("same-ground/plain.tif")));
  constexpr LatLon centre{38.4064, -110.7919};
  CHECK_FAILS(plan(utah, {centre, LatLon{38.4064, 110.7919}}),
              "off_terrain.*10,4\\d\\d km off.*is a minus sign missing\\?");
  CHECK_FAILS(plan(utah, {centre, LatLon{-110.7919, 38.4064}}), "off_terrain.*latitude and longitude look swapped");
  CHECK_FAILS(plan(utah, {centre, LatLon{110.7919, 38.4064}}), "look swapped, and is a minus sign missing");
  CHECK_FAILS(plan(utah, {centre, LatLon{-38.4064, 69.2081}}), "off_terrain");
  CHECK_FAILS(plan(utah, {centre, LatLon{0, 0}}), "off_terrain");
}

TEST_CASE("A waypoint just outside the edge snaps in") {
  CHECK_THAT(plan(site_in_germany(), {Vec2{493'998.5, 5'420'050.5}, Vec2{494'050, 5'420'050}}).stops[0].snap_m,
             WithinAbs(2, 0.01));
}

TEST_CASE("A waypoint at the foot of a cliff does not snap to its top") {
  const Site site = dem({30, 30}, [](Vec2 point) { return point.x < 2 ? 0 : 20; });
  CHECK_FAILS(plan(site, {Vec2{1.4, 15.5}, Vec2{25, 15}}), "undrivable_waypoint|no_route");
}

TEST_CASE("A waypoint on undrivable ground names the limit") {
  const Site site = dem({60, 30}, [](Vec2 point) { return 1.2 * std::max(point.x - 20, 0.0); });
  CHECK_FAILS(plan(site, {Vec2{5, 15}, Vec2{40, 15}}),
              "undrivable_waypoint: Waypoint 2.*slope is 50°, past max_climb_deg \\(36°\\)");
  CHECK_FAILS(plan(drawn({"######", "......", "......", "######"}), {Vec2{1, 2}, Vec2{5, 2}}, {.width_m = 3}),
              "too narrow for width_m");
}

TEST_CASE("A waypoint in a void says how far the data is") {
  const Site site = dem({60, 30}, [](Vec2 point) { return point.x < 20 ? 0 : NAN; });
  CHECK_FAILS(plan(site, {Vec2{5, 15}, Vec2{45, 15}}), "off_terrain.*unknown ground, 25 m off");
}

TEST_CASE("A leg without a route fails the whole plan, and is named") {
  const Site site = dem({60, 30}, [](Vec2 point) { return point.x < 40 ? 0 : 3; });
  Planner planner = planner_for(site);
  try {
    planner.plan({{Vec2{5, 15}}, {Vec2{30, 15}, "Post"}, {Vec2{55, 15}, "Mesa"}}).finish();
    FAIL("It found a route.");
  } catch (const Error& error) {
    CHECK(error.code == ErrorCode::no_route);
    CHECK(error.leg == 1);
    CHECK_THAT(error.what(), ContainsSubstring(R"(leg 2, from waypoint 2 ("Post") to waypoint 3 ("Mesa"))"));
  }
}

TEST_CASE("A mission needs two waypoints, of a kind that the terrain can place") {
  const Site site = dem({20, 20}, [](Vec2) { return 0; });
  CHECK_FAILS(plan(site, {Vec2{5, 5}}), "bad_waypoints.*at least one target");
  CHECK_FAILS(plan(site, {Vec2{5, 5}, LatLon{5, 5}}), "bad_waypoints.*no coordinate system");
  CHECK_FAILS(plan(site, {Vec2{5, 5}, Vec2{1e300, 5}}), "off_terrain");
}

TEST_CASE("Rover settings read from YAML or JSON as people write them") {
  const Rover expected{.width_m = 0.5, .max_climb_deg = 30};
  for (const char* text :
       {"width_m: 0.5\nmax_climb_deg: 30", "\uFEFF# Our rover\r\n\r\nMAX_CLIMB_DEG: 30  # wet\r\nWidth_m: 0,5\r\n",
        "{\n\t\"width_m\": 0.5,\n\t\"max_climb_deg\": \"30\"\n}",
        "team: x\nrover:\n  width-m: .5\n  max_climb_deg: 3e1"}) {
    CAPTURE(text);
    CHECK(read_rover(text) == expected);
  }
  CHECK(read_rover("width_m:\u00A00.5\rmax_climb_deg: 30") == expected);
  CHECK(read_rover("{}") == Rover{});
}

TEST_CASE("A bad rover setting is refused by name") {
  CHECK_FAILS(read_rover("width_m: 1\nmax_clim_deg: 30"),
              "bad_setting: Line 2: \"max_clim_deg\" is not a rover setting");
  CHECK_FAILS(read_rover("max_climb_deg: 95"), "max_climb_deg is 95; it must be from 1 to 89");
  CHECK_FAILS(read_rover("width_m: 80cm"), "width_m is \"80cm\"");
  CHECK_FAILS(read_rover("width_m: nan"), "width_m");
  CHECK_FAILS(read_rover("width_m:"), "width_m");
  CHECK_FAILS(read_rover("width_m: 1\nwidth_m: 2"), "twice");
  CHECK_FAILS(read_rover("obstacle_min_height_m: 2"), "above obstacle_max_height_m");
  CHECK_FAILS(read_rover("width_m = 1"), "lines such as");
  CHECK_FAILS(read_rover("\n"), "No rover settings");
  CHECK_FAILS(read_rover("width_m: " + std::string(100'000, '[')), "bad_setting");
}

}  // namespace
}  // namespace cairn::test
