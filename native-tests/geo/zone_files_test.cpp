// Shapefiles, GeoPackages, linked KMZ, GPX and ground stations' fences. GDAL wrote the files in fixtures/zones.
#include <algorithm>

#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace cairn::test {
namespace {

constexpr LatLon pit_centre{38.4064, -110.7919};

std::string zone_file(const std::string& name) { return read_file(fixture("zones/" + name)); }

ReadContext sidecars_of(const std::string& stem) {
  return {{zone_file(stem + ".shx"), zone_file(stem + ".dbf"), zone_file(stem + ".prj")}};
}

ZoneList zones_of(std::string_view bytes, const ReadContext& context = {}) {
  return read_zones(bytes, FrameKind::geographic, context);
}

std::string zipped(const Files& files) {
  MemorySink sink;
  write_zip(files, sink);
  return sink.bytes;
}

void check_is_the_pit(const Zone& zone) {
  CHECK(zone.name == "Cañon");
  CHECK(!zone.is_keep_in);
  REQUIRE(zone.rings.size() == 1);
  REQUIRE(zone.rings[0].size() == 4);
  for (const Position& corner : zone.rings[0]) {
    CHECK_THAT(std::abs(std::get<LatLon>(corner).lat_deg - pit_centre.lat_deg), WithinAbs(1e-5, 1e-9));
    CHECK_THAT(std::abs(std::get<LatLon>(corner).lon_deg - pit_centre.lon_deg), WithinAbs(1e-5, 1e-9));
  }
}

/// Of each ring of each zone, in thousandths of a degree.
std::vector<std::vector<long>> half_sides(std::span<const Zone> zones) {
  std::vector<std::vector<long>> found;
  for (const Zone& zone : zones) {
    found.emplace_back();
    for (const std::vector<Position>& ring : zone.rings) {
      found.back().push_back(std::lround(1000 * std::abs(std::get<LatLon>(ring[0]).lat_deg - pit_centre.lat_deg)));
    }
  }
  return found;
}

const std::vector<std::vector<long>> lakes{{4, 3}, {2, 1}, {1}};

TEST_CASE("A shapefile is placed by its .prj and named by its .dbf, zipped or not") {
  const std::string shp = zone_file("pit.shp");
  const auto [shx, dbf, prj] = sidecars_of("pit").sidecars;
  for (const ZoneList& list : {zones_of(shp, {{shx, dbf, prj}}), zones_of(shp, {{"", dbf, prj}}),
                               zones_of(zipped({{"a/Pit.SHP", shp}, {"a/pit.dbf", dbf}, {"a/PIT.prj", prj}}))}) {
    REQUIRE(list.zones.size() == 1);
    check_is_the_pit(list.zones[0]);
    CHECK(list.warnings.empty());
  }
  const ZoneList bare = zones_of(shp);
  CHECK(std::holds_alternative<Vec2>(bare.zones.at(0).rings[0][0]));
  CHECK_THAT(joined(bare.warnings), Matches(".*without its .prj.*without its .dbf.*"));

  const ZoneList latin1 = zones_of(zone_file("latin1.shp.zip"));
  CHECK(latin1.zones.at(0).name.empty());
  CHECK_THAT(joined(latin1.warnings), Matches(".*names that were left out: the byte 0xF1.*"));

  CHECK_FAILS(zones_of(shp, {{shx, zone_file("posts.dbf"), prj}}), "1 shapes, but its .dbf has 2 rows");
  CHECK_FAILS(zones_of(shp, {{shx, dbf, "PROJCS["}}), "bad_crs");
  CHECK_FAILS(zones_of(shp.substr(0, shp.size() - 40), {{shx, dbf, prj}}), "damaged or cut short");
  CHECK_FAILS(zones_of(shp.substr(0, shp.size() - 40)), "damaged or cut short");
}

TEST_CASE("Each hole of a shapefile's polygon goes to its own outline, and a ring that is wound wrongly is kept") {
  const ZoneList list = zones_of(zone_file("islands.shp"), sidecars_of("islands"));
  CHECK(half_sides(list.zones) == lakes);
  CHECK(std::ranges::all_of(list.zones, &Zone::is_keep_in));

  // The file ends with its five vertices, of 16 bytes each. This exchanges the second and the fourth.
  std::string shp = zone_file("pit.shp");
  std::swap_ranges(shp.end() - 64, shp.end() - 48, shp.end() - 32);
  check_is_the_pit(zones_of(shp, sidecars_of("pit")).zones.at(0));
}

TEST_CASE("A GeoPackage's layers are all read, each in its own system") {
  std::string bytes = zone_file("site.gpkg");
  const ZoneList list = zones_of(bytes);
  REQUIRE(list.zones.size() == 5);
  CHECK(half_sides(std::span(list.zones).first(3)) == lakes);
  CHECK(list.zones[0].is_keep_in);
  check_is_the_pit(list.zones[3]);
  CHECK(list.zones[4].radius_m == 2.5);
  CHECK_THAT(joined(list.warnings), Matches(".*3 layers were read.*without a radius.*"));
  CHECK_FAILS(zones_of(bytes.substr(0, bytes.size() / 2)), "GeoPackage is damaged");

  // The header of a multipolygon of three parts, which becomes a surface with curves.
  const std::string curved = replace_all(bytes, {"\1\6\0\0\0\3\0\0\0", 9}, {"\1\14\0\0\0\3\0\0\0", 9});
  CHECK_FAILS(zones_of(curved), "islands.*feature 1: it is a curve.*CONVERT_TO_LINEAR");

  // As QGIS marks a file that it has open.
  bytes.replace(18, 2, "\2\2");
  CHECK(zones_of(bytes).zones == list.zones);
  CHECK_THAT(joined(zones_of(bytes).warnings), ContainsSubstring("-wal"));
}

TEST_CASE("Shapefiles and GeoPackages give waypoints too") {
  for (const WaypointList& list : {read_waypoints(zone_file("posts.shp"), FrameKind::geographic, sidecars_of("posts")),
                                   read_waypoints(zone_file("site.gpkg"), FrameKind::geographic)}) {
    REQUIRE(list.waypoints.size() == 2);
    CHECK(list.waypoints[0].arrival_radius_m == 2.5);
    CHECK(list.waypoints[1].label == "Post");
    CHECK(!list.waypoints[1].arrival_radius_m);
    CHECK(distance_m(std::get<LatLon>(list.waypoints[1].position), {38.40643, -110.79188}) < 1e-6);
  }
}

TEST_CASE("A mangled layer gives zones or an Error, and nothing else") {
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < trials(400); ++trial) {
    ReadContext context = sidecars_of("islands");
    std::string bytes = zone_file(trial % 4 == 0 ? "site.gpkg" : "islands.shp");
    std::string& target = *std::array{&bytes, &bytes, &context.sidecars.shx, &context.sidecars.dbf}.at(
        static_cast<std::size_t>(trial % 4));
    for (std::size_t edit = 0; edit <= target.size() / 1000; ++edit) {
      target[static_cast<std::size_t>(random.below(static_cast<int>(target.size())))] =
          static_cast<char>(random.below(256));
    }
    refused += failure_of([&] { read_zones(bytes, FrameKind::local, context); }) == "no failure" ? 0 : 1;
  }
  CHECK(refused > 0);
}

TEST_CASE("A KMZ's links are followed once each, and what they miss is reported") {
  const auto link = [](std::string_view href) {
    return fmt::format("<NetworkLink><Link><href>{}</href></Link></NetworkLink>", href);
  };
  const std::string line = "<Placemark><LineString><coordinates>1,2 3,4</coordinates></LineString></Placemark>";
  Files files{{"doc.kml", "<kml>" + link("layers/a%20b.kml") + link("./layers/A B.kml") + "</kml>"},
              {"layers/a b.kml", "<kml>" + line + link("../doc.kml") + link("c.kml") + "</kml>"},
              {"layers/c.kml", "<kml>" + line + "</kml>"}};
  CHECK(zones_of(zipped(files)).zones.size() == 2);
  CHECK(zones_of(zipped(files)).warnings.empty());
  CHECK(read_route(zipped(files), FrameKind::geographic).waypoints.size() == 4);

  files["layers/c.kml"] = "<kml>\n<Point><coordinates>1</coordinates></Point></kml>";
  CHECK_FAILS(zones_of(zipped(files)), "layers/c.kml, line 2");
  files["layers/a b.kml"] = "<kml>" + line + link("gone.kml") + "</kml>";
  CHECK_THAT(joined(zones_of(zipped(files)).warnings), Matches(".*not followed.*gone.kml.*left out.*layers/c.kml.*"));
  CHECK_FAILS(zones_of("<kml>" + link("zones.kml") + "</kml>"), "No zones found.*zones.kml");
}

TEST_CASE("A GPX track that comes back is a polygon, and any other is a fence") {
  const auto track = [](const std::string& corners) {
    std::string text = "<gpx><trk><name>Pit</name><trkseg>";
    for (const std::string_view corner : split(corners, " ")) {
      text += corner == "|" ? "</trkseg><trkseg>"
                            : fmt::format("<trkpt lat='0.000{}' lon='0.000{}'/>", corner[0], corner[1]);
    }
    return zones_of(text + "</trkseg></trk></gpx>");
  };
  const Zone box{"Pit", {{LatLon{0, 0}, LatLon{0, 0.0009}, LatLon{0.0009, 0.0009}, LatLon{0.0009, 0}}}};
  for (const char* corners : {"00 09 99 90 00", "00 09 99 90", "00 09 | 99 90"}) {
    CHECK(track(corners).zones == std::vector{box});
  }
  CHECK(track("00 09 99 90 00").warnings.empty());
  CHECK_THAT(joined(track("00 09 99 90").warnings), Matches(".*ends 100 m from where it began, and was closed.*"));
  CHECK(track("00 02 22 20 01 | 55 57 77 75 56").zones.size() == 2);
  CHECK(track("00 09 99").zones.at(0).is_fence);
  CHECK_THAT(joined(track("00 09 99").warnings), ContainsSubstring("only the line itself"));
}

TEST_CASE("Mission Planner's fences and polygons are zones") {
  const std::vector<Position> ring{LatLon{1.5, 2.5}, LatLon{1.5, 3.5}, LatLon{2.5, 3.5}};
  const auto polygon = [](int command, int count) {
    return fmt::format(
        "0 0 3 {0} {1} 0 0 0 1.5 2.5 0 1\n1 0 3 {0} {1} 0 0 0 1.5 3.5 0 1\n2 0 3 {0} {1} 0 0 0 2.5 3.5 0 1\n", command,
        count);
  };
  const std::string fence = "QGC WPL 110\n" + polygon(5002, 3) + polygon(5002, 3) + polygon(5001, 3) +
                            "9 0 3 5000 0 0 0 0 1 2 0 1\n10 0 3 5004 7.5 0 0 0 1.5 2.5 0 1\n"
                            "11 0 3 5003 90 0 0 0 1.5 2.5 0 1";
  const Zone keep_out{.rings = {ring}};
  const Zone keep_in{.rings = {ring}, .is_keep_in = true};
  CHECK(zones_of(fence).zones == std::vector<Zone>{keep_out,
                                                   keep_out,
                                                   keep_in,
                                                   {.rings = {{ring[0]}}, .radius_m = 7.5},
                                                   {.rings = {{ring[0]}}, .radius_m = 90, .is_keep_in = true}});
  CHECK_FAILS(read_waypoints(fence, FrameKind::geographic), "is a geofence");
  CHECK_FAILS(zones_of("QGC WPL 110\n" + polygon(5002, 4)), "has 4 corners, and 3 follow");
  CHECK_FAILS(zones_of("QGC WPL 110\n" + polygon(5002, 0)), "has 0 corners");
  CHECK_FAILS(zones_of("QGC WPL 110\n" + polygon(5004, 0)), "no radius");

  const std::string corners = "1.5 2.5\r\n1.5 3.5\r\n2.5 3.5\r\n";
  const std::string closed = corners + "1.5 2.5\r\n";
  CHECK(zones_of("#saved by Mission Planner 1.3.80\r\n" + closed).zones == std::vector{keep_out});
  CHECK(zones_of("#saved by Mission Planner 1.3.80\r\n" + corners).zones == std::vector{keep_out});
  CHECK(zones_of(closed + closed).zones == std::vector{keep_out, keep_out});
  CHECK(zones_of("#saved by APM Planner\r\n1.75 3.25\r\n" + closed).zones == std::vector{keep_in});
  CHECK(zones_of("name,lat,lon,radius\nMast,1.5,2.5,4").zones == std::vector<Zone>{{"Mast", {{ring[0]}}, 4}});
  CHECK_FAILS(zones_of(corners), "do not close");
  CHECK_FAILS(zones_of("area\nfirst\n" + closed + "END\nEND\n"), "Osmosis");
}

TEST_CASE("A format that Cairn does not read is named, with the step that converts it") {
  using namespace std::string_literals;
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {zipped({{"xl/workbook.xml", ""}}), "Excel workbook.*Save it as CSV"},
           {zipped({{"META-INF/manifest.xml", ""}, {"content.xml", ""}}), "OpenDocument.*Save it as CSV"},
           {zipped({{"site.gdb/a00000001.gdbtable", ""}}), "geodatabase.*ogr2ogr"},
           {zipped({{"notes.txt", ""}}), "holds no KML, shapefile or GeoPackage"},
           {"\xD0\xCF\x11\xE0\0"s, "Excel .xls.*Save it as CSV"},
           {"fgb\3fgb\0"s, "FlatGeobuf.*ogr2ogr"},
           {"AC1032\0"s, "DWG"},
           {"  0\nSECTION\n  2\nHEADER", "DXF.*ogr2ogr"},
           {"<ogr:FeatureCollection><gml:Polygon/></ogr:FeatureCollection>", "GML.*ogr2ogr"},
           {zone_file("pit.dbf"), "dBASE.*Give the .shp"},
       }) {
    CAPTURE(message);
    const std::string_view file = bytes;
    CHECK_FAILS(zones_of(file), message);
    CHECK_FAILS(read_waypoints(file, FrameKind::geographic), message);
  }
  CHECK(read_waypoints("AC101 1.5, 2.5", FrameKind::geographic).waypoints.at(0).label == "AC101");
}

}  // namespace
}  // namespace cairn::test
