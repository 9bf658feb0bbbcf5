// nav2's GPS waypoints: a list of latitude, longitude and yaw.
#include "cairn/files/yaml.hpp"

#include <yaml-cpp/yaml.h>

#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {

WaypointList read_nav2(std::string_view text, FrameKind frame) {
  const YAML::Node root = read_yaml(text);
  const YAML::Node entries = root.IsMap() ? root["waypoints"] : YAML::Node();
  if (!entries || !entries.IsSequence()) {
    throw Error(ErrorCode::bad_waypoints, "This YAML should list waypoints, each with a latitude and a longitude.");
  }
  WaypointList list;
  for (const YAML::Node& entry : entries) {
    at("Line", static_cast<std::size_t>(entry.Mark().line) + 1, [&] {
      std::vector<std::string> keys;
      std::vector<std::string> cells;
      for (const auto& field : entry.IsMap() ? entry : YAML::Node()) {
        keys.push_back(field.first.Scalar());
        cells.push_back(field.second.Scalar());
      }
      add(list.waypoints, waypoint_of(keys, cells, frame));
    });
  }
  return list;
}

}  // namespace cairn::waypoint_formats
