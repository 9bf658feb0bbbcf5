#include "cairn/geo/waypoints/xml.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include <fmt/ranges.h>
#include <pugixml.hpp>

#include "cairn/base/text.hpp"
#include "cairn/geo/internal/coordinates.hpp"

namespace cairn::waypoint_formats {

struct XmlFiles::File {
  std::string path;
  std::string text;
  pugi::xml_document document;

  /// Runs `work`, naming the line at `offset` in its errors. The line is counted only then.
  template <class Work>
  void at_offset(std::ptrdiff_t offset, Work work) const {
    try {
      work();
    } catch (const Error&) {
      const std::size_t line = lines_of(std::string_view(text).substr(0, static_cast<std::size_t>(offset))).size();
      at(path.empty() ? "Line" : path + ", line", line, [] { throw; });
    }
  }
};

namespace {

using ParsedFiles = std::span<const std::shared_ptr<const XmlFiles::File>>;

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

std::vector<pugi::xml_node> descendants(ParsedFiles files, std::string_view tag) {
  std::vector<pugi::xml_node> found;
  for (const auto& file : files) std::ranges::copy(descendants(file->document, tag), std::back_inserter(found));
  return found;
}

/// Runs `work`, naming the file and the line of `node` in its errors.
template <class Work>
void at_node(ParsedFiles files, pugi::xml_node node, Work work) {
  try {
    work();
  } catch (const Error&) {
    const auto holds_node = [&](const auto& file) { return file->document.root() == node.root(); };
    (*std::ranges::find_if(files, holds_node))->at_offset(node.offset_debug(), [] { throw; });
  }
}

LatLon gpx_place(pugi::xml_node point) {
  const double lat_deg = parse_angle(trim(point.attribute("lat").value()), Axis::latitude);
  return checked_lat_lon(lat_deg, parse_angle(trim(point.attribute("lon").value()), Axis::longitude));
}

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
      at_node(files, point, [&] { add(list.waypoints, {gpx_place(point), std::string(child_text(point, "name"))}); });
    }
  }
  return list;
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

}  // namespace

std::vector<std::string> XmlFiles::add(const std::string& path, std::string bytes) {
  const auto file = std::make_shared<File>();
  file->path = path;
  file->text = std::move(bytes);
  if (const pugi::xml_parse_result result = file->document.load_buffer(file->text.data(), file->text.size()); !result) {
    file->at_offset(result.offset + 1, [&] {
      throw Error(ErrorCode::bad_waypoints, "the XML is broken ({}). Check that each tag is closed",
                  lowercase(result.description()));
    });
  }
  files_.push_back(file);
  std::vector<std::string> links;
  for (const pugi::xml_node network_link : descendants(file->document, "networklink")) {
    for (const pugi::xml_node child : network_link.children()) {
      // KML 2.0 called it Url.
      if (tag_of(child) == "link" || tag_of(child) == "url") links.emplace_back(child_text(child, "href"));
    }
  }
  return links;
}

std::string XmlFiles::root_tag() const { return tag_of(files_.at(0)->document.document_element()); }

void XmlFiles::warn_of_unread(std::vector<std::string>& warnings) const {
  if (!unfollowed_links.empty()) {
    warnings.push_back(fmt::format(
        "Links that lead out of the file were not followed: {}. The first is {}. Give what they lead to as well.",
        unfollowed_links.size(), excerpt(unfollowed_links[0])));
  }
  if (!unlinked_paths.empty()) {
    warnings.push_back(fmt::format("KML files that no link in the archive leads to were left out: {}. The first is {}.",
                                   unlinked_paths.size(), excerpt(unlinked_paths[0])));
  }
}

WaypointList XmlFiles::waypoints(Prefer prefer) const {
  const std::string root = root_tag();
  if (root == "gpx") return read_gpx(files_, prefer);
  if (root != "kml" && root != "document" && root != "folder" && root != "placemark") refuse_other_xml(root);
  WaypointList list = read_kml(files_, prefer);
  warn_of_unread(list.warnings);
  return list;
}

ZoneList XmlFiles::shapes() const {
  const std::string root = root_tag();
  if (root == "gpx") return read_gpx_shapes(files_);
  // A bare KML geometry is a zone too. GML has the same elements, but in any system and either order.
  constexpr auto kml_roots = std::to_array<std::string_view>(
      {"kml", "document", "folder", "placemark", "multigeometry", "polygon", "linearring", "linestring"});
  if (std::ranges::count(kml_roots, root) == 0) refuse_other_xml(root);
  ZoneList list = read_kml_shapes(files_);
  warn_of_unread(list.warnings);
  return list;
}

}  // namespace cairn::waypoint_formats
