#include <array>

#include "cairn/geo/waypoints/timestamps.hpp"
#include "cairn/geo/waypoints/xml_nodes.hpp"

namespace cairn::waypoint_formats {
namespace {

LatLon gpx_place(pugi::xml_node point) {
  const double lat_deg = parse_angle(trim(point.attribute("lat").value()), Axis::latitude);
  return checked_lat_lon(lat_deg, parse_angle(trim(point.attribute("lon").value()), Axis::longitude));
}

Waypoint gpx_waypoint(pugi::xml_node point) {
  Waypoint waypoint{.position = gpx_place(point),
                    .label = std::string(child_text(point, "name")),
                    .time_s = parse_timestamp_s(child_text(point, "time"))};
  Attributes extensions;
  for (const pugi::xml_node child : point.children()) {
    if (tag_of(child) != "extensions") continue;
    for (const pugi::xml_node each : child.children()) extensions.emplace_back(tag_of(each), each.text().get());
  }
  apply_attributes(extensions, waypoint);
  return waypoint;
}

std::vector<Position> gpx_line(ParsedFiles files, pugi::xml_node parent, std::string_view point_tag) {
  std::vector<Position> line;
  for (const pugi::xml_node point : parent.children()) {
    if (tag_of(point) == point_tag) at_node(files, point, [&] { line.emplace_back(gpx_place(point)); });
  }
  return line;
}

double gap_m(const Position& from, const Position& to) {
  return distance_m(std::get<LatLon>(from), std::get<LatLon>(to));
}

/// Nobody who walks round a hazard stops on the very spot where they began. In doubt it is a loop, which blocks more.
bool is_walked_loop(const std::vector<Position>& line) {
  double length_m = 0;
  for (std::size_t index = 1; index < line.size(); ++index) length_m += gap_m(line[index - 1], line[index]);
  return line.size() >= 3 && gap_m(line.front(), line.back()) <= 0.55 * length_m;
}

void add_walked_line(ZoneList& list, std::string name, std::vector<Position> line) {
  if (line.empty()) return;
  const bool is_loop = is_walked_loop(line);
  if (line.size() > 1 && line.front() != line.back()) {
    list.warnings.push_back(fmt::format(
        "The track {}ends {} from where it began, {}.", name.empty() ? "" : excerpt(name) + " ",
        describe_distance(gap_m(line.front(), line.back())),
        is_loop ? "and was closed with a straight line" : "so it is a fence, which blocks only the line itself"));
  }
  list.zones.push_back({.name = std::move(name), .rings = {std::move(line)}, .is_fence = !is_loop});
}

}  // namespace

WaypointList read_gpx(ParsedFiles files, Prefer prefer) {
  WaypointList list;
  std::string_view chosen;
  std::array kinds{std::pair{"wpt", "waypoints"}, std::pair{"rtept", "route points"},
                   std::pair{"trkpt", "track points"}};
  if (prefer == Prefer::lines) std::ranges::rotate(kinds, kinds.begin() + 1);
  for (const auto& [tag, kind] : kinds) {
    const std::vector<pugi::xml_node> points = descendants(files, tag);
    if (points.empty()) continue;
    if (!chosen.empty()) {
      if (prefer == Prefer::lines && tag == kinds.back().first) continue;
      list.warnings.push_back(fmt::format("The {} were read, and {} {} left out.", chosen, points.size(), kind));
      continue;
    }
    chosen = kind;
    for (const pugi::xml_node point : points) {
      at_node(files, point, [&] { add(list.waypoints, gpx_waypoint(point)); });
    }
  }
  return list;
}

ZoneList read_gpx_shapes(ParsedFiles files) {
  ZoneList list;
  Labels labels;
  for (const pugi::xml_node element : files.front()->document.document_element().children()) {
    const std::string tag = tag_of(element);
    const std::string_view name = child_text(element, "name");
    std::vector<Position> line = gpx_line(files, element, "rtept");
    if (tag == "wpt") at_node(files, element, [&] { line.emplace_back(gpx_place(element)); });
    for (const pugi::xml_node segment : element.children()) {
      std::vector<Position> part = gpx_line(files, segment, "trkpt");
      // A receiver starts a new segment when it loses its fix, so those that are not loops belong together.
      if (is_walked_loop(part)) {
        add_walked_line(list, labels.copy_of(name), std::move(part));
      } else {
        line.insert(line.end(), part.begin(), part.end());
      }
    }
    add_walked_line(list, labels.copy_of(name), std::move(line));
  }
  return list;
}

}  // namespace cairn::waypoint_formats
