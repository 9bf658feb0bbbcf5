#include "cairn/base/random.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "geo/reading.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace cairn::test {
namespace {

std::vector<std::string> files_naming_the_post() {
  return {
      R"({"targets": [{"lat": 38.41, "lon": -110.79, "label": "Post"}]})",
      R"([{"Name": "Post", "Longitude": "-110.79", "Latitude": "38.41"}])",
      R"({"type": "FeatureCollection", "features": [{"type": "Feature", "geometry": null, "properties": null},
          {"type": "Feature", "properties": {"name": "Post"}, "geometry": {"type": "Point", "coordinates": [-110.79, 38.41, 9]}}]})",
      R"(<?xml version="1.0"?><gpx><wpt lon="-110.79" lat="38.41"><name><![CDATA[Post]]></name></wpt></gpx>)",
      R"(<k:kml><k:Placemark><k:name>Post</k:name><k:Point><k:coordinates> -110.79, 38.41 </k:coordinates></k:Point></k:Placemark></k:kml>)",
      R"({"type": "day 1", "crew": [{"name": "A"}], "legs": [{"name": "Post", "latitude": 38.41, "longitude": -110.79}]})",
      R"(// Day 1
{"mission": {"stops": [{"name": "Post", "position": {"lat": 38.41, "lon": -110.79}}]}})",
      read_file(fixture("post.kmz")),
  };
}

TEST_CASE("Each format gives the same waypoint") {
  for (const std::string& file : files_naming_the_post()) {
    CAPTURE(file);
    CHECK(read(file).waypoints == std::vector<Waypoint>{{post, "Post"}});
  }
}

TEST_CASE("Lines are read where a file has no points") {
  for (const char* file : {
           R"({"type": "LineString", "coordinates": [[2, 1], [-110.79, 38.41]]})",
           "[[1, 2], [38.41, -110.79]]",
           R"(<gpx><trk><trkseg><trkpt lat="1" lon="2"/><trkpt lat="38.41" lon="-110.79"/></trkseg></trk></gpx>)",
           "<kml><LineString><coordinates>2,1,0\n-110.79,38.41,0</coordinates></LineString></kml>",
       }) {
    CAPTURE(file);
    CHECK(read(file).waypoints == std::vector<Waypoint>{{LatLon{1, 2}, ""}, {post, ""}});
  }
}

TEST_CASE("A MAVLink mission starts at home and keeps only destinations") {
  for (const char* file : {
           "QGC WPL 110\r\n0\t1\t0\t16\t0\t0\t0\t0\t1\t2\t0\t1\r\n1\t0\t3\t178\t0\t5\t0\t0\t0\t0\t0\t1\r\n"
           "2\t0\t3\t16\t0\t0\t0\t0\t38,41\t-110,79\t0\t1\r\n",
           R"({"fileType": "Plan", "mission": {"plannedHomePosition": [1, 2, 0], "items": [
               {"command": 201, "frame": 3, "params": [0, 0, 0, 0, 5, 5, 0]},
               {"command": 16, "frame": 3, "params": [0, 0, 0, null, 38.41, -110.79, 0]}]}})",
       }) {
    CAPTURE(file);
    CHECK(read(file).waypoints == std::vector<Waypoint>{{LatLon{1, 2}, "Home"}, {post, ""}});
    CHECK_THAT(joined(read(file).warnings), ContainsSubstring("skipped: 1"));
  }
  CHECK_FAILS(read("QGC WPL 110\n1 0 1 16 0 0 0 0 5 5 0 1"), "frame 1 does not give latitude");
  CHECK_FAILS(read("QGC WPL 110\n\n1 0 3 16"), "Line 3.*12 fields");
}

TEST_CASE("A broken file says where") {
  CHECK_FAILS(read("<gpx>\n<wpt lat='1' lon='2'/>\n<wpt lat='x' lon='2'/></gpx>"), "Line 3.*not a latitude");
  CHECK_FAILS(read("<gpx>\n<wpt lat='1'"), "Line 2.*XML is broken");
  CHECK_FAILS(read("{\n\"targets\": [}"), "line 2");
  CHECK_FAILS(read(R"({"targets": [{"lat": 1, "lon": 2}, {"lat": 1}]})"), "Entry 2");
  CHECK_FAILS(read(R"({"a": [{"lat": 1, "lon": 2}], "b": [{"lat": 3, "lon": 4}]})"), "several lists");
  CHECK_FAILS(read(read_file(fixture("post.kmz")).substr(0, 100)), "damaged or cut short");
}

TEST_CASE("Deep nesting is an error and not a crash") {
  CHECK_FAILS(read(std::string(200'000, '[') + std::string(200'000, ']')), "bad_waypoints");
  std::string xml = "<kml>";
  for (int depth = 0; depth < 100'000; ++depth) xml += "<Folder>";
  for (int depth = 0; depth < 100'000; ++depth) xml += "</Folder>";
  CHECK_FAILS(read(xml + "</kml>"), "No waypoints");
}

TEST_CASE("A mangled waypoint file gives waypoints or an Error, and nothing else") {
  std::vector<std::string> files = files_naming_the_post();
  files.emplace_back("name,lat,lon\n\"A\",38°25'30\"N,-110.5\n12S 518549 4252993");
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < trials(2000); ++trial) {
    std::string file = files[static_cast<std::size_t>(trial) % files.size()];
    const auto anywhere = [&] { return static_cast<std::size_t>(random.below(static_cast<int>(file.size()))); };
    for (int edit = 0; edit < 3; ++edit) file[anywhere()] = file[anywhere()];
    CAPTURE(file);
    refused += failure_of([&] { read(file); }) == "no failure" ? 0 : 1;
  }
  CHECK(refused > 0);
}

}  // namespace
}  // namespace cairn::test
