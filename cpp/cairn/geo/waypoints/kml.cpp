#include <map>

#include <fmt/ranges.h>

#include "cairn/geo/waypoints/timestamps.hpp"
#include "cairn/geo/waypoints/xml_nodes.hpp"

namespace cairn::waypoint_formats {
namespace {

/// KML writes "lon,lat[,height]" with spaces between tuples. People also put spaces after the commas.
void add_kml_tuples(std::vector<Waypoint>& waypoints, std::string_view coordinates) {
  std::vector<std::string> tuples;
  for (const std::string_view piece : split(coordinates, " \t\r\n")) {
    if (tuples.empty() || !(tuples.back().ends_with(',') || piece.starts_with(','))) tuples.emplace_back();
    tuples.back() += piece;
  }
  if (tuples.empty()) throw Error(ErrorCode::bad_waypoints, "the coordinates are missing");
  for (const std::string& tuple : tuples) {
    const auto numbers = split(tuple, ",");
    if (numbers.size() != 2 && numbers.size() != 3) {
      throw Error(ErrorCode::bad_waypoints, "{} is not longitude,latitude with an optional height", excerpt(tuple));
    }
    const LatLon place =
        checked_lat_lon(parse_angle(numbers[1], Axis::latitude), parse_angle(numbers[0], Axis::longitude));
    add(waypoints, {place, ""});
  }
}

pugi::xml_node placemark_of(pugi::xml_node geometry) {
  constexpr int deepest_nesting = 16;
  pugi::xml_node parent = geometry.parent();
  for (int depth = 0; depth < deepest_nesting && tag_of(parent) == "multigeometry"; ++depth) parent = parent.parent();
  return parent;
}

Attributes extended_data_of(pugi::xml_node placemark) {
  Attributes attributes;
  for (const pugi::xml_node extended : placemark.children()) {
    if (tag_of(extended) != "extendeddata") continue;
    for (const std::string_view tag : {"data", "simpledata"}) {
      for (const pugi::xml_node data : descendants(extended, tag)) {
        attributes.emplace_back(data.attribute("name").value(),
                                tag == "data" ? child_text(data, "value") : data.text().get());
      }
    }
  }
  return attributes;
}

/// KML has no circles, so a point may carry its radius as extended data.
double radius_of(pugi::xml_node placemark) {
  for (const auto& [name, value] : extended_data_of(placemark)) {
    if (const std::optional<double> radius_m = radius_in(lowercase(name), value)) return *radius_m;
  }
  return 0;
}

/// Reads what each placemark says only once, however many parts it has.
class Placemarks {
 public:
  std::string_view name_of(pugi::xml_node geometry) {
    return once(names_, geometry, [](pugi::xml_node placemark) { return child_text(placemark, "name"); });
  }
  double radius_m_of(pugi::xml_node geometry) { return once(radii_m_, geometry, radius_of); }
  // Each has only what the extended data gives.
  const Waypoint& waypoint_of(pugi::xml_node geometry) { return once(waypoints_, geometry, with_data<Waypoint>); }
  const Zone& zone_of(pugi::xml_node geometry) { return once(zones_, geometry, with_data<Zone>); }

 private:
  template <class Value, class Read>
  static const Value& once(std::map<pugi::xml_node, Value>& known, pugi::xml_node geometry, Read read) {
    const auto [entry, is_new] = known.try_emplace(placemark_of(geometry));
    if (is_new) entry->second = read(entry->first);
    return entry->second;
  }

  template <class Place>
  static Place with_data(pugi::xml_node placemark) {
    Place place;
    apply_attributes(extended_data_of(placemark), place);
    return place;
  }

  std::map<pugi::xml_node, std::string_view> names_;
  std::map<pugi::xml_node, double> radii_m_;
  std::map<pugi::xml_node, Waypoint> waypoints_;
  std::map<pugi::xml_node, Zone> zones_;
};

/// A gx:Track lists a time for each of its points.
void add_track_times(pugi::xml_node track, std::span<Waypoint> points) {
  std::size_t next = 0;
  for (const pugi::xml_node child : track.children()) {
    if (tag_of(child) == "when" && next < points.size()) points[next++].time_s = parse_timestamp_s(child.text().get());
  }
}

/// A logger's gx:Track has an element for each point, with spaces in place of commas.
std::string coordinates_of(pugi::xml_node geometry) {
  std::string tuples(child_text(geometry, "coordinates"));
  for (const pugi::xml_node child : geometry.children()) {
    if (tag_of(child) != "coord") continue;
    tuples += fmt::format(" {}", fmt::join(split(child.text().get(), " ,\t\r\n"), ","));
  }
  return tuples;
}

Zone shape_of(pugi::xml_node geometry, std::string_view tag, Placemarks& placemarks, Labels& labels) {
  Zone zone = placemarks.zone_of(geometry);
  zone.name = labels.copy_of(placemarks.name_of(geometry));
  zone.radius_m = tag == "point" ? placemarks.radius_m_of(geometry) : 0;
  zone.is_fence = tag == "linestring" || tag == "track";
  for (const pugi::xml_node ring : tag == "polygon" ? descendants(geometry, "linearring") : std::vector{geometry}) {
    std::vector<Waypoint> corners;
    add_kml_tuples(corners, coordinates_of(ring));
    zone.rings.emplace_back();
    for (const Waypoint& corner : corners) zone.rings.back().push_back(corner.position);
  }
  const std::size_t fewest_corners = tag == "point" ? 1 : 2;
  if (zone.rings.empty() || zone.rings[0].size() < fewest_corners)
    throw Error(ErrorCode::bad_waypoints, "it has too few corners");
  return zone;
}

}  // namespace

WaypointList read_kml(ParsedFiles files, Prefer prefer) {
  WaypointList list;
  const std::vector<pugi::xml_node> points = descendants(files, "point");
  std::vector<pugi::xml_node> lines = descendants(files, "linestring");
  if (lines.empty()) lines = descendants(files, "track");
  const bool reads_lines = !lines.empty() && (points.empty() || prefer == Prefer::lines);
  if (reads_lines) warn_of_joins(list, lines.size());
  if (!lines.empty() && !reads_lines) list.warnings.emplace_back("The placemarks were read, and the paths left out.");
  Placemarks placemarks;
  Labels labels;
  for (const pugi::xml_node geometry : reads_lines ? lines : points) {
    const std::size_t first = list.waypoints.size();
    at_node(files, geometry, [&] { add_kml_tuples(list.waypoints, coordinates_of(geometry)); });
    const std::span<Waypoint> added = std::span(list.waypoints).subspan(first);
    if (reads_lines) {
      add_track_times(geometry, added);
      continue;
    }
    for (Waypoint& point : added) {
      const Position position = point.position;
      at_node(files, geometry, [&] { point = placemarks.waypoint_of(geometry); });
      point.position = position;
      point.label = labels.copy_of(placemarks.name_of(geometry));
    }
  }
  return list;
}

ZoneList read_kml_shapes(ParsedFiles files) {
  Placemarks placemarks;
  Labels labels;
  ZoneList list;
  for (const std::string_view tag : {"polygon", "linearring", "linestring", "track", "point"}) {
    for (const pugi::xml_node geometry : descendants(files, tag)) {
      if (tag_of(geometry.parent()).ends_with("boundaryis")) continue;
      at_node(files, geometry, [&] { list.zones.push_back(shape_of(geometry, tag, placemarks, labels)); });
    }
  }
  return list;
}

}  // namespace cairn::waypoint_formats
