// GeoJSON, QGroundControl plans, and plain lists such as {"targets": [{"lat", "lon", "label"}]}.
#include <nlohmann/json.hpp>

#include "cairn/base/text.hpp"
#include "cairn/geo/coordinates.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {
namespace {

using nlohmann::json;

/// Null if `object` is not an object or lacks the key, in any letter case.
const json& member(const json& object, std::string_view lowercase_key) {
  static const json missing;
  if (!object.is_object()) return missing;
  for (const auto& [key, value] : object.get_ref<const json::object_t&>()) {
    if (lowercase(key) == lowercase_key) return value;
  }
  return missing;
}

std::string text_of(const json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() ? value.dump() : "";
}

double number_at(const json& list, std::size_t index) {
  const bool is_there = list.is_array() && index < list.size();
  return is_there ? parse_number(text_of(list[index])).value_or(NAN) : NAN;
}

Position pair_of(const json& pair, BarePair order) {
  const Vec2 numbers{number_at(pair, 0), number_at(pair, 1)};
  if (std::isnan(numbers.x + numbers.y)) throw Error(ErrorCode::bad_waypoints, "its coordinates are not two numbers");
  return position_from(numbers.x, numbers.y, order);
}

WaypointList read_list(const json& entries, FrameKind frame) {
  WaypointList list;
  for (const json& entry : entries) {
    at("Entry", list.waypoints.size() + 1, [&] {
      if (!entry.is_object()) {
        add(list.waypoints, {pair_of(entry, frame == FrameKind::local ? BarePair::x_y : BarePair::lat_lon), ""});
        return;
      }
      std::vector<std::string> keys;
      std::vector<std::string> cells;
      for (const auto& [key, value] : entry.items()) {
        keys.push_back(key);
        cells.push_back(text_of(value));
      }
      add(list.waypoints, waypoint_of(keys, cells, frame));
    });
  }
  return list;
}

/// A GeoJSON point, line or polygon, with what its feature says of it.
struct Geometry {
  std::string type;
  const json* coordinates;
  std::string label;
  std::optional<double> radius_m;
  std::size_t feature_number;
};

void add_geometries(const json& feature, std::size_t number, std::vector<Geometry>& found) {
  Geometry common{.coordinates = nullptr, .feature_number = number};
  const json& properties = member(feature, "properties");
  for (const std::string_view key : {"name", "label", "title"}) {
    if (common.label.empty()) common.label = text_of(member(properties, key));
  }
  for (const auto& [key, value] : properties.items()) {
    if (!common.radius_m) common.radius_m = radius_in(key, text_of(value));
  }
  const auto add_parts = [&](const json& geometry) {
    const std::string type = lowercase(text_of(member(geometry, "type")));
    const auto add_part = [&](const json& coordinates) {
      found.push_back(common);
      found.back().type = type.substr(type.starts_with("multi") ? 5 : 0);
      found.back().coordinates = &coordinates;
    };
    if (!type.starts_with("multi")) return add_part(member(geometry, "coordinates"));
    for (const json& part : member(geometry, "coordinates")) add_part(part);
  };
  const json& geometry = member(feature, "geometry").is_object() ? member(feature, "geometry") : feature;
  add_parts(geometry);
  for (const json& part : member(geometry, "geometries")) add_parts(part);
}

std::vector<Geometry> geometries_in(const json& root) {
  std::vector<Geometry> found;
  const json& features = member(root, "features");
  if (!features.is_array()) add_geometries(root, 1, found);
  for (std::size_t index = 0; features.is_array() && index < features.size(); ++index) {
    add_geometries(features[index], index + 1, found);
  }
  return found;
}

BarePair geojson_order(FrameKind frame) { return frame == FrameKind::local ? BarePair::x_y : BarePair::lon_lat; }

WaypointList read_geojson(const json& root, BarePair order, Prefer prefer) {
  const std::vector<Geometry> geometries = geometries_in(root);
  const bool has_points = std::ranges::count(geometries, "point", &Geometry::type) > 0;
  const bool has_lines = std::ranges::count(geometries, "linestring", &Geometry::type) > 0;
  const bool reads_lines = has_lines && (!has_points || prefer == Prefer::lines);
  WaypointList list;
  if (has_lines && !reads_lines) list.warnings.emplace_back("The points were read, and the lines left out.");
  for (const Geometry& geometry : geometries) {
    if (geometry.type == "point" && !reads_lines) {
      at("Feature", geometry.feature_number,
         [&] { add(list.waypoints, {pair_of(*geometry.coordinates, order), geometry.label, geometry.radius_m}); });
    }
    if (geometry.type != "linestring" || !reads_lines) continue;
    for (const json& pair : *geometry.coordinates) {
      at("Vertex", list.waypoints.size() + 1, [&] { add(list.waypoints, {pair_of(pair, order), ""}); });
    }
  }
  return list;
}

Zone shape_of(const Geometry& geometry, BarePair order) {
  const json& coordinates = *geometry.coordinates;
  if (geometry.type == "point") return {geometry.label, {{pair_of(coordinates, order)}}, geometry.radius_m.value_or(0)};
  Zone zone{.name = geometry.label, .is_fence = geometry.type == "linestring"};
  const auto add_ring = [&](const json& pairs) {
    if (pairs.size() < (zone.is_fence ? 2U : 3U)) throw Error(ErrorCode::bad_waypoints, "it has too few corners");
    zone.rings.emplace_back();
    for (const json& pair : pairs) zone.rings.back().push_back(pair_of(pair, order));
  };
  if (zone.is_fence || coordinates.empty()) {
    add_ring(coordinates);
  } else {
    for (const json& ring : coordinates) add_ring(ring);
  }
  return zone;
}

WaypointList read_plan(const json& mission) {
  std::vector<MissionItem> items;
  const auto add_item = [&](const json& item) {
    const auto code = [&](std::string_view key) {
      return member(item, key).is_number_integer() ? member(item, key).get<int>() : 0;
    };
    // Older plans keep the position apart from the four other parameters.
    const json& coordinate = member(item, "coordinate");
    const json& numbers = coordinate.is_array() ? coordinate : member(item, "params");
    const std::size_t first = coordinate.is_array() ? 0 : 4;
    items.push_back({code("command"), code("frame"), number_at(numbers, first), number_at(numbers, first + 1)});
  };
  for (const json& item : member(mission, "items")) {
    // A survey carries the simple items that it expands to.
    const json& expanded = member(member(item, "transectstylecomplexitem"), "items");
    if (expanded.empty()) add_item(item);
    for (const json& part : expanded) add_item(part);
  }
  const json& home = member(mission, "plannedhomeposition");
  return mission_waypoints({.lat_deg = number_at(home, 0), .lon_deg = number_at(home, 1)}, items);
}

json parse(std::string_view text) {
  try {
    return json::parse(text, nullptr, true, /*ignore_comments=*/true);
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    throw Error(ErrorCode::bad_waypoints, "The JSON cannot be read: {}.", message.substr(message.find(' ') + 1, 200));
  }
}

}  // namespace

std::vector<Zone> read_geojson_shapes(std::string_view text, FrameKind frame) {
  const json root = parse(text);
  std::vector<Zone> shapes;
  for (const Geometry& geometry : geometries_in(root)) {
    if (geometry.type != "point" && geometry.type != "linestring" && geometry.type != "polygon") continue;
    at("Feature", geometry.feature_number, [&] { shapes.push_back(shape_of(geometry, geojson_order(frame))); });
  }
  return shapes;
}

WaypointList read_json(std::string_view text, FrameKind frame, Prefer prefer) {
  const json root = parse(text);
  if (root.is_array()) return read_list(root, frame);
  if (member(root, "mission").is_object()) return read_plan(member(root, "mission"));
  for (const std::string_view key : {"targets", "waypoints", "points"}) {
    if (member(root, key).is_array()) return read_list(member(root, key), frame);
  }
  if (member(root, "type").is_string()) return read_geojson(root, geojson_order(frame), prefer);
  throw Error(ErrorCode::bad_waypoints,
              R"(This JSON is not GeoJSON or a QGroundControl plan, and has no list named "targets" or "waypoints".)");
}

}  // namespace cairn::waypoint_formats
