#include "cairn/base/units.hpp"
#include "cairn/geo/frame.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A CRS can be named as people name it") {
  for (const char* name : {"EPSG:26912", "26912", " epsg 26912", "urn:ogc:def:crs:EPSG::26912", "EPSG:26912+5703"}) {
    CAPTURE(name);
    CHECK(parse_crs(name).horizontal.value().code() == "EPSG:26912");
  }
  for (const char* name : {"", "utm", "EPSG:1", "PROJCS[", "EPSG:4978"}) {
    CAPTURE(name);
    CHECK_FALSE(parse_crs(name).horizontal);
  }
}

TEST_CASE("The two feet are told apart, and heights have a unit of their own") {
  CHECK(parse_crs("EPSG:2992").horizontal->metres_per_unit() == metres_per_foot);
  CHECK_THAT(parse_crs("EPSG:2903").horizontal->metres_per_unit().value(), WithinRel(metres_per_us_foot, 1e-12));
  CHECK_THAT(parse_crs("EPSG:6341+6360").metres_per_height_unit.value(), WithinRel(metres_per_us_foot, 1e-12));
  CHECK_FALSE(parse_crs("EPSG:6341").metres_per_height_unit);
}

TEST_CASE("East comes first even where the CRS lists north first") {
  // By NZTM's definition, its false origin is on the meridian 173° E.
  const auto georeference = Georeference::create(*parse_crs("EPSG:2193").horizontal, {1'600'000, 5'900'000});
  const auto place = std::get<LatLon>(georeference->position_of({1'600'000, 5'900'000}));
  CHECK_THAT(place.lon_deg, WithinAbs(173, 1e-9));
  CHECK_THAT(place.lat_deg, WithinAbs(-37.05, 0.05));
}

TEST_CASE("The datum operation is named with its accuracy") {
  const DatumShift shift =
      Georeference::create(*parse_crs("EPSG:26912").horizontal, {518'000, 4'250'000})->datum_shift();
  CHECK(shift.operation == "NAD83 to WGS 84 (1)");
  CHECK(shift.accuracy_m == 4);
}

TEST_CASE("Lengths are on the ground, not on the map") {
  const Vec2 point = to_web_mercator({38.4, -110.8});
  CHECK_THAT(1 / Georeference::create(*parse_crs("EPSG:3857").horizontal, point)->length_m(point, {1, 0}),
             WithinAbs(1.276, 0.003));
}

TEST_CASE("Systems are found by code, name or area") {
  CHECK(search_crs("6341", 5).at(0).name == "NAD83(2011) / UTM zone 12N");
  CHECK(search_crs("wgs 84 UTM 12n", 1).at(0).code == "EPSG:32612");
  CHECK_THAT(search_crs("utah ftus", 1).at(0).name, ContainsSubstring("Utah"));
  CHECK(search_crs("utm 13n nad83", 1).at(0).code == "EPSG:26913");
  CHECK(search_crs("22213", 5).size() == 1);
  CHECK(search_crs("atlantis", 5).empty());
}

}  // namespace
}  // namespace cairn::test
