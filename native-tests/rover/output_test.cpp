#include "cairn/base/text.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/rover/view/picture.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

constexpr LatLon centre{38.4064, -110.7919};

Route route_with_labels(const std::string& middle, const std::string& last) {
  const Site site = load(files_at(fixture("same-ground/plain.tif")));
  return planner_for(site).plan({{moved(centre, {-8, -8})}, {centre, middle}, {moved(centre, {-8, 8}), last}}).finish();
}

std::string exported_as(const Route& route, std::string_view format) {
  MemorySink sink;
  route_format(format).write(route, sink);
  return sink.bytes;
}

TEST_CASE("The CSV lists every point and labels the end of each leg") {
  const Route route = route_with_labels("Post", "");
  const std::string csv = exported_as(route, "CSV");
  CHECK(csv.starts_with("lat,lon,label\n"));
  const std::vector<Waypoint> rows = read_waypoints(csv, FrameKind::geographic).waypoints;
  REQUIRE(rows.size() == route.points.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    CHECK(distance_m(std::get<LatLon>(rows[row].position), std::get<LatLon>(route.points[row].position)) < 1e-3);
  }
  CHECK(rows.front().label == "waypoint");
  CHECK(rows[route.stops[1].point].label == "Post");
  CHECK(rows.back().label == "target 3");
}

TEST_CASE("Names stay text") {
  const Route route = route_with_labels("=1+1", "<b>&\"a\",\nb");
  CHECK_THAT(exported_as(route, "csv"), ContainsSubstring(",'=1+1\n") && ContainsSubstring(",\"<b>&\"\"a\"\",\nb\"\n"));
  CHECK(Json::parse(exported_as(route, "geojson"))["features"].back()["properties"]["name"] == "<b>&\"a\",\nb");
}

TEST_CASE("A NUL in a name does not spoil the CSV") {
  const Route route = route_with_labels("Post", std::string("a\0b", 3));
  CHECK(read_waypoints(exported_as(route, "csv"), FrameKind::geographic).waypoints.back().label == "a b");
}

TEST_CASE("GeoJSON puts longitude first") {
  const Route route = route_with_labels("Post", "");
  const Json features = Json::parse(exported_as(route, "geojson"))["features"];
  CHECK(features[0]["geometry"]["coordinates"].size() == route.points.size());
  CHECK_THAT(features[2]["geometry"]["coordinates"][0].get<double>(), WithinAbs(centre.lon_deg, 1e-6));
}

TEST_CASE("A local frame is written as x and y, and never as GeoJSON") {
  const Route route = plan(dem({20, 20}, [](Vec2) { return 0; }), {Vec2{3, 4}, Vec2{13, 4}});
  CHECK(exported_as(route, "csv") == "x,y,label\n3.0000,4.0000,waypoint\n13.0000,4.0000,target 2\n");
  CHECK_FAILS(exported_as(route, "geojson"), "bad_crs");
  CHECK_FAILS(route_format("docx"), "bad_usage.*\\.csv, \\.geojson");
}

TEST_CASE("A route survives JSON") {
  const Json json = route_json(route_with_labels("Post", "Gate"));
  CHECK(route_json(route_from_json(Json::parse(to_text(json)))) == json);
  CHECK_FAILS(route_from_json(Json::object()), "bad_usage");
}

TEST_CASE("The picture lies true on a web map, however the grid is turned") {
  // At 70 degrees north and 3 from the zone's meridian, UTM's grid is turned 2.8 degrees: 14 m at this pit.
  Site site = dem({600, 600}, [](Vec2 point) { return norm(point - Vec2{500, 510}) < 4 ? NAN : 0; });
  constexpr Vec2 corner{614'000, 7'770'000};
  site.frame =
      Frame(*Georeference::create(*parse_crs("EPSG:32632").horizontal, corner), {corner, {1, 0}, {0, 1}}, site.size());
  const Vec2 middle = to_web_mercator(from_utm(32, false, corner + Vec2{300, 300}));
  constexpr double half_side = 750;
  constexpr int side_px = 500;
  const Grid<MapPixel> picture = draw(planner_for(site).graph(), from_web_mercator(middle - Vec2{half_side, half_side}),
                                      from_web_mercator(middle + Vec2{half_side, half_side}), {side_px, side_px});
  Box pit_px;
  for_each_cell("", picture.size(), [&](Cell pixel) {
    if (picture[pixel].drivability == Drivability::unknown) pit_px.include(centre_of(pixel));
  }).finish();
  const Vec2 offset = to_web_mercator(from_utm(32, false, corner + Vec2{500, 510})) - middle;
  CHECK(norm(pit_px.centre() - Vec2{half_side + offset.x, half_side - offset.y} * (side_px / 2.0 / half_side)) < 1);
  CHECK(picture[{0, 0}].shade == 180);
}

}  // namespace
}  // namespace cairn::test
