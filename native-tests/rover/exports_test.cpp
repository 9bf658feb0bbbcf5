#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/files/pgm.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/json.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

constexpr LatLon centre{38.4064, -110.7919};

/// On the fixtures' plane, which rises 0.3 to the east and 0.2 to the north.
class Planned {
 public:
  explicit Planned(const std::string& name = "plain.tif", const Rover& rover = {})
      : site(load(files_at(fixture("same-ground/" + name)))),
        mission{{{moved(centre, {-7, -7}), "=1+1"},
                 {moved(centre, {-7, 0}), "<b>&\"", 2},
                 {moved(centre, {2, 0}), "]]></script>"}},
                rover,
                {.zones = {{"<i>", {{moved(centre, {3, -6})}}, 1.5},
                           {.rings = {{moved(centre, {-8, 5}), moved(centre, {-8, 7}), moved(centre, {-6, 7})}}}}}},
        planner(planner_for(site, rover)),
        route(planner.plan(mission.waypoints, mission.options).finish()) {}

  [[nodiscard]] std::string file(const std::string& name, std::size_t index = 0) const {
    return export_files({name}, {planner.graph(), mission, &route}).at(index).bytes;
  }

  Site site;
  Mission mission;
  Planner planner;
  Route route;
};

TEST_CASE("Every format reads back as the same line, and passes the check") {
  const std::string format = GENERATE("csv", "geojson", "gpx", "kml", "plan", "waypoints", "yaml");
  const Planned planned;
  const std::vector<Waypoint> points = read_route(planned.file("route." + format), FrameKind::geographic).waypoints;
  CHECK(check_route(planned.planner.graph(), points).finish().violations.empty());
  REQUIRE(points.size() == planned.route.points.size());
  for (std::size_t index = 0; index < points.size(); ++index) {
    CHECK(distance_m(std::get<LatLon>(points[index].position), std::get<LatLon>(planned.route.points[index].position)) <
          1e-4);
  }
}

TEST_CASE("Names come back as they were typed") {
  const std::string format = GENERATE("geojson", "gpx", "kml", "yaml");
  const Planned planned;
  std::vector<std::string> labels;
  for (const Waypoint& waypoint : read_waypoints(planned.file("route." + format), FrameKind::geographic).waypoints) {
    if (!waypoint.label.empty()) labels.push_back(waypoint.label);
  }
  CHECK(labels == std::vector<std::string>{"=1+1", "<b>&\"", "]]></script>"});
  CHECK_THAT(planned.file("report.html"), ContainsSubstring("&lt;b&gt;&amp;&quot;") && !ContainsSubstring("<b>&") &&
                                              !ContainsSubstring("<i>") && !ContainsSubstring("]]></script>"));
}

TEST_CASE("A QGroundControl plan has every part that its documentation requires") {
  const Planned planned;
  const Json plan = Json::parse(planned.file("route.plan"));
  const Json& mission = plan.at("mission");
  CHECK(Json{plan.at("fileType"), plan.at("version"), mission.at("version"), plan.at("geoFence").at("version"),
             plan.at("rallyPoints").at("version")} == Json{"Plan", 1, 2, 2, 2});
  CHECK_THAT(mission.at("plannedHomePosition").at(2).get<double>(), WithinAbs(1300 - 0.5 * 7, 0.05));
  // The speed comes first.
  const std::size_t stop = planned.route.stops[1].point + 1;
  const Json& item = mission.at("items").at(stop);
  CHECK(Json{item.at("type"), item.at("command"), item.at("frame"), item.at("doJumpId"), item.at("params").size(),
             item.at("params")[1]} == Json{"SimpleItem", 16, 3, stop + 1, 7, 2.0});
  CHECK(plan["geoFence"]["circles"].at(0)["circle"]["radius"] == 1.5);
  CHECK(plan["geoFence"]["polygons"].at(0)["inclusion"] == false);
  CHECK(read_zones(plan.dump(), FrameKind::geographic).zones.size() == 2);
}

TEST_CASE("Row 0 of a WPL file is home, so that the start is not lost") {
  const std::string text = Planned().file("route.WPL");
  const std::vector<std::string_view> lines = split(text, "\n");
  CHECK(lines.at(0) == "QGC WPL 110");
  CHECK_THAT(std::string(lines.at(1)),
             Matches("0\t1\t0\t16\t0\t0\t0\t0\t38\\.40633\\d+\t-110\\.79198\\d+\t1296\\.\\d+\t1"));
  CHECK_THAT(std::string(lines.at(3)),
             Matches("2\t0\t3\t16\t0\t0\\.5\t0\t0\t38\\.40633\\d+\t-110\\.79198\\d+\t0\\.00\t1"));
}

TEST_CASE("nav2's yaw is anticlockwise from east") {
  const Planned planned("plain.tif", {.slope_multiplier = 0, .downhill_multiplier = 0});
  CHECK_THAT(
      planned.file("route.yaml"),
      Matches("waypoints:\n- latitude: .*\n  longitude: .*\n  yaw: 1\\.5708\n(.|\n)*yaw: -?0\\.0000\n  name: .*\n"));
}

TEST_CASE("A ROS map has north at the top, and keeps unknown ground unknown") {
  const Planned planned;
  const Grid<std::uint8_t> image = read_pgm(planned.file("map.pgm"));
  const auto grey_at = [&](Vec2 offset_m) {
    const Cell cell = cell_at(planned.site.frame.grid_point_of(moved(centre, offset_m)).value());
    return image[{cell.col, image.size().rows - 1 - cell.row}];
  };
  CHECK(std::vector<int>{grey_at({0, 0}), grey_at({6, 5}), grey_at({3, -6})} == std::vector{254, 205, 0});
  CHECK_THAT(planned.file("map.pgm", 1),
             ContainsSubstring("image: \"map.pgm\"\n") && ContainsSubstring("free_thresh: 0.196\n"));
  const auto files =
      export_files({"a/route.yaml", "a/route.pgm"}, {planned.planner.graph(), planned.mission, &planned.route});
  CHECK(files.at(2).path == "a/route.map.yaml");
  const auto is_on_disk = [](const std::string& path) { return path == "a.yaml"; };
  CHECK(export_files({"a.pgm"}, {planned.planner.graph(), planned.mission}, is_on_disk).at(1).path == "a.map.yaml");
}

TEST_CASE("A ROS map frees a side slope only where the route crosses it") {
  const Planned planned("plain.tif", {.max_side_tilt_deg = 17});
  const std::string map = planned.file("map.pgm");
  CHECK(Interval{15, 80}.contains(static_cast<double>(std::ranges::count(map, '\xfe'))));
}

TEST_CASE("The GeoTIFF lies where the terrain does") {
  const std::string name =
      GENERATE("plain.tif", "degrees.tif", "turned.tif", "us-feet.laz", "user-defined-stereographic.tif");
  const Planned planned(name);
  // Its first band, the slope, is read here as if it were heights.
  const Site slopes = load({{"slope.tif", planned.file("slope.tif")}}, {.z_unit = "m"});
  CHECK(slopes.size() == planned.site.size());
  CHECK_THAT(height_of(slopes, centre), WithinAbs(slope_deg(norm({0.3, 0.2})), 0.1));
  for (const Vec2 corner : {Vec2{0, 0}, Vec2{20, 3}}) {
    CHECK(distance_m(std::get<LatLon>(slopes.frame.position_of(corner)),
                     std::get<LatLon>(planned.site.frame.position_of(corner))) < 1e-3);
  }
}

TEST_CASE("Zones survive GeoJSON") {
  const std::vector<Zone> zones{
      {"=1+1", {{LatLon{38, -110}}}, 2.5},
      {.rings = {{LatLon{38, -110}, LatLon{38, -109}, LatLon{39, -109}}}},
      {.rings = {{LatLon{38, -110}, LatLon{38, -109}}}, .is_fence = true},
      {"Range", {{LatLon{38, -110}}}, 900, false, true},
      {.rings = {{LatLon{38, -110}, LatLon{38, -109}, LatLon{39, -109}}}, .is_keep_in = true}};
  CHECK(read_zones(zones_geojson(zones), FrameKind::geographic).zones == zones);
}

}  // namespace
}  // namespace cairn::test
