#include "cairn/geo/waypoints/read.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

constexpr LatLon home{38.4, -110.8};

struct Row {
  int command = 16;
  /// From home. Nothing is written as 0, 0.
  std::optional<Vec2> offset_m;
  std::array<double, 3> params{};
};

/// The same mission must read alike in both formats.
WaypointList driven(const std::vector<Row>& rows) {
  std::string wpl = fmt::format("QGC WPL 110\n0 1 0 16 0 0 0 0 {} {} 0 1\n", home.lat_deg, home.lon_deg);
  std::string items;
  for (int number = 0; const auto& [command, offset_m, params] : rows) {
    const auto [lat, lon] = offset_m ? moved(home, *offset_m) : LatLon{};
    const auto [first, second, third] = params;
    wpl += fmt::format("{} 0 3 {} {} {} {} 0 {} {} 0 1\n", ++number, command, first, second, third, lat, lon);
    items += fmt::format(R"({}{{"command": {}, "frame": 3, "doJumpId": {}, "params": [{}, {}, {}, null, {}, {}, 0]}})",
                         items.empty() ? "" : ",", command, number, first, second, third, lat, lon);
  }
  WaypointList list = read_route(wpl, FrameKind::geographic);
  const WaypointList of_plan =
      read_route(fmt::format(R"({{"mission": {{"plannedHomePosition": [{}, {}, 0], "items": [{}]}}}})", home.lat_deg,
                             home.lon_deg, items),
                 FrameKind::geographic);
  CHECK(of_plan.waypoints == list.waypoints);
  CHECK(of_plan.warnings == list.warnings);
  return list;
}

Vec2 offset_of(const Waypoint& point) { return east_north_m(home, std::get<LatLon>(point.position)); }

std::vector<long> metres_east(const WaypointList& list) {
  std::vector<long> found;
  found.reserve(list.waypoints.size());
  for (const Waypoint& point : list.waypoints) found.push_back(std::lround(offset_of(point).x));
  return found;
}

Row east(double metres, int command = 16) { return {command, Vec2{metres, 0}}; }

TEST_CASE("A rover skips the commands for aircraft") {
  const WaypointList list = driven({east(5, 22), east(10), east(15, 82), east(20, 31), east(25, 19), east(30, 21)});
  CHECK(metres_east(list) == std::vector<long>{0, 10, 25});
  CHECK_THAT(joined(list.warnings), ContainsSubstring("as a rover skips them: items 1, 3, 4, 6."));
  CHECK_THAT(joined(driven({east(5), {213}}).warnings), ContainsSubstring("not checked, during: item 2."));
}

TEST_CASE("Holds, speeds, reversing and radii belong to the points that they govern") {
  const WaypointList list = driven({{178, {}, {1, 0.8, -1}},
                                    {16, Vec2{0, 0}},
                                    {16, Vec2{10, 0}, {1, 0.1}},
                                    {194, {}, {1}},
                                    {178, {}, {1, -1, -1}},
                                    {16, Vec2{5, 0}, {0.5, 2}},
                                    {194, {}, {0}},
                                    {178, {}, {1, 0.01, -1}},
                                    east(20),
                                    {93, {}, {5}}});
  // Home is the first waypoint, and so adds no run.
  REQUIRE(metres_east(list) == std::vector<long>{0, 10, 5, 20});
  CHECK(list.warnings.empty());
  const auto manner = [&](std::size_t index) {
    const Waypoint& point = list.waypoints[index];
    return std::tuple(point.must_stop, point.is_reversed, point.speed_m_s, point.arrival_radius_m);
  };
  CHECK(manner(1) == std::tuple(true, false, 0.8, 0.1));
  CHECK(manner(2) == std::tuple(false, true, 0.8, 2.0));
  CHECK(manner(3) == std::tuple(true, false, 0.05, std::nullopt));
}

TEST_CASE("A loiter circle is entered at its nearest point, and driven round") {
  const Vec2 centre{30, 0};
  const auto [turns, radius, swept_turns] =
      GENERATE(std::array{1.0, 10.9, -1.0}, std::array{2.7, -10.0, 2.0}, std::array{0.25, 10.0, -0.25});
  const std::vector<Waypoint> points = driven({{18, centre, {turns, 0, radius}}}).waypoints;
  CHECK(norm(offset_of(points.at(1)) - Vec2{20, 0}) < 1e-3);
  double swept_rad = 0;
  for (std::size_t index = 2; index < points.size(); ++index) {
    const Vec2 from = offset_of(points[index - 1]) - centre;
    const Vec2 to = offset_of(points[index]) - centre;
    CHECK(Interval{9.989, 10.001}.contains(norm(lerp(from, to, 0.5))));
    swept_rad += std::atan2(cross(from, to), dot(from, to));
  }
  CHECK_THAT(swept_rad / (2 * M_PI), WithinAbs(swept_turns, 1e-4));
}

TEST_CASE("A circle about the rover itself is entered straight ahead") {
  const WaypointList list = driven({east(10), {18, {}, {1, 0, 4}}, east(30)});
  CHECK(metres_east(list).at(2) == 14);
  CHECK(metres_east(list).rbegin()[1] == 14);
  CHECK(metres_east(driven({east(10), {18, Vec2{50, 0}, {0, 0, 4}}})) == std::vector<long>{0, 10});
}

TEST_CASE("Jumps and a new home are followed") {
  const WaypointList ahead = driven({east(10), {177, {}, {4, -1}}, east(20), east(30)});
  CHECK(metres_east(ahead) == std::vector<long>{0, 10, 30});
  CHECK_THAT(joined(ahead.warnings), ContainsSubstring("a jump passes over were skipped: item 3."));
  CHECK(metres_east(driven({east(10), east(20), {177, {}, {1, 0}}})) == std::vector<long>{0, 10, 20});
  CHECK(metres_east(driven({{600, {}, {7}}, east(10), east(20), {601, {}, {7, -1}}})) ==
        std::vector<long>{0, 10, 20, 10, 20});
  CHECK(metres_east(driven({{177, {}, {1, -1}}, east(10), east(-5, 179), {20}})) == std::vector<long>{0, 10, -5});
}

TEST_CASE("As waypoints, a mission is still every destination and nothing more") {
  const std::string text =
      "QGC WPL 110\n0 1 0 16 0 0 0 0 1 9 0 1\n1 0 3 16 1 2 0 0 1 9 0 1\n2 0 3 22 0 0 0 0 2 9 0 1\n"
      "3 0 3 18 1 0 10 0 3 9 0 1\n";
  CHECK(read_waypoints(text, FrameKind::geographic).waypoints ==
        std::vector<Waypoint>{{LatLon{1, 9}, "Home"}, {LatLon{1, 9}}, {LatLon{2, 9}}, {LatLon{3, 9}}});
}

TEST_CASE("An inclusion fence is one zone to keep in") {
  const std::vector<Zone> zones = read_zones(R"({"geoFence": {
      "polygons": [{"inclusion": true, "polygon": [[1, 1], [2, 1], [2, 2]]}],
      "circles": [{"inclusion": true, "circle": {"center": [1, 1], "radius": 9}},
                  {"inclusion": false, "circle": {"center": [2, 2], "radius": 3}}]}})",
                                             FrameKind::geographic)
                                      .zones;
  CHECK(zones == std::vector<Zone>{{.rings = {{LatLon{1, 1}, LatLon{2, 1}, LatLon{2, 2}}}, .is_keep_in = true},
                                   {.rings = {{LatLon{1, 1}}}, .radius_m = 9, .is_keep_in = true},
                                   {.rings = {{LatLon{2, 2}}}, .radius_m = 3}});
  CHECK_FAILS(read_zones(R"({"type": "Feature", "properties": {"keep_in": true},
      "geometry": {"type": "LineString", "coordinates": [[1, 1], [2, 2]]}})",
                         FrameKind::geographic),
              "no inside to keep in");
}

}  // namespace
}  // namespace cairn::test
