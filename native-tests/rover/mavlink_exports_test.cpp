#include <algorithm>

#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/json.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

constexpr LatLon home{38.4064, -110.7919};
using Line = std::vector<Vec2>;

std::vector<Position> on_earth(const Line& line_m) {
  std::vector<Position> places;
  places.reserve(line_m.size());
  for (const Vec2 point_m : line_m) places.emplace_back(moved(home, point_m));
  return places;
}

Route route_along(const Line& line_m, std::vector<Zone> zones = {}) {
  Route route{
      .order = {0, 1}, .stops = {{}, {.point = line_m.size() - 1}}, .legs = {{0, 1}}, .zones = std::move(zones)};
  for (const Position& place : on_earth(line_m)) route.points.push_back({place});
  return route;
}

Line square(Vec2 middle, double half) {
  return {middle + Vec2{-half, -half}, middle + Vec2{half, -half}, middle + Vec2{half, half},
          middle + Vec2{-half, half}};
}

/// With a ragged edge, as if traced from a map.
Line blob(Vec2 middle, double radius, int corners) {
  Random random(3);
  Line ring;
  for (int corner = 0; corner < corners; ++corner) {
    const double angle = 2 * M_PI * corner / corners;
    ring.push_back(middle + Vec2{std::cos(angle), std::sin(angle)} * radius * random.uniform(0.9, 1));
  }
  return ring;
}

std::string written(const Route& route, std::string_view format) {
  MemorySink sink;
  route_format(format).write(route, sink);
  return sink.bytes;
}

std::string warnings_of(const Route& route, std::string_view format) {
  return joined(route_format(format).warnings(route));
}

/// The fence of a plan, judged as an autopilot judges it.
class Fence {
 public:
  explicit Fence(const Route& route) : json(Json::parse(written(route, "plan")).at("geoFence")) {}

  [[nodiscard]] bool forbids(Vec2 point_m) const {
    const auto breaches_circle = [&](const Json& entry) {
      return (norm(offset_m(entry["circle"]["center"]) - point_m) < entry["circle"]["radius"].get<double>()) !=
             entry["inclusion"];
    };
    const auto breaches_polygon = [&](const Json& entry) {
      const int winding = windings(entry["polygon"], point_m);
      CHECK((winding == 0 || winding == -1));
      return (winding != 0) != entry["inclusion"];
    };
    return std::ranges::any_of(json["circles"], breaches_circle) ||
           std::ranges::any_of(json["polygons"], breaches_polygon);
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 4 + 13 * json["circles"].size();
    for (const Json& entry : json["polygons"]) total += 2 + 8 * entry["polygon"].size();
    return total;
  }

  Json json;

 private:
  /// To the 7 decimals that are uploaded.
  static Vec2 offset_m(const Json& pair) {
    return east_north_m(home, {round_to(pair[0], 1e7), round_to(pair[1], 1e7)});
  }

  /// Anticlockwise.
  static int windings(const Json& polygon, Vec2 point_m) {
    double angle = 0;
    for (Vec2 from = offset_m(polygon.back()) - point_m; const Json& corner : polygon) {
      const Vec2 to = offset_m(corner) - point_m;
      angle += std::atan2(cross(from, to), dot(from, to));
      from = to;
    }
    return static_cast<int>(std::lround(angle / (2 * M_PI)));
  }
};

TEST_CASE("A mission reads back with its speed, stops and reversing") {
  const std::string format = GENERATE("plan", "waypoints");
  Route route = route_along({{0, 0}, {10, 0}, {10, 10}, {10, 5}, {20, 5}, {30, 0}});
  route.rover.speed_m_s = 0.6;
  route.points[1].must_stop = true;
  route.points[3].is_reversed = true;
  route.stops[1].acceptance_radius_m = 2;
  const WaypointList list = read_route(written(route, format), FrameKind::geographic);
  CHECK(list.warnings.empty());
  CHECK(read_waypoints(written(route, format), FrameKind::geographic).warnings.empty());
  std::string manner;
  for (const Waypoint& point : list.waypoints) {
    CHECK(point.speed_m_s == 0.6);
    manner += fmt::format("{}{}{} ", point.is_reversed ? "back " : "", point.must_stop ? "stop " : "",
                          point.arrival_radius_m.value());
  }
  CHECK(manner == "0.5 stop 0.1 stop 0.1 back stop 0.1 0.5 2 ");
}

TEST_CASE("A route that was kept without its rover is driven at its own speed") {
  Route route = route_along({{0, 0}, {10, 0}});
  route.measures = {.length_m = 10, .time_s = 25};
  Json json = route_json(route);
  json.erase("rover");
  CHECK_THAT(written(route_from_json(json), "waypoints"), ContainsSubstring("\t178\t1\t0.4\t-1\t"));
}

TEST_CASE("A plan has only whole numbers where Mission Planner declares them") {
  Route route = route_along({{0, 0}, {10, 0}});
  route.rover.speed_m_s = 0.3;
  const Json mission = Json::parse(written(route, "plan"))["mission"];
  for (const char* key : {"cruiseSpeed", "hoverSpeed", "firmwareType", "vehicleType", "version"}) {
    CHECK(mission.at(key).is_number_integer());
  }
  for (const Json& item : mission.at("items")) {
    for (const char* key : {"command", "frame", "doJumpId"}) CHECK(item.at(key).is_number_integer());
    CHECK(std::ranges::count_if(item.at("params"), &Json::is_number) == 7);
  }
}

TEST_CASE("Every kind of zone becomes a fence") {
  const Line wall = square({0, 0}, 70);
  const Route route =
      route_along({{0, 0}, {20, 0}},
                  {{.rings = {on_earth({{0, 10}, {10, 10}, {10, 20}})}, .is_fence = true},
                   {.rings = {on_earth(square({30, -20}, 8)), on_earth(square({30, -20}, 2))}},
                   {.rings = {on_earth(square({0, 0}, 500)), on_earth(square({-20, 0}, 70))}},
                   {.rings = {on_earth(square({0, 20}, 70)), on_earth(square({-20, -20}, 3))}, .is_keep_in = true},
                   {.rings = {on_earth({{0, 0}})}, .radius_m = 80, .is_keep_in = true},
                   {.rings = {on_earth(wall)}, .is_fence = true},
                   {.rings = {on_earth({wall.back(), wall.front()})}, .is_fence = true}});
  const Fence fence(route);
  CHECK(fence.json["polygons"].size() == 6);
  // One that only each zone in turn forbids.
  for (const Vec2 point_m : Line{{5, 10}, {10, 15}, {36, -20}, {55, 0}, {0, -55}, {-20, -20}, {-65, 65}, {0, 75}}) {
    CAPTURE(point_m.x, point_m.y);
    CHECK(fence.forbids(point_m));
  }
  for (const Vec2 point_m : Line{{0, 0}, {20, 0}, {5, 10.3}, {8, 13}, {45, 40}}) CHECK_FALSE(fence.forbids(point_m));
  CHECK_THAT(warnings_of(route, "plan"), ContainsSubstring("replaces the rover's fence") &&
                                             !ContainsSubstring("leaves") && !ContainsSubstring("FENCE_MARGIN"));
  CHECK_THAT(warnings_of(route, "waypoints"), ContainsSubstring("carries no fence"));
}

TEST_CASE("A route does not trip its own fence") {
  const Zone pit{"Pit", {on_earth({{10, 4}})}, 2.1};
  const Route near = route_along({{0, 0}, {400, 0}}, {pit});
  CHECK_THAT(warnings_of(near, "plan"),
             ContainsSubstring("FENCE_MARGIN to 1.3") && ContainsSubstring("FENCE_TYPE to 4"));
  CHECK_THAT(written(near, "param"), ContainsSubstring("\nFENCE_MARGIN,1.3\n") &&
                                         ContainsSubstring("\nFENCE_TYPE,4\n") &&
                                         ContainsSubstring("\nFENCE_ACTION,2\n"));

  const Route through = route_along({{0, 4}, {20, 4}}, {pit, {.rings = {on_earth(square({0, 0}, 50))}}});
  CHECK(Fence(through).bytes() == 4);
  CHECK_THAT(warnings_of(through, "plan"), ContainsSubstring(R"(enters or touches zone 1 ("Pit"), zone 2.)"));

  // ArduPilot would find the end of this route 1,002.3 m north of the centre.
  const Route far = route_along({{0, 0}, {0, 999.5}}, {{"", {on_earth({{0, 0}})}, 1000, false, true}});
  CHECK_THAT(Fence(far).json["circles"].at(0)["circle"]["radius"].get<double>(),
             WithinAbs(1002.3 + far.rover.width_m / 2, 0.05));

  const Route beside =
      route_along({{0, 0}, {20, 0}}, {{.rings = {on_earth({{0, 0.25}, {20, 0.25}})}, .is_fence = true}});
  CHECK(Fence(beside).forbids({10, 0.25}));
  CHECK_FALSE(Fence(beside).forbids({10, 0.2}));
}

TEST_CASE("A fence with too many corners is coarsened, and never frees forbidden ground") {
  const int corners = GENERATE(60, 700);
  const Line outer = blob({0, 0}, 100, corners);
  const Line inner = blob({10, 22}, 20, corners);
  const Route route = route_along({{-60, 0}, {80, 0}},
                                  {{.rings = {on_earth(inner)}}, {.rings = {on_earth(outer)}, .is_keep_in = true}});
  const Fence fence(route);
  CHECK(Interval{660, 672}.contains(static_cast<double>(fence.bytes())));
  for (std::size_t index = 0; index < inner.size(); ++index) {
    CHECK(fence.forbids(lerp(inner[index], {10, 22}, 0.01)));
    CHECK(fence.forbids(outer[index] * 1.002));
  }
  for (int x_m = -60; x_m <= 80; ++x_m) CHECK_FALSE(fence.forbids({1.0 * x_m, 1.5}));
  CHECK_THAT(warnings_of(route, "plan"), ContainsSubstring("forbids more ground than zone 1, zone 2"));
}

TEST_CASE("Of too many zones, those nearest the route are kept") {
  const int count = GENERATE(40, 60);
  std::vector<Zone> zones;
  for (int index = count; index > 0; --index) zones.push_back({.rings = {on_earth(square({5, 10.0 * index}, 2))}});
  const Route route = route_along({{0, 0}, {20, 0}}, zones);
  const Fence fence(route);
  CHECK(fence.bytes() <= 672);
  for (int index = 1; index <= count; ++index) CHECK(fence.forbids({6.9, 10.0 * index + 1.9}) == (index <= 51));
  CHECK((warnings_of(route, "plan").find("leaves out zone 1, zone 2") != std::string::npos) == (count > 51));
}

TEST_CASE("Zones in x and y are placed by the site") {
  const Site site = load(files_at(fixture("same-ground/plain.tif")));
  const Position centre = site.frame.georeference().crs_point_of(moved(home, {3, 6})).value();
  const Route route = route_along({{0, 0}, {5, 0}}, {{"", {{centre}}, 2}});
  CHECK_THAT(warnings_of(route, "plan"), ContainsSubstring("leaves out zone 1, since x and y"));
  const ExportedFile file = export_files({"a.plan"}, {planner_for(site).graph(), {}, &route}).at(0);
  const Zone zone = read_zones(file.bytes, FrameKind::geographic).zones.at(0);
  CHECK(distance_m(std::get<LatLon>(zone.rings[0][0]), moved(home, {3, 6})) < 1e-3);
  CHECK_THAT(joined(file.warnings), ContainsSubstring("replaces") && !ContainsSubstring("leaves out"));
}

TEST_CASE("A mission that will not fit, or is not safe, says so") {
  // Home and the speed are items too.
  CHECK(warnings_of(route_along(blob({}, 100, 306)), "waypoints").empty());
  CHECK_THAT(warnings_of(route_along(blob({}, 100, 307)), "waypoints"), ContainsSubstring("8 KB"));
  CHECK_THAT(warnings_of(route_along(blob({}, 100, 700)), "plan"),
             ContainsSubstring("702 items") && ContainsSubstring("655"));
  Route route = route_along({{0, 0}, {5, 0}});
  route.violations.emplace_back();
  for (const char* format : {"plan", "waypoints", "yaml"}) {
    CHECK_THAT(warnings_of(route, format), ContainsSubstring("not safe to drive"));
  }
}

TEST_CASE("The parameters are in each ground station's own format") {
  const auto settings = [](const std::string& text) {
    std::vector<std::string_view> lines = split(text, "\n");
    std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
    return std::vector<std::string>(lines.begin(), lines.end());
  };
  Route route = route_along({{0, 0}, {5, 0}});
  CHECK(settings(written(route, "param")) ==
        std::vector<std::string>{"WP_RADIUS,0.5", "WP_SPEED,1", "WP_PIVOT_ANGLE,60"});
  route.rover = {.speed_m_s = 1.5, .min_turn_radius_m = 2};
  CHECK(settings(written(route, "params")) ==
        std::vector<std::string>{"1\t1\tWP_RADIUS\t0.5\t9", "1\t1\tWP_SPEED\t1.5\t9", "1\t1\tTURN_RADIUS\t2\t9",
                                 "1\t1\tWP_PIVOT_ANGLE\t0\t4"});
}

TEST_CASE("nav2's legs are short, and reversing is a warning") {
  Route route = route_along({{0, 0}, {0, 100}, {0, 95}});
  CHECK(warnings_of(route, "yaml").empty());
  route.points[2].is_reversed = true;
  const std::string text = written(route, "yaml");
  const std::vector<Waypoint> points = read_route(text, FrameKind::geographic).waypoints;
  REQUIRE(points.size() == 8);
  for (std::size_t index = 1; index < points.size(); ++index) {
    CHECK(distance_m(std::get<LatLon>(points[index - 1].position), std::get<LatLon>(points[index].position)) <= 20);
  }
  CHECK_THAT(text, !ContainsSubstring("yaw: -1.5708"));
  CHECK_THAT(warnings_of(route, "yaml"), ContainsSubstring("The route reverses"));
}

}  // namespace
}  // namespace cairn::test
