// GeoJSON, QGroundControl plans, and plain lists such as {"targets": [{"lat", "lon", "label"}]}.
#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "cairn/base/text.hpp"
#include "cairn/geo/internal/coordinates.hpp"
#include "cairn/geo/waypoints/layer.hpp"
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

bool is_yes(const json& value) { return value == true || means_yes(text_of(value)); }

double number_at(const json& list, std::size_t index) {
  const bool is_there = list.is_array() && index < list.size();
  return is_there ? parse_number(text_of(list[index])).value_or(NAN) : NAN;
}

Position pair_of(const json& pair, BarePair order) {
  const Vec2 numbers{number_at(pair, 0), number_at(pair, 1)};
  if (std::isnan(numbers.x + numbers.y)) throw Error(ErrorCode::bad_waypoints, "its coordinates are not two numbers");
  return position_from(numbers.x, numbers.y, order);
}

struct Fields {
  std::vector<std::string> keys;
  std::vector<std::string> cells;
};

/// An entry's own keys and values. If it has no coordinates, also those of a member such as "position".
Fields fields_of(const json& entry) {
  Fields fields;
  const auto add_all = [&](const json& object) {
    for (const auto& [key, value] : object.items()) {
      fields.keys.push_back(key);
      fields.cells.push_back(text_of(value));
    }
  };
  add_all(entry);
  for (const std::string_view key : {"position", "location", "coordinate", "coordinates", "coords", "gps"}) {
    if (member(entry, key).is_object() && !names_coordinates(fields.keys)) add_all(member(entry, key));
  }
  return fields;
}

/// The lists whose entries have coordinates, by name, in `object` and in the objects directly inside it.
std::vector<std::pair<std::string, const json*>> lists_of_places(const json& object) {
  std::vector<std::pair<std::string, const json*>> lists;
  const auto is_place = [](const json& entry) { return entry.is_object() && names_coordinates(fields_of(entry).keys); };
  const auto consider = [&](const std::string& key, const json& value) {
    if (value.is_array() && std::ranges::any_of(value, is_place)) lists.emplace_back(excerpt(key), &value);
  };
  for (const auto& [key, value] : object.items()) {
    consider(key, value);
    if (!value.is_object()) continue;
    for (const auto& [inner_key, inner] : value.items()) consider(inner_key, inner);
  }
  return lists;
}

WaypointList read_list(const json& entries, FrameKind frame) {
  WaypointList list;
  for (const json& entry : entries) {
    at("Entry", list.waypoints.size() + 1, [&] {
      if (!entry.is_object()) {
        add(list.waypoints, {pair_of(entry, frame == FrameKind::local ? BarePair::x_y : BarePair::lat_lon), ""});
        return;
      }
      const auto [keys, cells] = fields_of(entry);
      add(list.waypoints, waypoint_of(keys, cells, frame));
    });
  }
  return list;
}

/// What is not a pair of numbers becomes NaN, which is refused only if it is used.
Vec2 vertex_of(const json& pair) { return {number_at(pair, 0), number_at(pair, 1)}; }

Geometry geojson_part(Geometry::Kind kind, const json& coordinates, LayerBudget& budget) {
  Geometry part{kind};
  const auto add_ring = [&](const json& pairs) {
    budget.count_vertices(pairs.size());
    std::ranges::transform(pairs, std::back_inserter(part.rings.emplace_back()), vertex_of);
  };
  if (kind == Geometry::Kind::point) {
    budget.count_vertices(1);
    part.rings = {{vertex_of(coordinates)}};
  } else if (kind == Geometry::Kind::line || coordinates.empty()) {
    add_ring(coordinates);
  } else {
    std::ranges::for_each(coordinates, add_ring);
  }
  return part;
}

void add_geojson_parts(const json& geometry, Feature& feature, LayerBudget& budget) {
  // By kind.
  constexpr auto types = std::to_array<std::string_view>({"point", "linestring", "polygon"});
  const std::string type = lowercase(text_of(member(geometry, "type")));
  const bool is_multi = type.starts_with("multi");
  const auto known = std::ranges::find(types, std::string_view(type).substr(is_multi ? 5 : 0));
  if (known == types.end()) return;
  const auto add_part = [&](const json& coordinates) {
    feature.parts.push_back(geojson_part(static_cast<Geometry::Kind>(known - types.begin()), coordinates, budget));
  };
  if (is_multi) {
    std::ranges::for_each(member(geometry, "coordinates"), add_part);
  } else {
    add_part(member(geometry, "coordinates"));
  }
}

Feature geojson_feature(const json& object, std::size_t number, LayerBudget& budget) {
  Feature feature{number};
  for (const auto& [key, value] : member(object, "properties").items()) {
    if (is_useful_attribute(key)) {
      feature.attributes.emplace_back(key, value == true && lowercase(key) == "keep_in" ? "true" : text_of(value));
    }
  }
  const json& geometry = member(object, "geometry").is_object() ? member(object, "geometry") : object;
  add_geojson_parts(geometry, feature, budget);
  for (const json& part : member(geometry, "geometries")) add_geojson_parts(part, feature, budget);
  return feature;
}

LayerSet geojson_layer(const json& root) {
  // RFC 7946 allows only WGS 84, but QGIS writes any layer in its own system, and names it.
  const std::string crs = text_of(member(member(member(root, "crs"), "properties"), "name"));
  LayerSet set;
  Layer& layer = set.add("", crs.ends_with("CRS84") || crs.ends_with(":4326") ? "" : crs);
  const json& features = member(root, "features");
  if (!features.is_array()) layer.features.push_back(geojson_feature(root, 1, set.budget));
  for (std::size_t index = 0; features.is_array() && index < features.size(); ++index) {
    Feature feature = geojson_feature(features[index], index + 1, set.budget);
    if (!feature.parts.empty()) layer.features.push_back(std::move(feature));
  }
  return set;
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
  } catch (const json::parse_error& error) {
    const std::string_view before = text.substr(0, error.byte - 1);
    throw Error(ErrorCode::bad_waypoints,
                "The JSON cannot be read: it is cut short, or has a mistake at line {}, column {}.",
                std::ranges::count(before, '\n') + 1, before.size() - (before.rfind('\n') + 1) + 1);
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    throw Error(ErrorCode::bad_waypoints, "The JSON cannot be read: {}.", message.substr(message.find(' ') + 1, 200));
  }
}

}  // namespace

ZoneList read_json_shapes(std::string_view text, FrameKind frame) {
  const json root = parse(text);
  if (member(root, "geofence").is_object()) return {read_geofence(member(root, "geofence"))};
  return shapes_in(geojson_layer(root), frame);
}

WaypointList read_json(std::string_view text, FrameKind frame, Prefer prefer) {
  const json root = parse(text);
  if (root.is_array()) return read_list(root, frame);
  const json& mission = member(root, "mission");
  if (member(mission, "items").is_array() || member(mission, "plannedhomeposition").is_array()) {
    return read_plan(mission, prefer);
  }
  for (const std::string_view key : {"targets", "waypoints", "points"}) {
    if (member(root, key).is_array()) return read_list(member(root, key), frame);
  }
  const auto has = [&](std::string_view key) { return !member(root, key).is_null(); };
  if (has("type") && (has("features") || has("geometry") || has("geometries") || has("coordinates"))) {
    return waypoints_in(geojson_layer(root), frame, prefer);
  }
  const auto lists = lists_of_places(root);
  if (lists.size() == 1) return read_list(*lists[0].second, frame);
  if (lists.size() > 1) {
    throw Error(ErrorCode::bad_waypoints,
                R"(This JSON has several lists of places, such as {} and {}. Name the one to drive "waypoints".)",
                lists[0].first, lists[1].first);
  }
  throw Error(ErrorCode::bad_waypoints,
              R"(This JSON is not GeoJSON or a QGroundControl plan, and has no list of objects with "lat" and "lon".)");
}

}  // namespace cairn::waypoint_formats
