#include "cairn/rover/export.hpp"

#include <algorithm>
#include <array>

#include "cairn/base/json.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/files/quoting.hpp"

namespace cairn {
namespace {

std::string label_of(const Route& route, std::size_t stop) {
  const std::string& label = route.stops.at(stop).label;
  if (!label.empty()) return label;
  return stop == 0 ? "start" : fmt::format("target {}", route.order.at(stop) + 1);
}

/// One row a point. The last row of each leg carries its target's name, and every other says "waypoint".
void write_csv(const Route& route, Sink& sink) {
  sink.write(std::holds_alternative<LatLon>(route.points.at(0).position) ? "lat,lon,label\n" : "x,y,label\n");
  const auto write_row = [&](std::size_t point, const std::string& label) {
    const Position& position = route.points.at(point).position;
    if (const auto* place = std::get_if<LatLon>(&position)) {
      sink.write(fmt::format("{:.9f},{:.9f},{}\n", place->lat_deg, place->lon_deg, label));
    } else {
      sink.write(fmt::format("{:.4f},{:.4f},{}\n", std::get<Vec2>(position).x, std::get<Vec2>(position).y, label));
    }
  };
  std::size_t next_point = 0;
  for (std::size_t stop = 1; stop < route.stops.size(); ++stop) {
    for (; next_point < route.stops[stop].point; ++next_point) write_row(next_point, "waypoint");
    write_row(route.stops[stop].point, csv_field(label_of(route, stop)));
    next_point = route.stops[stop].point + 1;
  }
}

/// RFC 7946: the route as one line, then a point for each stop. Heights are left out, since it wants them above the
/// ellipsoid and surveys give them above sea level.
void write_geojson(const Route& route, Sink& sink) {
  const auto coordinates = [](const RoutePoint& point) {
    const auto* place = std::get_if<LatLon>(&point.position);
    if (place == nullptr) {
      throw Error(ErrorCode::bad_crs,
                  "GeoJSON needs latitude and longitude, and this terrain has no coordinate system. Name that (--crs), "
                  "or write CSV.");
    }
    return Json::array({round_to(place->lon_deg, 1e9), round_to(place->lat_deg, 1e9)});
  };
  Json features = Json::array();
  const auto add_feature = [&](std::string_view type, const Json& where, const Json& properties) {
    features.push_back(
        {{"type", "Feature"}, {"geometry", {{"type", type}, {"coordinates", where}}}, {"properties", properties}});
  };

  Json line = Json::array();
  for (const RoutePoint& point : route.points) line.push_back(coordinates(point));
  if (line.size() == 1) line.push_back(line.front());
  add_feature("LineString", line,
              {{"name", "route"},
               {"length_m", round_to(route.measures.length_m, 100)},
               {"max_side_tilt_deg", round_to(route.measures.max_side_tilt_deg, 100)}});
  for (std::size_t stop = 0; stop < route.stops.size(); ++stop) {
    const RoutePoint& point = route.points.at(route.stops[stop].point);
    add_feature("Point", coordinates(point),
                {{"name", label_of(route, stop)},
                 {"distance_m", round_to(point.distance_m, 100)},
                 {"snap_m", round_to(route.stops[stop].snap_m, 100)}});
  }
  sink.write(to_text({{"type", "FeatureCollection"}, {"features", features}}) + "\n");
}

constexpr std::array formats{RouteFormat{"csv", write_csv}, RouteFormat{"geojson", write_geojson}};

}  // namespace

const RouteFormat& route_format(std::string_view name) {
  const auto format = std::ranges::find(formats, lowercase(name), &RouteFormat::name);
  if (format != formats.end()) return *format;
  std::string names;
  for (const RouteFormat& known : formats) names += fmt::format("{}.{}", names.empty() ? "" : ", ", known.name);
  throw Error(ErrorCode::bad_usage, "A route cannot be written as {}. The formats are {}.", excerpt(name), names);
}

}  // namespace cairn
