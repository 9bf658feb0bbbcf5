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
                 "name='radius_m'><value>3,048</value></Data></ExtendedData>"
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

TEST_CASE("A waypoint file can give arrival radii and awkward names") {
  const auto first_in = [](const char* text) { return read_waypoints(text, FrameKind::geographic).waypoints.at(0); };
  const Waypoint expected{triangle[0], "=1+1", 2.5};
  CHECK(first_in("Name;Lat;Lon;Arrival radius (m)\n'=1+1;38;-110;2,5") == expected);
  CHECK(first_in(R"({"targets": [{"lat": 38, "lon": -110, "label": "=1+1", "radius_m": 2.5}]})") == expected);
  CHECK(first_in("38.0, -110.0, =1+1").label == "=1+1");
  CHECK(first_in("38.0 -110.0 <b>&\"").label == "<b>&\"");
  CHECK(first_in("Base = 38.0, -110.0").label == "Base");
  CHECK(first_in("\"38.0, -110.0, Base\"").label == "Base");
}

}  // namespace
}  // namespace cairn::test
