#include "cairn/geo/waypoints/read.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

const std::vector<Position> triangle{LatLon{38, -110}, LatLon{38, -109.5}, LatLon{38.5, -109.5}};

ZoneList zones_in(const std::string& text) { return read_zones(text, FrameKind::geographic); }

std::string feature(const std::string& type, const std::string& coordinates, const std::string& properties = "null") {
  return fmt::format(R"({{"type": "Feature", "properties": {}, "geometry": {{"type": "{}", "coordinates": {}}}}})",
                     properties, type, coordinates);
}

TEST_CASE("A polygon is the same however it was saved") {
  const std::string ring = "[[-110, 38], [-109.5, 38], [-109.5, 38.5, 1300], [-110, 38]]";
  const std::string tuples = "<coordinates>-110,38,0 -109.5, 38\n-109.5,38.5 -110,38</coordinates>";
  for (const std::string& text : {
           feature("Polygon", "[" + ring + "]"),
           feature("MultiPolygon", "[[" + ring + "]]"),
           feature("LineString", ring),
           "\uFEFF\r\n" + feature("polygon", "[[[-110, 38], [-109.5, 38], [-109.5, 38.5]]]"),
           R"({"type": "GeometryCollection", "geometries": [{"type": "Polygon", "coordinates": [)" + ring + "]}]}",
           "<kml><Placemark><Polygon><outerBoundaryIs><LinearRing>" + tuples +
               "</LinearRing></outerBoundaryIs></Polygon></Placemark></kml>",
           "<k:kml xmlns:k='k'><k:Placemark><k:LineString>" + tuples + "</k:LineString></k:Placemark></k:kml>",
       }) {
    CAPTURE(text);
    CHECK(zones_in(text).zones == std::vector<Zone>{{.rings = {triangle}}});
  }
}

TEST_CASE("A point with a radius is a circle, and an open line is a fence") {
  const Zone circle{"Pit", {{triangle[0]}}, 3.048};
  CHECK(zones_in(feature("Point", "[-110, 38]", R"({"Name": "Pit", "Radius": "10 ft"})")).zones[0] == circle);
  CHECK(zones_in("<kml><Placemark><name>Pit</name><ExtendedData><Data "
                 "name='radius_m'><value>10ft</value></Data></ExtendedData>"
                 "<Point><coordinates>-110,38</coordinates></Point></Placemark></kml>")
            .zones[0] == circle);
  CHECK(zones_in(feature("LineString", "[[-110, 38], [-109.5, 38], [-109.5, 38.5]]")).zones[0] ==
        Zone{.rings = {triangle}, .is_fence = true});
}

TEST_CASE("What is not a zone is never dropped in silence") {
  const std::string point = feature("Point", "[-110, 38]");
  CHECK_FAILS(zones_in(point), "No zones found");
  CHECK_FAILS(zones_in("38, -110"), "No zones found");
  CHECK_FAILS(zones_in(feature("Polygon", "[[[-110, 38], [-109, 38]]]")), "Feature 1: it has too few corners");
  CHECK_FAILS(zones_in(feature("Polygon", "[[[38, -110], [38, -109], [39, -109]]]")), "Feature 1");
  const ZoneList list =
      zones_in(R"({"features": [)" + point + "," + feature("Point", "[-110, 38]", R"({"radius": 2})") + "]}");
  CHECK_THAT(joined(list.warnings), ContainsSubstring("without a radius"));
}

TEST_CASE("A long name on a shape of many parts is refused before it fills the memory") {
  const auto files_named = [](const std::string& name) {
    std::string pairs = "[-110, 38]";
    std::string points = "<Point><coordinates>-110,38</coordinates></Point>";
    for (int doubling = 0; doubling < 12; ++doubling) {
      pairs += "," + pairs;
      points += points;
    }
    return std::array{feature("MultiPoint", "[" + pairs + "]", R"({"radius": 2, "name": ")" + name + "\"}"),
                      fmt::format(R"(<kml><Placemark><name>{}</name><MultiGeometry>{}</MultiGeometry><ExtendedData>
            <Data name="radius"><value>2</value></Data></ExtendedData></Placemark></kml>)",
                                  name, points)};
  };
  for (const std::string& text : files_named("Boulders")) {
    CHECK(zones_in(text).zones.at(4095).name == "Boulders");
    CHECK(zones_in(text).zones.at(4095).radius_m == 2);
    CHECK(read_waypoints(text, FrameKind::geographic).waypoints.at(4095).label == "Boulders");
  }
  for (const std::string& text : files_named(std::string(2'000'000, 'a'))) {
    CHECK_FAILS(zones_in(text), "too_large: The names come to more than 32 MB");
    CHECK_FAILS(read_waypoints(text, FrameKind::geographic), "too_large: The names");
  }
}

TEST_CASE("A radius is read in its unit, or refused") {
  const auto radius_m = [](const std::string& properties) {
    return zones_in(feature("Point", "[-110, 38]", properties)).zones.at(0).radius_m;
  };
  CHECK(radius_m(R"({"radius_m": 50, "gps_tolerance": 2, "error_radius": 1})") == 50);
  CHECK_THAT(radius_m(R"({"radius": "0.1 mi"})"), WithinRel(160.9344, 1e-12));
  CHECK_THAT(radius_m(R"({"radius_yd": 10})"), WithinRel(9.144, 1e-12));
  CHECK(radius_m(R"({"radius": "2.5E+01"})") == 25);
  CHECK(radius_m(R"({"radius": "2.5e-1 km"})") == 250);
  CHECK_FAILS(radius_m(R"({"radius": "3 ells"})"), "unclear");
  CHECK_FAILS(radius_m(R"({"radius": "3ells"})"), "unclear");
  CHECK_FAILS(radius_m(R"({"radius": "1,000"})"), "unclear");
  CHECK_FAILS(radius_m(R"({"radius": "3 chains"})"), "unclear");
  CHECK_FAILS(zones_in(feature("LineString", "[[-110, 38], [-109, 38]]", R"({"radius": 5})")), "Buffer it");
}

TEST_CASE("GeoJSON in a layer's own system lands where that puts it") {
  const std::string text =
      R"({"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}, "features": [)" +
      feature("Point", "[-12245143.987, 4579425.813]", R"({"radius": 1})") + R"(], "type": "FeatureCollection"})";
  CHECK(distance_m(std::get<LatLon>(zones_in(text).zones.at(0).rings[0][0]), {38, -110}) < 0.01);
  CHECK(distance_m(std::get<LatLon>(read_waypoints(text, FrameKind::geographic).waypoints.at(0).position), {38, -110}) <
        0.01);
}

TEST_CASE("A route is all that would be driven") {
  const auto latitudes = [](const std::string& text) {
    std::vector<double> found;
    for (const Waypoint& point : read_route(text, FrameKind::geographic).waypoints)
      found.push_back(std::get<LatLon>(point.position).lat_deg);
    return found;
  };
  CHECK(latitudes("QGC WPL 110\n0 1 0 16 0 0 0 0 1 9 0 1\n1 0 3 16 0 0 0 0 2 9 0 1\n2 0 3 16 0 0 0 0 3 9 0 1\n"
                  "3 0 3 16 0 0 0 0 4 9 0 1\n4 0 2 177 2 5 0 0 0 0 0 1\n5 0 2 20 0 0 0 0 0 0 0 1") ==
        std::vector<double>{1, 2, 3, 4, 3, 4, 1});
  CHECK(
      latitudes(
          "<kml><Placemark><Point><coordinates>9,7</coordinates></Point></Placemark><Placemark><gx:Track><when>0</when>"
          "<gx:coord>9 1 0</gx:coord><gx:coord>9 2 0</gx:coord></gx:Track></Placemark></kml>") ==
      std::vector<double>{1, 2});
}

TEST_CASE("A waypoint file can give arrival radii and awkward names") {
  const auto first_in = [](const char* text) { return read_waypoints(text, FrameKind::geographic).waypoints.at(0); };
  const Waypoint expected{triangle[0], "=1+1", 2.5};
  CHECK(first_in("Name;Lat;Lon;Arrival radius (m)\n'=1+1;38;-110;2,5") == expected);
  CHECK(first_in("name,lat,lon,arrival_radius\n=1+1,38,-110,2.5") == expected);
  CHECK(first_in(R"({"targets": [{"lat": 38, "lon": -110, "label": "=1+1", "radius_m": 2.5}]})") == expected);
  CHECK(first_in("38.0, -110.0, =1+1").label == "=1+1");
  CHECK(first_in("38.0 -110.0 <b>&\"").label == "<b>&\"");
  CHECK(first_in("Base = 38.0, -110.0").label == "Base");
  CHECK(first_in("\"38.0, -110.0, Base\"").label == "Base");
}

}  // namespace
}  // namespace cairn::test
