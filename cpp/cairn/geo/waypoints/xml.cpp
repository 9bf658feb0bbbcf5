// GPX, KML and KMZ.
#include <algorithm>
#include <memory>

#include <pugixml.hpp>

#include "cairn/base/text.hpp"
#include "cairn/files/zip.hpp"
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

WaypointList read_gpx(std::string_view text, pugi::xml_node root) {
  WaypointList list;
  std::string_view chosen;
  for (const auto& [tag, kind] :
       {std::pair{"wpt", "waypoints"}, {"rtept", "route points"}, {"trkpt", "track points"}}) {
    const std::vector<pugi::xml_node> points = descendants(root, tag);
    if (points.empty()) continue;
    if (!chosen.empty()) {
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
void add_kml_tuples(std::vector<Waypoint>& waypoints, std::string_view coordinates, std::string_view label) {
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
    add(waypoints, {place, std::string(label)});
  }
}

WaypointList read_kml(std::string_view text, pugi::xml_node root) {
  WaypointList list;
  const std::vector<pugi::xml_node> points = descendants(root, "point");
  const std::vector<pugi::xml_node> lines = descendants(root, "linestring");
  if (!points.empty() && !lines.empty()) {
    list.warnings.emplace_back("The placemarks were read, and the paths left out.");
  }
  for (const pugi::xml_node geometry : points.empty() ? lines : points) {
    const pugi::xml_node parent = geometry.parent();
    const pugi::xml_node placemark = tag_of(parent) == "multigeometry" ? parent.parent() : parent;
    at_node(text, geometry, [&] {
      add_kml_tuples(list.waypoints, child_text(geometry, "coordinates"),
                     points.empty() ? "" : child_text(placemark, "name"));
    });
  }
  return list;
}

}  // namespace

WaypointList read_xml(std::string_view text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
    throw Error(ErrorCode::bad_waypoints, "Line {}: the XML is broken ({}).",
                lines_of(text.substr(0, static_cast<std::size_t>(result.offset) + 1)).size(),
                lowercase(result.description()));
  }
  const std::string root = tag_of(document.document_element());
  if (root == "gpx") return read_gpx(text, document);
  if (root == "kml" || root == "document" || root == "folder" || root == "placemark") return read_kml(text, document);
  throw Error(ErrorCode::bad_waypoints, "This XML is neither GPX nor KML: it starts with {}.", excerpt(root));
}

WaypointList read_kmz(std::string_view bytes) {
  try {
    const ZipTree archive(bytes, max_waypoint_file_bytes);
    // The main document is the first .kml file in the archive.
    for (const std::string& path : archive.paths()) {
      if (extension_of(path) == "kml") return read_xml(trim(without_byte_order_mark(archive.read(path))));
    }
  } catch (Error& error) {
    if (error.code == ErrorCode::corrupt_file) error.code = ErrorCode::bad_waypoints;
    throw;
  }
  throw Error(ErrorCode::bad_waypoints, "This archive holds no KML. If it is a spreadsheet, save it as CSV.");
}

}  // namespace cairn::waypoint_formats
