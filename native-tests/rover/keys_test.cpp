#include "cairn/rover/json.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

/// The warnings for a mission of one waypoint and one zone, with more keys in each.
std::string warnings_with(const std::string& mission, const std::string& waypoint = "", const std::string& zone = "") {
  const std::string zones = zone.empty() ? "" : fmt::format(R"("zones": [{{{}}}],)", zone);
  KeyCheck keys;
  mission_from_json(
      Json::parse(fmt::format(R"({{{} {} "waypoints": [{{{} "x": 1, "y": 2}}]}})", mission, zones, waypoint)), keys);
  return joined(keys.warnings());
}

TEST_CASE("A near miss is refused, with the right key") {
  for (const char* key : {"zone", "Zones", "ZONES", "zoens", "zonse", "avoid", "no_go"}) {
    CHECK_FAILS(warnings_with(fmt::format(R"("{}": [],)", key)), fmt::format(R"(bad_usage: "{}".*Write zones)", key));
  }
  for (const char* key : {"arrival_radius", "arrivalRadiusM", "arrival_radius_ft", "arival_radius_m", "radius_m"}) {
    CHECK_FAILS(warnings_with("", fmt::format(R"("{}": 2,)", key)), "Write arrival_radius_m");
  }
  CHECK_FAILS(warnings_with(R"("heading": 90,)"), "Write heading_deg");
  CHECK_FAILS(warnings_with("", "", R"("polygon": [], "keepIn": true)"), "Write keep_in");
  CHECK_FAILS(warnings_with("", "", R"("polygon": [], "hole": [])"), "Write holes");
  CHECK_FAILS(zones_from_json(Json::parse(R"([{"centre": {}, "radius_m": 1}])")), "Write center");
}

TEST_CASE("A setting in the wrong place is refused") {
  for (const char* key : {"max_climb_deg", "maxClimbDeg", "max_climb"}) {
    CHECK_FAILS(warnings_with(fmt::format(R"("{}": 1,)", key)), "bad_setting.*write rover.max_climb_deg");
  }
  CHECK_FAILS(warnings_with("", R"("max_snap_m": 1,)"), "rover.max_snap_m");
  CHECK_FAILS(warnings_with(R"("arrival_radius_m": 1,)"), "Give each waypoint");
  CHECK_FAILS(warnings_with("", "", R"("fence": [], "radius_m": 3)"), "both fence and radius_m");
  CHECK_FAILS(warnings_with("", "", R"("fence": [], "keep_in": true)"), "both fence and keep_in");
  KeyCheck keys;
  CHECK_FAILS(drive_from_json(Json::array(), {{"max_climb_deg", 1}}, keys), "not a key of the limits");
  CHECK_FAILS(keys.check({{"zones", true}}, {"the call", {"signal"}}), "Give it as zones, in the mission");
}

TEST_CASE("A program's own keys are only a warning") {
  CHECK(warnings_with(R"("team": "A",)") == R"("team" is not a key of the mission, and was ignored. )");
  for (const char* key :
       {"id", "name", "alt", "height", "order", "zone", "step", "speed", "speed_m_s", "width", "lng"}) {
    CHECK_THAT(warnings_with("", fmt::format(R"("{}": 1,)", key)),
               ContainsSubstring(key) && ContainsSubstring("ignored"));
  }
  CHECK_THAT(warnings_with("", R"("radius": 4, "arrival_radius_m": 2,)"), ContainsSubstring("\"radius\""));
}

TEST_CASE("What Cairn gives can be given back without a warning") {
  const Route route = plan(dem({20, 20}, [](Vec2) { return 0; }), {Vec2{6, 6}, Vec2{13, 6}});
  const Json json = route_json(route);
  Json points = json["points"];
  points[0].update(json["stops"][0]);
  points[1]["speed_m_s"] = 2;
  const Json mission = mission_json({.options = {.from = Vec2{}, .heading_deg = 90}});
  KeyCheck keys;
  CHECK(drive_from_json(points, mission, keys).options.heading_deg == 90);
  CHECK(drive_from_json(points, json, keys).waypoints.at(1).speed_m_s == 2);
  CHECK(mission_from_json({{"waypoints", json["points"]}}, keys).waypoints.size() == route.points.size());
  CHECK(keys.warnings().empty());
}

TEST_CASE("A route that is not whole is refused") {
  Json json = route_json(plan(dem({20, 20}, [](Vec2) { return 0; }), {Vec2{6, 6}, Vec2{13, 6}, Vec2{13, 13}}));
  const auto trim = [](Json& list) { list.erase(list.size() - 1); };
  SECTION("points") { trim(json["points"]); }
  SECTION("stops") { trim(json["stops"]); }
  SECTION("order") { trim(json["order"]); }
  SECTION("legs") { trim(json["legs"]); }
  SECTION("profile") { trim(json["profile"]["height_m"]); }
  SECTION("index") { json["stops"][1]["point"] = -1; }
  SECTION("kinds") { json["points"][1].update({{"lat", 1}, {"lon", 1}}); }
  SECTION("zone") { json["zones"].push_back({{"polygon", Json::array()}}); }
  CHECK_FAILS(route_from_json(json), "bad_usage: The route is not whole");
}

}  // namespace
}  // namespace cairn::test
