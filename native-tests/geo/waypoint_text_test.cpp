#include "cairn/base/random.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "geo/reading.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

/// 38°25'30" N, 110°47'15" W, which is 12S 518549 4252993 to the metre.
constexpr LatLon place{38.425, -110.7875};

void check_is_the_place(const std::string& text, const std::string& label) {
  CAPTURE(text);
  CHECK(failure_of([&] {
          const std::vector<Waypoint> waypoints = read(text).waypoints;
          REQUIRE(waypoints.size() == 1);
          CHECK(distance_m(std::get<LatLon>(waypoints[0].position), place) < 1);
          CHECK(waypoints[0].label == label);
        }) == "no failure");
}

TEST_CASE("Every notation of a place reads as that place") {
  for (const char* text : {
           "38.425, -110.7875",
           "38.425 -110.7875",
           "38.425;-110.7875",
           "38.425\t-110.7875",
           "+38.425,-110.7875",
           "(38.425, -110.7875)",
           "[38.425, -110.7875]",
           R"("38.425","-110.7875")",
           "38.425, −110.7875",
           "38.425\u00A0–110.7875",
           "38,425; -110,7875",
           "38,425 -110,7875",
           "38,425, -110,7875",
           "38.425, 249.2125",
           "3.8425e+01 -1.107875e+02",
           "38.425N 110.7875W",
           "n38.425 w110.7875",
           "38.425° N, 110.7875° W",
           "110.7875W 38.425N",
           "38.425 110.7875 W",
           "38.425 North 110.7875 West",
           "38.425N -110.7875W",
           "lat: 38.425, lon: -110.7875",
           "lon=-110.7875 lat=38.425",
           "N38 25.5 W110 47.25",
           "38 25.5 -110 47.25",
           "38°25.5'N 110°47.25'W",
           "N 38° 25,5′ W 110° 47,25′",
           R"(38°25'30"N 110°47'15"W)",
           "38°25’30”N, 110°47’15”W",
           "38º25'30''N 110º47'15''W",
           "38°25′30.0″, -110°47′15.0″",
           "38 25 30 N 110 47 15 W",
           "38 25 30 -110 47 15",
           "38:25:30N 110:47:15W",
           "38-25-30.0N 110-47-15.0W",
           "38d25m30sN 110d47m15sW",
           R"(38 deg 25' 30.00" N, 110 deg 47' 15.00" W)",
           "38\26025'30\"N 110\26047'15\"W",
           "12S 518549 4252993",
           "12N 518549 4252993",
           "12 north, 518549, 4252993",
           "12S 518549mE 4252993mN",
           "12 S E518549.0 N4252993.0",
           "12S WH 18549 52993",
           "12SWH1854952993",
           "12 s wh 18549 52993",
           "12SWH 18549 52993",
           "12S,WH,18549,52993",
           "12S\u00A0WH\u00A018549\u00A052993",
           "12S WH 185490 529930",
       }) {
    check_is_the_place(text, "");
  }
}

TEST_CASE("Names and numbers around the coordinates are not taken for them") {
  check_is_the_place("38.425 -110.7875 aruco", "aruco");
  check_is_the_place("Post 1, 38.425, -110.7875", "Post 1");
  check_is_the_place("Post 1 38 25.5 -110 47.25", "Post 1");
  check_is_the_place("3. Mallet: 38.425, -110.7875", "Mallet");
  check_is_the_place("7,38.425,-110.7875,Gate 2", "Gate 2");
  check_is_the_place("#38.5,-110.5\n#2 38.425 -110.7875", "#2");
  check_is_the_place("E1 38.425 -110.7875", "E1");
  check_is_the_place("38.425 -110.7875 North gate", "North gate");
  check_is_the_place("38.425, -110.7875 East ridge", "East ridge");
  check_is_the_place("South wash 38.425 -110.7875", "South wash");
  check_is_the_place("Ridge south 38.425 -110.7875", "Ridge south");
  check_is_the_place("E 38.425 -110.7875", "E");
  check_is_the_place("38.425 -110.7875 S", "S");
  check_is_the_place("38.425,-110.7875,Säule (alt)", "Säule (alt)");
  check_is_the_place("38.425,-110.7875,1370.5", "1370.5");
  check_is_the_place("0.5,38.425,-110.7875", "0.5");
  check_is_the_place("10:15:30,38.425,-110.7875", "10:15:30");
}

TEST_CASE("Columns are found by name, in any order and with any separator") {
  for (const char* text : {
           "lat,lon,label\n38.425,-110.7875,Post",
           "\uFEFFName;LONGITUDE;Latitude\r\nPost;-110,7875;38,425\r\n;;\r\n",
           "Day 1, 2 targets\nExported 2026-05-30 12:30\n\nsep=;\nid\tgpsLat\tgpsLng\tname\n7\t38.425\t-110.7875\tPost",
           "# lon, lat, name\n-110.7875, 38.425, Post\n# -110, 38, Old",
           "lon lat label\n-110.7875 38.425 Post",
           "X,Y,Name\n-110.7875,38.425,Post",
           "Name,Latitude (°N),Longitude (°W)\nPost,38.425,110.7875",
           "name,lat,ns,lon,ew\nPost,38 25.5,N,110 47.25,W",
           "lat_deg,lat_min,lat_sec,lon_deg,lon_min,lon_sec,name\n38,25,30,-110,47,15,Post",
           "note,lat,lon,name\n\"two\nlines, \"\"quoted\"\"\",\"38°25'30\"\"N\",\"110°47'15\"\"W\",Post",
           "Name,Zone,Easting,Northing\nPost,12S,\"518,549.0\",\"4,252,993\"",
           "name,zone,band,easting,northing\nPost,12.0,S,518549.0,4252993.0",
           "```json\n[{\"lat\": 38.425, \"lon\": -110.7875, \"name\": \"Post\"}]\n```",
           "id,MGRS,name\n7,12S WH 18549 52993,Post",
           "Targets, MGRS\n38.425, -110.7875, Post",
           ("Name,Easting,Northing,Base longitude,Base latitude,Longitude,Latitude,CS name\n"
            "Post,,,-110.79,38.43,-110.7875,38.425,Global CS"),
           "name,base_lat,base_lon\nPost,38.425,-110.7875",
           "Name,Position\nPost,\"38.425, -110.7875\"",
       }) {
    check_is_the_place(text, "Post");
  }
}

TEST_CASE("A mistake is refused with its line, never read as another place") {
  CHECK_FAILS(read("38.4, -110.7\n\n38.4x, -110.7\n"), "bad_waypoints: Line 3");
  CHECK_FAILS(read("#DIV/0!,-110.7875\n38.4, -110.7"), "Line 1");
  CHECK_FAILS(read("38.425\n38.4, -110.7"), "Line 1");
  CHECK_FAILS(read("-110.7875, 38.425"), "Line 1.*look swapped");
  CHECK_FAILS(read("lat,lon\n110.7W,38.4N"), "Line 2.*look swapped");
  CHECK_FAILS(read("lat,lon\n38.4,\n"), "Line 2: the longitude is missing");
  CHECK_FAILS(read("lat,lon\n38,425,-110,7875"), "Line 2.*4 cells but 2");
  CHECK_FAILS(read("lat,lon,name,note\n38,425,-110,7875"), "Line 2");
  CHECK_FAILS(read("48,936484,8,928812"), "Line 1");
  CHECK_FAILS(read("lat,lon\n\"38.4,-110.7\n"), "Line 2.*not closed");
  CHECK_FAILS(read("start_lat,start_lon,end_lat,end_lon\n38.4,-110.7,38.5,-110.8"), "disagree");
  CHECK_FAILS(read("38.41,-110.71 38.42,-110.72"), "more than one position");
  CHECK_FAILS(read("12C 518549 4252993"), "latitude band");
  for (const char* text : {"N38 75.5 W110 47.25", "N38 25.5 W110 77.25", "38°25'70\"N 110°47'15\"W", "38.4N 110.7N",
                           "-38.4N 110.7W", "95.0, 200.5", "38.4, nan", "38.4, 1e999"}) {
    CAPTURE(text);
    CHECK_FAILS(read(text), "bad_waypoints: Line 1");
  }
  CHECK_FAILS(read(" \n"), "No waypoints found");
  CHECK_FAILS(read(std::string_view("\xFF\xFE"
                                    "3\0"
                                    "8\0",
                                    6)),
              "This is UTF-16 text");
}

TEST_CASE("What was skipped or assumed is reported") {
  CHECK_THAT(joined(read("name,lat,lon\nA,1.5,2.5\nB,,").warnings), ContainsSubstring("Line 3 has no coordinates"));
  CHECK_THAT(joined(read("12S 518549 4252993").warnings), ContainsSubstring("band S"));
  CHECK(std::get<LatLon>(read("56S 334786 6252080").waypoints[0].position).lat_deg < -33);
  CHECK(read("Targets\n1.5, 2.5").warnings.empty());
}

TEST_CASE("Bare numbers are x and y in a local frame, or when too large for degrees") {
  const std::vector<Waypoint> expected{{Vec2{10, 20}, ""}, {Vec2{-3.5, 400}, "Post 2"}};
  CHECK(read_waypoints("10,20\n-3.5 400 Post 2", FrameKind::local).waypoints == expected);
  CHECK(read_waypoints("label;Y;X\n;20;10\nPost 2;400;-3,5", FrameKind::local).waypoints == expected);
  CHECK(read("518549, 4252993").waypoints[0].position == Position(Vec2{518549, 4252993}));
  CHECK_FAILS(read_waypoints("1,10,20", FrameKind::local), "not clear which numbers");
}

TEST_CASE("Random places survive being written in degrees, minutes and seconds") {
  Random random(1);
  for (int trial = 0; trial < trials(500); ++trial) {
    // Near zero, the sign is on a degree that reads 0.
    const double scale = trial % 4 == 0 ? 0.01 : 1;
    const LatLon written{random.uniform(-89, 89) * scale, random.uniform(-179, 179) * scale};
    const auto dms = [&](double degrees, std::string_view letters) {
      const auto units = std::lround(std::abs(degrees) * 3600'000);
      const std::string size =
          fmt::format("{}°{}'{}.{:03}\"", units / 3600'000, units / 60'000 % 60, units / 1000 % 60, units % 1000);
      const char letter = letters[degrees < 0 ? 1 : 0];
      const std::array styles{size + letter, letter + size, (degrees < 0 ? "-" : "") + size};
      return styles.at(static_cast<std::size_t>(trial % 3));
    };
    const std::string text = dms(written.lat_deg, "NS") + " " + dms(written.lon_deg, "EW");
    CAPTURE(text);
    REQUIRE(distance_m(std::get<LatLon>(read(text).waypoints.at(0).position), written) < 0.03);
  }
}

TEST_CASE("MGRS is told from names and dates, and a faulty reference is refused") {
  check_is_the_place("3. Post 12S WH 18549 52993", "Post");
  check_is_the_place("12SWH1854952993 1370 m", "1370 m");
  check_is_the_place("10 Sep 2026, day of the survey\n12S WH 18549 52993 Gate 2", "Gate 2");
  check_is_the_place("38.42500, -110.78750, 1STA123456", "1STA123456");
  check_is_the_place(R"([{"mgrs": "12SWH1854952993", "name": "Post"}])", "Post");
  CHECK(read_waypoints("1 Hut 186.5 528.5\nBay 100 200", FrameKind::local).waypoints.size() == 2);
  CHECK_FAILS(read("12S WH 18549 5299"), "Line 1.*as many digits");
  CHECK_FAILS(read("12SWH185495299"), "Line 1.*as many digits");
  CHECK_FAILS(read("12S AH 18549 52993"), "Line 1.*not an MGRS reference");
  CHECK_FAILS(read("12T WH 18549 52993"), "Line 1.*not an MGRS reference");
  CHECK_FAILS(read("10SEP2026 1030"), "not a pair of coordinates");
  CHECK_FAILS(read("12S WH 18 52"), "Line 1");
}

TEST_CASE("MGRS names the same place as PROJ's grids, and a coarse square its middle") {
  const auto place_of = [](const char* text) { return std::get<LatLon>(read(text).waypoints.at(0).position); };
  CHECK(distance_m(place_of("56H LH 34786 52080"), from_utm(56, true, {334786, 6252080})) < 1e-3);
  CHECK(distance_m(place_of("4QFJ1234567890"), from_utm(4, false, {612345, 2367890})) < 1e-3);
  CHECK(distance_m(place_of("12SWH185529"), from_utm(12, false, {518550, 4252950})) < 1e-3);
  CHECK(distance_m(place_of("BAN0000000000"), {-90, 0}) < 1e-3);
  CHECK_THAT(joined(read("12S WH 1854 5299").warnings), ContainsSubstring("10 m wide"));
}

TEST_CASE("A surveyor's file is read with the northing or the easting first") {
  const std::vector<Waypoint> expected{{Vec2{518605, 4252830}, "Start"}};
  for (const char* text : {
           "1,4252830.000,518605.000,1370.85,Start",
           "1,518605.000,4252830.000,1370.85,Start",
           "1 4252830.000 518605.000 12.5 Start",
           "1;4252830,000;518605,000;1370,85;Start",
           "P,N,E,Z,D\n1,4252830,518605,1370,Start",
           "Point Northing Easting Description\n1 4252830.0 518605.0 Start",
           "Name,Easting,Northing,Longitude,Latitude\nStart,518605,4252830,,",
       }) {
    CAPTURE(text);
    CHECK(read(text).waypoints == expected);
  }
  // In State Plane feet either can be the larger, and only the terrain can tell.
  const auto on = [](Box terrain) {
    return read_waypoints("7,2100000.5,610000.5,880.2,Post", FrameKind::geographic, {.terrain_bounds = terrain});
  };
  const Interval millions{2e6, 2.2e6};
  const Interval thousands{6e5, 7e5};
  CHECK(on({millions, thousands}).waypoints.at(0).position == Position(Vec2{2100000.5, 610000.5}));
  CHECK(on({millions, thousands}).warnings.empty());
  CHECK(on({thousands, millions}).waypoints.at(0).position == Position(Vec2{610000.5, 2100000.5}));
  CHECK_THAT(joined(on({thousands, millions}).warnings), ContainsSubstring("point, northing, easting"));
  CHECK_THAT(joined(on(Box::everywhere()).warnings), ContainsSubstring("northing first too"));
}

TEST_CASE("Bytes that are not UTF-8 are named, and never reach a waypoint's name") {
  CHECK_FAILS(read("name,lat,lon\nD\351part,38.4,-110.7"), "Line 2: the byte 0xE9 .*Windows-1252.*Save it as UTF-8");
  CHECK_FAILS(read("[{\"lat\": 1, \"lon\": 2, \"name\": \"na\357ve\"}]"), "Line 1: the byte 0xEF");
  CHECK_FAILS(read("38.425 \226110.7875"), "the byte 0x96");
  CHECK_FAILS(read("<gpx><wpt lat='1' lon='2'><name>Ca\361on</name></wpt></gpx>"), "In a name, the byte 0xF1");
  CHECK_THAT(joined(read("# Relev\351\n38.4, -110.7").warnings), ContainsSubstring("Line 1: the byte 0xE9"));
  check_is_the_place(
      "<?xml version='1.0' encoding='ISO-8859-1'?><gpx><wpt lat='38.425' "
      "lon='-110.7875'><name>Ca\361on</name></wpt></gpx>",
      "Cañon");
}

TEST_CASE("Too many waypoints are refused") {
  std::string text;
  for (std::size_t line = 0; line <= max_waypoints; ++line) text += "1.5,2.5\n";
  CHECK_FAILS(read(text), "too_large.*10,000");
}

}  // namespace
}  // namespace cairn::test
