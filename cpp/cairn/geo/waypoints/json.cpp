// GeoJSON, QGroundControl plans, and plain lists such as {"targets": [{"lat", "lon", "label"}]}.
#include <memory>

#include <nlohmann/json.hpp>

#include "cairn/base/text.hpp"
#include "cairn/geo/coordinates.hpp"
#include "cairn/geo/frame.hpp"
#include "cairn/geo/waypoints/formats.hpp"
#include "cairn/geo/waypoints/mavlink.hpp"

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

/// As JSON, a spreadsheet or a GIS program has it.
bool is_yes(const json& value) {
  const std::string text = lowercase(trim(text_of(value)));
  return value == true || parse_number(text) == 1 || text == "true" || text == "yes";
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

/// What a feature says of all its parts.
class Feature {
 public:
  Feature(const json& properties, std::size_t number)
      : number(number), is_keep_in(is_yes(member(properties, "keep_in"))), properties_(properties) {
    for (const std::string_view key : {"name", "label", "title"}) {
      if (label.empty()) label = text_of(member(properties, key));
    }
  }

  /// Of the properties with "radius" in their names, the one with the shortest. It is read only if a part has a use for
  /// it.
  std::optional<double> radius_m() {
    if (std::exchange(is_radius_read_, true)) return radius_m_;
    std::size_t shortest = SIZE_MAX;
    for (const auto& [key, value] : properties_.items()) {
      if (lowercase(key).find("radius") == std::string::npos || shortest <= key.size()) continue;
      if (const auto found_m = radius_in(key, text_of(value)))
        std::tie(shortest, radius_m_) = std::pair(key.size(), found_m);
    }
    return radius_m_;
  }

  std::size_t number;
  std::string label;
  bool is_keep_in;

 private:
  const json& properties_;
  bool is_radius_read_ = false;
  std::optional<double> radius_m_;
};

/// A GeoJSON point, line or polygon.
struct Geometry {
  std::string type;
  const json* coordinates;
  std::shared_ptr<Feature> feature;
};

void add_geometries(const json& feature, std::size_t number, std::vector<Geometry>& found) {
  constexpr std::size_t longest_type = 15;
  const auto common = std::make_shared<Feature>(member(feature, "properties"), number);
  const auto add_parts = [&](const json& geometry) {
    const std::string type = lowercase(text_of(member(geometry, "type")));
    const auto add_part = [&](const json& coordinates) {
      found.push_back({type.substr(type.starts_with("multi") ? 5 : 0, longest_type), &coordinates, common});
    };
    const json& coordinates = member(geometry, "coordinates");
    if (type.starts_with("multi")) {
      for (const json& part : coordinates) add_part(part);
    } else {
      add_part(coordinates);
    }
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

/// Reads a file's pairs. RFC 7946 allows only WGS 84, but QGIS writes any layer in its own system, and names it.
class Pairs {
 public:
  Pairs(const json& root, FrameKind frame) : order_(frame == FrameKind::local ? BarePair::x_y : BarePair::lon_lat) {
    const std::string name = text_of(member(member(member(root, "crs"), "properties"), "name"));
    if (frame == FrameKind::local || name.empty() || name.ends_with("CRS84") || name.ends_with(":4326")) return;
    const DeclaredCrs declared = parse_crs(name);
    if (!declared.horizontal)
      throw Error(ErrorCode::bad_crs, "The GeoJSON's system cannot be used: {}.", declared.problem);
    crs_ = declared.horizontal;
  }

  Position operator()(const json& pair) {
    if (!crs_) return pair_of(pair, order_);
    const auto point = std::get<Vec2>(pair_of(pair, BarePair::x_y));
    if (!georeference_) georeference_ = Georeference::create(*crs_, point);
    if (!georeference_) throw Error(ErrorCode::bad_waypoints, "its coordinates do not fit {}", crs_->code_or_name());
    return georeference_->position_of(point);
  }

 private:
  BarePair order_;
  std::optional<Crs> crs_;
  std::optional<Georeference> georeference_;
};

WaypointList read_geojson(const json& root, FrameKind frame, Prefer prefer) {
  Pairs position_of(root, frame);
  const std::vector<Geometry> geometries = geometries_in(root);
  const bool has_points = std::ranges::count(geometries, "point", &Geometry::type) > 0;
  const auto lines = static_cast<std::size_t>(std::ranges::count(geometries, "linestring", &Geometry::type));
  const bool reads_lines = lines > 0 && (!has_points || prefer == Prefer::lines);
  WaypointList list;
  Labels labels;
  if (reads_lines) warn_of_joins(list, lines);
  if (lines > 0 && !reads_lines) list.warnings.emplace_back("The points were read, and the lines left out.");
  for (const Geometry& geometry : geometries) {
    if (geometry.type == "point" && !reads_lines) {
      at("Feature", geometry.feature->number, [&] {
        add(list.waypoints, {position_of(*geometry.coordinates), labels.copy_of(geometry.feature->label),
                             geometry.feature->radius_m()});
      });
    }
    if (geometry.type != "linestring" || !reads_lines) continue;
    for (const json& pair : *geometry.coordinates) {
      at("Vertex", list.waypoints.size() + 1, [&] { add(list.waypoints, {position_of(pair), ""}); });
    }
  }
  return list;
}

Zone shape_of(const Geometry& geometry, Pairs& position_of, Labels& labels) {
  const json& coordinates = *geometry.coordinates;
  Zone zone{.name = labels.copy_of(geometry.feature->label),
            .is_fence = geometry.type == "linestring",
            .is_keep_in = geometry.feature->is_keep_in};
  if (geometry.type == "point") {
    zone.rings = {{position_of(coordinates)}};
    zone.radius_m = geometry.feature->radius_m().value_or(0);
    return zone;
  }
  if (geometry.type == "linestring" && geometry.feature->radius_m()) {
    throw Error(ErrorCode::bad_waypoints, "a line cannot have a radius. Buffer it into a polygon");
  }
  const auto add_ring = [&](const json& pairs) {
    if (pairs.size() < (zone.is_fence ? 2U : 3U)) throw Error(ErrorCode::bad_waypoints, "it has too few corners");
    zone.rings.emplace_back();
    for (const json& pair : pairs) zone.rings.back().push_back(position_of(pair));
  };
  if (zone.is_fence || coordinates.empty()) {
    add_ring(coordinates);
  } else {
    for (const json& ring : coordinates) add_ring(ring);
  }
  return zone;
}

std::vector<Zone> read_geofence(const json& geofence) {
  std::vector<Zone> zones;
  for (const json& entry : member(geofence, "polygons")) {
    std::vector<Position> corners;
    at("Fence", zones.size() + 1, [&] {
      for (const json& pair : member(entry, "polygon")) corners.push_back(pair_of(pair, BarePair::lat_lon));
      if (corners.size() < 3) throw Error(ErrorCode::bad_waypoints, "it has too few corners");
    });
    zones.push_back({.rings = {corners}, .is_keep_in = is_yes(member(entry, "inclusion"))});
  }
  for (const json& entry : member(geofence, "circles")) {
    at("Fence", zones.size() + 1, [&] {
      const json& circle = member(entry, "circle");
      zones.push_back({.rings = {{pair_of(member(circle, "center"), BarePair::lat_lon)}},
                       .radius_m = radius_in("radius", text_of(member(circle, "radius"))).value_or(0),
                       .is_keep_in = is_yes(member(entry, "inclusion"))});
    });
  }
  return zones;
}

WaypointList read_plan(const json& mission, Prefer prefer) {
  std::vector<mavlink::Item> items;
  const auto add_item = [&](const json& item) {
    const auto code = [&](std::string_view key) {
      const double number = parse_number(text_of(member(item, key))).value_or(0);
      return std::abs(number) < 1e6 ? static_cast<int>(number) : -1;
    };
    // Older plans keep the position apart from the four other parameters.
    const json& coordinate = member(item, "coordinate");
    const json& params = member(item, "params");
    const json& numbers = coordinate.is_array() ? coordinate : params;
    const std::size_t first = coordinate.is_array() ? 0 : 4;
    items.push_back({code("command"),
                     code("frame"),
                     number_at(numbers, first),
                     number_at(numbers, first + 1),
                     static_cast<double>(code("dojumpid")),
                     {number_at(params, 0), number_at(params, 1), number_at(params, 2)}});
  };
  for (const json& item : member(mission, "items")) {
    // A survey carries the simple items that it expands to.
    const json& expanded = member(member(item, "transectstylecomplexitem"), "items");
    if (expanded.empty()) add_item(item);
    for (const json& part : expanded) add_item(part);
  }
  const json& home = member(mission, "plannedhomeposition");
  const mavlink::Mission whole{{.lat_deg = number_at(home, 0), .lon_deg = number_at(home, 1)}, std::move(items)};
  return prefer == Prefer::lines ? driven_route(whole) : destinations(whole);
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
  if (member(root, "geofence").is_object()) return read_geofence(member(root, "geofence"));
  Pairs position_of(root, frame);
  Labels labels;
  std::vector<Zone> shapes;
  for (const Geometry& geometry : geometries_in(root)) {
    if (geometry.type != "point" && geometry.type != "linestring" && geometry.type != "polygon") continue;
    at("Feature", geometry.feature->number, [&] { shapes.push_back(shape_of(geometry, position_of, labels)); });
  }
  return shapes;
}

WaypointList read_json(std::string_view text, FrameKind frame, Prefer prefer) {
  const json root = parse(text);
  if (root.is_array()) return read_list(root, frame);
  if (member(root, "mission").is_object()) return read_plan(member(root, "mission"), prefer);
  for (const std::string_view key : {"targets", "waypoints", "points"}) {
    if (member(root, key).is_array()) return read_list(member(root, key), frame);
  }
  if (member(root, "type").is_string()) return read_geojson(root, frame, prefer);
  throw Error(ErrorCode::bad_waypoints,
              R"(This JSON is not GeoJSON or a QGroundControl plan, and has no list named "targets" or "waypoints".)");
}

}  // namespace cairn::waypoint_formats
