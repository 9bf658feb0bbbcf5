#include "cairn/geo/waypoints/read.hpp"
#include "geo/reading.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A column of WKT is read, however the table was saved") {
  for (const char* file : {
           "WKT,Name\n\"POINT (-110.79 38.41)\",Post\n",
           "\uFEFF\r\n\"wkt\";\"name\"\r\n\r\n\"Point Z (-110.79 38.41 1370)\";\"Post\"\r\n;\r\n",
           "wkt_geom\tfid\tlabel\nPointZ (-110.79 38.41 0)\t1\tPost",
           ",name,geometry\n0,Post,POINT(-110.79 38.41)",
           "WKT,name\n\"MULTIPOINT ((-110.79 38.41))\",Post",
           "Geometry\nSurveyed in May,\n,\nWKT,name\nPOINT (-110.79 38.41),Post",
           "sep=;\nWKT;name\nPOINT (-110.79 38.41);Post",
           "WKT,X,Y,name\n\"POINT (1 2)\",-110.79,38.41,Post",
       }) {
    CAPTURE(file);
    CHECK(read(file).waypoints == std::vector<Waypoint>{{post, "Post"}});
  }
  CHECK(read("WKT,name,radius_ft\nPOINT (-110.79 38.41),\"6\"\" \\post\",10").waypoints ==
        std::vector<Waypoint>{{post, "6\" \\post", 3.048}});
  CHECK(read_waypoints("WKT\nPOINT (3 4)", FrameKind::local).waypoints == std::vector<Waypoint>{{Vec2{3, 4}, ""}});
  CHECK(read("Geometry\n(38.41, -110.79)").waypoints == std::vector<Waypoint>{{post, ""}});
}

TEST_CASE("A pasted point of WKT has its longitude first, even where the other order would fit") {
  for (const char* text :
       {"POINT (8.5 47.3) Mast", "Mast: Point Z(8.5 47.3 410)", "id,shape\nMast,\"POINT (8.5 47.3)\""}) {
    CAPTURE(text);
    CHECK(read(text).waypoints == std::vector<Waypoint>{{LatLon{47.3, 8.5}, "Mast"}});
    CHECK_THAT(joined(read(text).warnings), ContainsSubstring("longitude first"));
  }
  for (const char* text : {"Point (47.3, 8.5)", "Waypoint (47.3 8.5)", "Point A (47.3 8.5)"}) {
    CHECK(read(text).waypoints.at(0).position == Position{LatLon{47.3, 8.5}});
  }
  CHECK(read("Point (38.41 -110.79)").waypoints.at(0).position == Position{post});
}

TEST_CASE("Lines in WKT are routes, and polygons are zones") {
  for (const char* shape : {"LINESTRING (2 1, -110.79 38.41)", "MULTILINESTRING Z ((2 1 0,-110.79 38.41 0))",
                            "MULTIPOINT (2 1, -110.79 38.41)"}) {
    CHECK(read_route(fmt::format("WKT,id\n\"{}\",1", shape), FrameKind::geographic).waypoints ==
          std::vector<Waypoint>{{LatLon{1, 2}, ""}, {post, ""}});
  }
  const auto zones =
      read_zones("WKT,name,radius\n\"MULTIPOLYGON (((0 0,9 0,9 9,0 0),(5 1,8 1,8 4,5 1)))\",Pit,\nPOINT (3 4),Mast,2",
                 FrameKind::local);
  CHECK(zones.zones ==
        std::vector<Zone>{{"Pit", {{Vec2{0, 0}, Vec2{9, 0}, Vec2{9, 9}}, {Vec2{5, 1}, Vec2{8, 1}, Vec2{8, 4}}}},
                          {"Mast", {{Vec2{3, 4}}}, 2}});
}

TEST_CASE("Broken WKT is refused by its line") {
  for (const char* shape : {"POINT (1)", "POINT (1 2", "POINT (1 2, 3 4)", "POINT EMPTY", "POLYGON (1 2, 3 4, 5 6)",
                            "LINESTRING (1 2), (3 4)", "CIRCULARSTRING (0 0, 1 1, 2 0)", "POINT (1 nan)"}) {
    CAPTURE(shape);
    CHECK_FAILS(read(fmt::format("WKT\nPOINT (1 2)\n\"{}\"", shape)), "bad_waypoints: Line 3.*not a point, line or");
  }
  CHECK_FAILS(read("WKT,name\nPOINT (1 2),A\n,B"), "Line 3: it has no geometry");
}

}  // namespace
}  // namespace cairn::test
