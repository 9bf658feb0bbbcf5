// GPX and KML.
#include <algorithm>
#include <array>
#include <map>
#include <span>

#include <fmt/ranges.h>
#include <pugixml.hpp>

#include "cairn/base/text.hpp"
#include "cairn/geo/coordinates.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {
namespace {

/// In lower case, without a namespace prefix.
std::string tag_of(pugi::xml_node node) {
  const std::string_view name = node.name();
  return lowercase(name.substr(name.find(':') + 1));
}

std::vector<pugi::xml_node> descendants(pugi::xml_node root, std::string_view tag) {
  std::vector<pugi::xml_node> found;
  std::ignore = root.find_node([&](pugi::xml_node node) {
    if (tag_of(node) == tag) found.push_back(node);
    return false;
  });
  return found;
}

std::string_view child_text(pugi::xml_node parent, std::string_view tag) {
  return trim(parent.find_child([&](pugi::xml_node child) { return tag_of(child) == tag; }).text().get());
}

/// Runs `work`, naming the line of `node` in its errors. The line is counted only then.
template <class Work>
void at_node(std::string_view text, pugi::xml_node node, Work work) {
  try {
    work();
  } catch (const Error&) {
    at("Line", lines_of(text.substr(0, static_cast<std::size_t>(node.offset_debug()))).size(), [] { throw; });
  }
}

WaypointList read_gpx(std::string_view text, pugi::xml_node root, Prefer prefer) {
  WaypointList list;
  std::string_view chosen;
  std::array kinds{std::pair{"wpt", "waypoints"}, std::pair{"rtept", "route points"},
                   std::pair{"trkpt", "track points"}};
  if (prefer == Prefer::lines) std::ranges::rotate(kinds, kinds.begin() + 1);
  for (const auto& [tag, kind] : kinds) {
    const std::vector<pugi::xml_node> points = descendants(root, tag);
    if (points.empty()) continue;
    if (!chosen.empty()) {
      if (prefer == Prefer::lines && tag == kinds.back().first) continue;
      list.warnings.push_back(fmt::format("The {} were read, and {} {} left out.", chosen, points.size(), kind));
      continue;
    }
    chosen = kind;
    for (const pugi::xml_node point : points) {
      at_node(text, point, [&] {
        const double lat_deg = parse_angle(trim(point.attribute("lat").value()), Axis::latitude);
        const double lon_deg = parse_angle(trim(point.attribute("lon").value()), Axis::longitude);
        add(list.waypoints, {checked_lat_lon(lat_deg, lon_deg), std::string(child_text(point, "name"))});
      });
    }
  }
  return list;
}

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

/// KML has no circles, so a point may carry its radius as extended data.
double radius_of(pugi::xml_node placemark) {
  for (const pugi::xml_node extended : placemark.children()) {
    if (tag_of(extended) != "extendeddata") continue;
    for (const std::string_view tag : {"data", "simpledata"}) {
      for (const pugi::xml_node data : descendants(extended, tag)) {
        const std::string_view value = tag == "data" ? child_text(data, "value") : data.text().get();
        const std::string name = lowercase(data.attribute("name").value());
        if (name.find("radius") != std::string::npos) return radius_in(name, value).value_or(0);
      }
    }
  }
  return 0;
}

/// Reads what each placemark says only once, however many parts it has.
class Placemarks {
 public:
  std::string_view name_of(pugi::xml_node geometry) {
    const auto [known, is_new] = names_.try_emplace(placemark_of(geometry));
    if (is_new) known->second = child_text(known->first, "name");
    return known->second;
  }

  double radius_m_of(pugi::xml_node geometry) {
    const auto [known, is_new] = radii_m_.try_emplace(placemark_of(geometry));
    if (is_new) known->second = radius_of(known->first);
    return known->second;
  }

 private:
  std::map<pugi::xml_node, std::string_view> names_;
  std::map<pugi::xml_node, double> radii_m_;
};

/// A logger's gx:Track has an element for each point, with spaces in place of commas.
std::string coordinates_of(pugi::xml_node geometry) {
  std::string tuples(child_text(geometry, "coordinates"));
  for (const pugi::xml_node child : geometry.children()) {
    if (tag_of(child) != "coord") continue;
    tuples += fmt::format(" {}", fmt::join(split(child.text().get(), " ,\t\r\n"), ","));
  }
  return tuples;
}

WaypointList read_kml(std::string_view text, pugi::xml_node root, Prefer prefer) {
  WaypointList list;
  const std::vector<pugi::xml_node> points = descendants(root, "point");
  std::vector<pugi::xml_node> lines = descendants(root, "linestring");
  if (lines.empty()) lines = descendants(root, "track");
  const bool reads_lines = !lines.empty() && (points.empty() || prefer == Prefer::lines);
  if (reads_lines) warn_of_joins(list, lines.size());
  if (!lines.empty() && !reads_lines) list.warnings.emplace_back("The placemarks were read, and the paths left out.");
  Placemarks placemarks;
  Labels labels;
  for (const pugi::xml_node geometry : reads_lines ? lines : points) {
    const std::size_t first = list.waypoints.size();
    at_node(text, geometry, [&] { add_kml_tuples(list.waypoints, coordinates_of(geometry)); });
    if (reads_lines) continue;
    for (Waypoint& added : std::span(list.waypoints).subspan(first))
      added.label = labels.copy_of(placemarks.name_of(geometry));
  }
  return list;
}

Zone shape_of(pugi::xml_node geometry, std::string_view tag, Placemarks& placemarks, Labels& labels) {
  Zone zone{.name = labels.copy_of(placemarks.name_of(geometry)),
            .radius_m = tag == "point" ? placemarks.radius_m_of(geometry) : 0,
            .is_fence = tag == "linestring" || tag == "track"};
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

void parse(std::string_view text, pugi::xml_document& document) {
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
    throw Error(ErrorCode::bad_waypoints, "Line {}: the XML is broken ({}).",
                lines_of(text.substr(0, static_cast<std::size_t>(result.offset) + 1)).size(),
                lowercase(result.description()));
  }
}

}  // namespace

WaypointList read_xml(std::string_view text, Prefer prefer) {
  pugi::xml_document document;
  parse(text, document);
  const std::string root = tag_of(document.document_element());
  if (root == "gpx") return read_gpx(text, document, prefer);
  if (root == "kml" || root == "document" || root == "folder" || root == "placemark") {
    return read_kml(text, document, prefer);
  }
  throw Error(ErrorCode::bad_waypoints, "This XML is neither GPX nor KML: it starts with {}.", excerpt(root));
}

std::vector<Zone> read_kml_shapes(std::string_view text) {
  pugi::xml_document document;
  parse(text, document);
  Placemarks placemarks;
  Labels labels;
  std::vector<Zone> shapes;
  for (const std::string_view tag : {"polygon", "linearring", "linestring", "track", "point"}) {
    for (const pugi::xml_node geometry : descendants(document, tag)) {
      if (tag_of(geometry.parent()).ends_with("boundaryis")) continue;
      at_node(text, geometry, [&] { shapes.push_back(shape_of(geometry, tag, placemarks, labels)); });
    }
  }
  return shapes;
}

}  // namespace cairn::waypoint_formats
