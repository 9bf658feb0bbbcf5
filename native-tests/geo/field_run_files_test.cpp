#include "cairn/files/numerals.hpp"
#include "cairn/geo/nmea.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "support/checks.hpp"
#include "support/nmea.hpp"

namespace cairn::test {
namespace {

NmeaReader reader_of(const std::string& text) {
  NmeaReader reader;
  for (const std::string_view line : lines_of(text)) reader.read_line(line);
  return reader;
}

std::string point_feature(const std::string& properties) {
  return fmt::format(
      R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "Point", "coordinates": [-110.79, 38.4]}}}})",
      properties);
}

std::string kml_point(const std::string& data) {
  return "<kml><Placemark><ExtendedData>" + data +
         "</ExtendedData><Point><coordinates>-110.79,38.4</coordinates></Point></Placemark></kml>";
}

TEST_CASE("A search radius is read from every format, and never as the arrival radius") {
  const std::string text = GENERATE(
      as<std::string>(), "lat,lon,search_radius_m,value,wait_s\n38.4,-110.79,20,15,90",
      "Latitude;Longitude;Search Radius (m);Points;Dwell (min)\n38,4;-110,79;20;15 pts;1,5",
      "lat,lon,serach_radius_m,value,wait_s\n38.4,-110.79,10-20,15,90",
      "lat,lon,Seach Radius,value,wait_s\n38.4,-110.79,5 m to 20 m,15,90",
      "lat,lon,Search tolerance (m),value,wait_ms\n38.4,-110.79,20,15,90000",
      "lat,lon,srch_radius,value,wait_h,Research grade\n38.4,-110.79,20,15,0.025,1",
      "lat,lon,Research grade,Search radius from given position (m),value,wait_s\n38.4,-110.79,1,20,15,90",
      "SEARCHRADIUS\tLAT\tLON\tSCORE\tWAIT\n20 m\t38.4\t-110.79\t15\t1:30",
      R"([{"lat": 38.4, "lon": -110.79, "searchRadiusM": 20, "value": 15, "wait_s": 90}])",
      point_feature(R"("search_rad": 20, "value": "15", "wait_s": 90)"),
      "WKT,search_radius_m,value,wait_s\nPOINT (-110.79 38.4),20,15,90",
      kml_point(R"(<Data name="search_radius_m"><value>20</value></Data><Data name="value"><value>15</value></Data>
                   <SchemaData><SimpleData name="wait_s">90</SimpleData></SchemaData>)"),
      R"(<gpx><wpt lat="38.4" lon="-110.79"><time>2026-06-01T10:00:00Z</time><extensions><c:search_radius_m>20</c:search_radius_m>
         <value>15</value><wait_s>90</wait_s></extensions></wpt></gpx>)");
  CAPTURE(text);
  const Waypoint expected{.position = LatLon{38.4, -110.79}, .search_radius_m = 20, .value = 15, .wait_s = 90};
  CHECK(read_waypoints(text, FrameKind::geographic).waypoints == std::vector{expected});
}

TEST_CASE("The two radii stand side by side, and an unclear one is refused") {
  const auto read = [](const std::string& text) { return read_waypoints(text, FrameKind::geographic); };
  const auto both = read("lat,lon,search_radius_ft,radius\n38.4,-110.79,100,2\n38.5,-110.79,,3").waypoints;
  CHECK(both[0].search_radius_m == 30.48);
  CHECK(both[0].arrival_radius_m == 2);
  CHECK_FALSE(both[1].search_radius_m);
  CHECK_FAILS(read("lat,lon,search_radius_m\n38.4,-110.79,-5"), "Line 2: the search radius \"-5\" is unclear");
  CHECK_FAILS(read("lat,lon,search_radius_m\n38.4,-110.79,10 x 20"), "the search radius .* is unclear");
  CHECK(read("lat,lon,reach_radius\n38.4,-110.79,2").waypoints[0].arrival_radius_m == 2);
  CHECK_FAILS(read("lat,lon,wait_s\n38.4,-110.79,5 fortnights"), "the wait .* is unclear");
  CHECK_FALSE(read("lat,lon,value\n38.4,-110.79,high").waypoints[0].value);
  CHECK_THAT(joined(read("lat lon search_radius_m\n38.4 -110.79 20").warnings),
             ContainsSubstring("\"search_radius_m\" was not read"));
  CHECK_FAILS(read_zones(point_feature(R"("search_radius_m": 20)"), FrameKind::geographic), "Points without a radius");
}

TEST_CASE("A logger's table may have rows with no fix, and times that run together") {
  std::string text = "time,status,lat,lon\n";
  for (int second = 0; second < 150; ++second)
    text += fmt::format("155{}{:02},0,{}\n", 5 + second / 60, second % 60, second == 20 ? "nan,nan" : "38.4,-110.79");
  const auto [points, warnings] = read_route(text, FrameKind::geographic);
  REQUIRE(points.size() == 149);
  CHECK(points.back().time_s.value() - points.front().time_s.value() == 149);
  CHECK_THAT(joined(warnings), ContainsSubstring("no position were skipped: 1."));
}

TEST_CASE("A table of corners gives its factors to their zone") {
  const std::string text = "lat,lon,cost_factor\n38.4,-110.8,5\n38.4,-110.7,\n38.5,-110.7,\n38.4,-110.8,";
  CHECK(read_zones(text, FrameKind::geographic).zones.at(0).cost_factor == 5);
}

TEST_CASE("A zone's factors are read from every format") {
  const std::string text = GENERATE(
      as<std::string>(), point_feature(R"("radius": 9, "cost_factor": 2.5, "speed_factor": 0.4)"),
      point_feature(R"("radius": 9, "cost_facto": "2,5", "Speed Factor": "40%")"),
      "lat,lon,radius_m,cost_factor,speed_factor\n38.4,-110.79,9,2.5x,0.4",
      kml_point(R"(<Data name="radius"><value>9</value></Data><Data name="cost_factor"><value>2.5</value></Data>
                   <Data name="speed_factor"><value>0.4</value></Data>)"));
  CAPTURE(text);
  const Zone expected{.rings = {{LatLon{38.4, -110.79}}}, .radius_m = 9, .cost_factor = 2.5, .speed_factor = 0.4};
  CHECK(read_zones(text, FrameKind::geographic).zones == std::vector{expected});
  CHECK_FAILS(read_zones(point_feature(R"("radius": 9, "cost_factor": "sandy")"), FrameKind::geographic),
              "Give a plain number");
}

TEST_CASE("A track's times are read however a logger writes them") {
  const auto [column, first, second] = GENERATE(table<std::string, std::string, std::string>({
      {"time", "2026-06-01T23:59:00Z", "2026-06-02T00:00:30.000Z"},
      {"Timestamp", "2026-06-01 17:59:00-06:00", "2026-06-02T02:00:30+0200"},
      {"datetime", "2026/02/28 23:59:00", "2026/03/01 00:00:30"},
      {"Date", "6/1/2026 11:59:00 PM", "6/2/2026 12:00:30 AM"},
      {"Time (UTC)", "23:59:00", "00:00:30"},
      {"utc", "235900.00", "000030.00"},
      {"time", "59:00.0", "60:30.0"},
      {"time_s", "10.5", "100.5"},
      {"t", "1780358340", "1780358430"},
      {"timestamp", "1780358340000", "1780358430000"},
      {"%time", "1780358340000000000", "1780358430000000000"},
      {"TimeUS", "5000000", "95000000"},
  }));
  CAPTURE(column, first);
  const auto points = read_route(fmt::format("{},lat,lon\n{},38.4,-110.79\n{},38.401,-110.79", column, first, second),
                                 FrameKind::geographic)
                          .waypoints;
  CHECK_THAT(points.at(1).time_s.value() - points.at(0).time_s.value(), WithinAbs(90, 1e-6));
}

TEST_CASE("GPX and KML tracks have their times") {
  const std::string text = GENERATE(
      R"(<gpx><trk><trkseg><trkpt lat="38.4" lon="-110.79"><time>2001-09-09T01:46:40Z</time></trkpt></trkseg></trk></gpx>)",
      "<kml><Placemark><gx:Track><when>2001-09-09T01:46:40Z</when><gx:coord>-110.79 38.4 "
      "0</gx:coord></gx:Track></Placemark></kml>");
  CHECK(read_route(text, FrameKind::geographic).waypoints.at(0).time_s == 1e9);
}

TEST_CASE("NMEA gives one fix for each moment, with its accuracy") {
  // The example that most descriptions of the format give.
  const NmeaReader known = reader_of("$GPGGA,123519,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,*47");
  CHECK_THAT(std::get<LatLon>(known.fixes().at(0).position).lat_deg, WithinAbs(48.1173, 1e-9));
  CHECK(known.fixes()[0].time_s == 12 * 3600 + 35 * 60 + 19);
  CHECK(known.fixes()[0].accuracy_m == 4 * 0.9);

  const NmeaReader reader =
      reader_of(nmea_sentence("GNRMC,100000.20,A,3824.0000,S,11047.4000,W,1.9,90.0,010626,,,R") +
                nmea_sentence("GNGGA,100000.20,3824.0000,S,11047.4000,W,4,12,0.6,1370.0,M,-20.0,M,1.0,0000") +
                nmea_sentence("GNGST,100000.20,1.0,0.1,0.1,0,0.10,0.20,0.3") + nmea_sentence("GPGSV,3,1,11") +
                "17:02:11 " + nmea_sentence("GNGLL,3824.0006,S,11047.4000,W,100000.40,A,A"));
  REQUIRE(reader.fixes().size() == 2);
  CHECK(distance_m(std::get<LatLon>(reader.fixes()[0].position), {-38.4, -110.79}) < 1e-6);
  CHECK_THAT(reader.fixes()[1].accuracy_m.value(), WithinAbs(0.49, 1e-9));
  CHECK_FALSE(reader.has_lost_fix());
}

TEST_CASE("What a receiver did not measure is no fix") {
  const std::string good = nmea_sentence("GPGGA,100000,3824.0,N,11047.4,W,1,08,0.9,545.4,M,46.9,M,,");
  const std::string lost =
      GENERATE("GPGGA,100001,,,,,0,00,99.99,,,,,,", "GPGGA,100001,3824.0,N,11047.4,W,6,00,9,,,,,,",
               "GPRMC,100001,V,3824.0,N,11047.4,W,,,010626,,,N", "GPRMC,100001,A,3824.0,N,11047.4,W,,,010626,,,E",
               "GPGGA,100001,3899.0,N,11047.4,W,1,08,0.9,545.4,M,46.9,M,,");
  const NmeaReader reader = reader_of(good + nmea_sentence(lost));
  CHECK(reader.fixes().size() == 1);
  CHECK(reader.has_lost_fix());
  CHECK_FAILS(read_route(nmea_sentence(lost), FrameKind::geographic), "has no fix");
}

TEST_CASE("An NMEA log is a track, whatever lies between its sentences") {
  const auto gga = [](const char* time) {
    return nmea_sentence(fmt::format("GPGGA,{},3824.0,N,11047.4,W,1,08,0.9,545.4,M,46.9,M,,", time));
  };
  const std::string log = "47.4,W,1*00\n" + gga("235959") + std::string("\xB5\x62\0\1", 4) + gga("000001") +
                          replace_all(gga("000002"), "3824", "3825") + gga("000003").substr(0, 30);
  const WaypointList list = read_route(log, FrameKind::geographic);
  REQUIRE(list.waypoints.size() == 2);
  CHECK(list.waypoints[1].time_s == 86'401);
  CHECK_THAT(joined(list.warnings), ContainsSubstring("were left out: 2"));
}

TEST_CASE("Durations are read as people type them") {
  for (const char* text : {"1800", "1800 s", "30min", "30 Minutes", "30:00", "0:30:00", "0,5 h"})
    CHECK(parse_duration_s(text) == 1800);
  for (const char* text : {"", "min", "1,800", "30:", ":30", "30:00 min", "-5", "1:2:3:4", "30 parsecs"})
    CHECK_FALSE(parse_duration_s(text));
}

}  // namespace
}  // namespace cairn::test
