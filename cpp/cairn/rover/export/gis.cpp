// Routes and zones for spreadsheets, GIS programs and handheld receivers.
#include "cairn/base/json.hpp"
#include "cairn/base/units.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/rover/export/layers.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/simulate.hpp"

namespace cairn {
namespace {

constexpr std::string_view xml_declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

Json coordinates_of(const Position& position) {
  const auto* place = std::get_if<LatLon>(&position);
  const Vec2 pair = place != nullptr ? Vec2{place->lon_deg, place->lat_deg} : std::get<Vec2>(position);
  return Json::array({round_to(pair.x, 1e9), round_to(pair.y, 1e9)});
}

Json feature(std::string_view type, const Json& coordinates, const Json& properties) {
  return {
      {"type", "Feature"}, {"geometry", {{"type", type}, {"coordinates", coordinates}}}, {"properties", properties}};
}

std::string collection(const Json& features) {
  return to_text({{"type", "FeatureCollection"}, {"features", features}}) + "\n";
}

/// Closed, and anticlockwise unless it is a hole, as RFC 7946 asks.
Json ring_of(const std::vector<Position>& corners, bool is_hole) {
  Json ring = Json::array();
  for (const Position& corner : corners) ring.push_back(coordinates_of(corner));
  ring.push_back(Json(ring.at(0)));
  const auto offset = [&](std::size_t index) {
    return Vec2{ring[index][0].get<double>() - ring[0][0].get<double>(),
                ring[index][1].get<double>() - ring[0][1].get<double>()};
  };
  double twice_area = 0;
  for (std::size_t index = 1; index < ring.size(); ++index) twice_area += cross(offset(index - 1), offset(index));
  if ((twice_area < 0) != is_hole) std::ranges::reverse(ring.get_ref<Json::array_t&>());
  return ring;
}

Json line_of(const std::vector<Position>& points) {
  Json line = Json::array();
  for (const Position& point : points) line.push_back(coordinates_of(point));
  return line;
}

Json zone_feature(const Zone& zone, std::size_t number, Json properties) {
  if (!zone.has_shape())
    throw Error(ErrorCode::bad_setting, "Zone {} needs three corners, or a centre and a radius.", number);
  if (zone.is_keep_in) properties["keep_in"] = true;
  if (zone.is_circle()) {
    properties["radius_m"] = zone.radius_m;
    return feature("Point", coordinates_of(zone.rings.at(0).at(0)), properties);
  }
  if (zone.is_fence) return feature("LineString", line_of(zone.rings.at(0)), properties);
  Json rings = Json::array();
  for (const std::vector<Position>& ring : zone.rings) rings.push_back(ring_of(ring, !rings.empty()));
  return feature("Polygon", rings, properties);
}

}  // namespace

/// One row a point. The last row of each leg carries its target's name, and every other says "waypoint".
void writers::csv(const Route& route, Sink& sink) {
  sink.write(std::holds_alternative<LatLon>(route.points.at(0).position) ? "lat,lon,label\n" : "x,y,label\n");
  for (const auto& [point, stop] : goals_of(route)) {
    const std::string label = stop > 0U ? csv_field(label_of(route, *stop)) : "waypoint";
    if (const auto* place = std::get_if<LatLon>(&point->position)) {
      sink.write(fmt::format("{:.9f},{:.9f},{}\n", place->lat_deg, place->lon_deg, label));
    } else {
      const Vec2 xy = std::get<Vec2>(point->position);
      sink.write(fmt::format("{:.4f},{:.4f},{}\n", xy.x, xy.y, label));
    }
  }
}

/// RFC 7946: the route as one line, then a point for each stop. Heights are left out, since it wants them above the
/// ellipsoid and surveys give them above sea level.
void writers::geojson(const Route& route, Sink& sink) {
  Json line = Json::array();
  for (const RoutePoint& point : route.points) line.push_back(coordinates_of(place_of(point, "GeoJSON")));
  if (line.size() == 1) line.push_back(Json(line.front()));
  Json features = Json::array({feature("LineString", line,
                                       {{"name", "route"},
                                        {"length_m", round_to(route.measures.length_m, 100)},
                                        {"max_side_tilt_deg", round_to(route.measures.max_side_tilt_deg, 100)}})});
  for (std::size_t index = 0; index < route.stops.size(); ++index) {
    const Stop& stop = route.stops[index];
    const RoutePoint& point = route.points.at(stop.point);
    Json properties{{"name", label_of(route, index)},
                    {"distance_m", round_to(point.distance_m, 100)},
                    {"snap_m", round_to(stop.snap_m, 100)}};
    if (stop.arrival_radius_m) properties["arrival_radius_m"] = *stop.arrival_radius_m;
    features.push_back(feature("Point", coordinates_of(point.position), properties));
  }
  sink.write(collection(features));
}

/// GPX 1.1: a waypoint for each stop, then the route.
void writers::gpx(const Route& route, Sink& sink) {
  const auto element = [&](std::string_view tag, const Goal& goal) {
    const LatLon place = place_of(*goal.point, "GPX");
    return fmt::format("<{0} lat=\"{1:.9f}\" lon=\"{2:.9f}\"><ele>{3:.2f}</ele>{4}</{0}>\n", tag, place.lat_deg,
                       place.lon_deg, goal.point->height_m,
                       goal.stop ? "<name>" + xml_text(label_of(route, *goal.stop)) + "</name>" : "");
  };
  std::string stops;
  std::string points;
  for (const Goal& goal : goals_of(route)) {
    if (goal.stop) stops += "  " + element("wpt", goal);
    points += "    " + element("rtept", goal);
  }
  sink.write(fmt::format(
      "{}<gpx version=\"1.1\" creator=\"Cairn\" xmlns=\"http://www.topografix.com/GPX/1/1\">\n{}  <rte>\n    "
      "<name>route</name>\n{}  </rte>\n</gpx>\n",
      xml_declaration, stops, points));
}

/// KML 2.2: the route, laid on the viewer's own terrain, then a placemark for each stop.
void writers::kml(const Route& route, Sink& sink) {
  std::string line;
  std::string stops;
  for (const auto& [point, stop] : goals_of(route)) {
    const LatLon place = place_of(*point, "KML");
    const std::string tuple = fmt::format("{:.9f},{:.9f}", place.lon_deg, place.lat_deg);
    line += "          " + tuple + "\n";
    if (!stop) continue;
    stops += fmt::format("    <Placemark><name>{}</name><Point><coordinates>{}</coordinates></Point></Placemark>\n",
                         xml_text(label_of(route, *stop)), tuple);
  }
  sink.write(fmt::format(R"({}<kml xmlns="http://www.opengis.net/kml/2.2">
  <Document>
    <Placemark>
      <name>route</name>
      <Style><LineStyle><color>ffd65815</color><width>4</width></LineStyle></Style>
      <LineString>
        <tessellate>1</tessellate>
        <coordinates>
{}        </coordinates>
      </LineString>
    </Placemark>
{}  </Document>
</kml>
)",
                         xml_declaration, line, stops));
}

std::string simulation_geojson(const Simulation& simulation) {
  Json features = Json::array();
  for (const auto& [points, has_breach] : simulation.tracks) {
    features.push_back(feature("LineString", line_of(points), {{"has_breach", has_breach}}));
  }
  for (const auto& [violation, share] : simulation.breaches) {
    features.push_back(
        feature("Point", coordinates_of(violation.position),
                {{"kind", words_for(violation.hazard).name}, {"share", share}, {"message", violation.message}}));
  }
  return collection(features);
}

std::string reach_geojson(const Reach& reach) {
  Json features = Json::array();
  for (const auto& [level, lines] : reach.contours) {
    Json parts = Json::array();
    for (const std::vector<Position>& line : lines) parts.push_back(line_of(line));
    features.push_back(
        feature("MultiLineString", parts, {{reach.by == ReachOptions::By::time ? "time_s" : "cost", level}}));
  }
  return collection(features);
}

std::string zones_geojson(const std::vector<Zone>& zones, const std::vector<Zone>& soft_zones) {
  Json features = Json::array();
  for (const Zone& zone : zones)
    features.push_back(zone_feature(zone, features.size() + 1, {{"name", zone.name}, {"no_go", !zone.is_keep_in}}));
  for (const Zone& zone : soft_zones) {
    Json properties{{"name", zone.name}};
    if (zone.speed_factor) properties["speed_factor"] = *zone.speed_factor;
    // Some factor must be there, since that is what marks it as soft.
    if (zone.cost_factor || !zone.speed_factor)
      properties["cost_factor"] = zone.cost_factor.value_or(SoftGround::usual_cost_factor);
    features.push_back(zone_feature(zone, features.size() + 1, properties));
  }
  return collection(features);
}

}  // namespace cairn
