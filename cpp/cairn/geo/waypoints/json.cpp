// GeoJSON, QGroundControl plans, and plain lists such as {"targets": [{"lat", "lon", "label"}]}.
#include <nlohmann/json.hpp>

#include "cairn/base/text.hpp"
#include "cairn/geo/waypoints/formats.hpp"
#include "cairn/geo/waypoints/table.hpp"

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
      const std::optional<Columns> columns = Columns::find(keys);
      if (!columns) throw Error(ErrorCode::bad_waypoints, R"(it needs "lat" and "lon")");
      add(list.waypoints, {columns->position(cells, frame).position, columns->label(cells, ',')});
    });
  }
  return list;
}

class GeoJsonReader {
 public:
  explicit GeoJsonReader(FrameKind frame) : order_(frame == FrameKind::local ? BarePair::x_y : BarePair::lon_lat) {}

  WaypointList read(const json& root) && {
    if (const json& features = member(root, "features"); features.is_array()) {
      for (std::size_t index = 0; index < features.size(); ++index) {
        at("Feature", index + 1, [&] { read_feature(features[index]); });
      }
    } else {
      at("Feature", 1, [&] { read_feature(root); });
    }
    WaypointList list;
    if (!points_.empty() && !lines_.empty()) {
      list.warnings.emplace_back("The points were read, and the lines left out.");
    }
    if (points_.empty()) {
      for (const json* line : lines_) {
        for (const json& pair : *line) {
          at("Vertex", points_.size() + 1, [&] { add(points_, {pair_of(pair, order_), ""}); });
        }
      }
    }
    list.waypoints = std::move(points_);
    return list;
  }

 private:
  void read_feature(const json& feature) {
    std::string label;
    for (const std::string_view key : {"name", "label", "title"}) {
      if (label.empty()) label = text_of(member(member(feature, "properties"), key));
    }
    const json& geometry = member(feature, "geometry").is_object() ? member(feature, "geometry") : feature;
    read_geometry(geometry, label);
    for (const json& part : member(geometry, "geometries")) read_geometry(part, label);
  }

  void read_geometry(const json& geometry, const std::string& label) {
    const std::string type = lowercase(text_of(member(geometry, "type")));
    const json& coordinates = member(geometry, "coordinates");
    if (type == "point") add(points_, {pair_of(coordinates, order_), label});
    if (type == "linestring") lines_.push_back(&coordinates);
    for (const json& part : coordinates) {
      if (type == "multipoint") add(points_, {pair_of(part, order_), label});
      if (type == "multilinestring") lines_.push_back(&part);
    }
  }

  BarePair order_;
  std::vector<Waypoint> points_;
  std::vector<const json*> lines_;
};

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

WaypointList read_json(std::string_view text, FrameKind frame) {
  const json root = parse(text);
  if (root.is_array()) return read_list(root, frame);
  if (member(root, "mission").is_object()) return read_plan(member(root, "mission"));
  for (const std::string_view key : {"targets", "waypoints", "points"}) {
    if (member(root, key).is_array()) return read_list(member(root, key), frame);
  }
  if (member(root, "type").is_string()) return GeoJsonReader(frame).read(root);
  throw Error(ErrorCode::bad_waypoints,
              R"(This JSON is not GeoJSON or a QGroundControl plan, and has no list named "targets" or "waypoints".)");
}

}  // namespace cairn::waypoint_formats
