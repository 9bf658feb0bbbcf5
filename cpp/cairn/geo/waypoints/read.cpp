#include "cairn/geo/waypoints/read.hpp"

#include <algorithm>
#include <variant>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/base/utf8.hpp"
#include "cairn/geo/nmea.hpp"
#include "cairn/geo/waypoints/archive.hpp"
#include "cairn/geo/waypoints/timestamps.hpp"

namespace cairn {
namespace {

using waypoint_formats::LayerSet;
using waypoint_formats::Prefer;
using waypoint_formats::XmlFiles;

/// Text copied from a chat or a README. The line ends stay, so that line numbers hold.
std::string_view without_code_fence(std::string_view text) {
  if (!text.starts_with("```")) return text;
  text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  return text.substr(0, text.rfind("```"));
}

/// A file, opened as far as it can be before it is known whether waypoints or zones are wanted. A string is text.
using OpenedFile = std::variant<LayerSet, XmlFiles, std::string>;

OpenedFile open_archive(std::string_view bytes) {
  try {
    waypoint_formats::Archive archive(bytes);
    return archive.has_kml() ? OpenedFile(archive.kml()) : OpenedFile(archive.layers());
  } catch (Error& error) {
    if (error.code == ErrorCode::corrupt_file) error.code = ErrorCode::bad_waypoints;
    throw;
  }
}

void require_size(std::string_view bytes, const ShapefileSidecars& sidecars) {
  const std::size_t largest = std::max({bytes.size(), sidecars.shx.size(), sidecars.dbf.size(), sidecars.prj.size()});
  if (largest <= max_waypoint_file_bytes) return;
  throw Error(ErrorCode::too_large, "A file of this kind may have at most {} MB.", max_waypoint_file_bytes / 1'000'000);
}

OpenedFile open_by_content(std::string_view bytes, const ShapefileSidecars& sidecars) {
  if (is_zip(bytes)) return open_archive(bytes);
  LayerSet set;
  if (waypoint_formats::is_shapefile(bytes)) waypoint_formats::add_shapefile(set, "", bytes, sidecars);
  if (waypoint_formats::is_sqlite(bytes)) waypoint_formats::add_geopackage(set, bytes);
  if (!set.layers.empty()) return set;

  waypoint_formats::refuse_other_file(bytes);
  const std::string_view text = without_code_fence(without_byte_order_mark(bytes));
  if (!trim(text).starts_with('<')) return std::string(text);
  // XML declares its own encoding, and its parser decodes it.
  XmlFiles files;
  files.unfollowed_links = files.add("", std::string(trim(text)));
  return files;
}

const std::string& name_in_list(const Waypoint& waypoint) { return waypoint.label; }
const std::string& name_in_list(const Zone& zone) { return zone.name; }
std::vector<Waypoint>& entries_of(WaypointList& list) { return list.waypoints; }
std::vector<Zone>& entries_of(ZoneList& list) { return list.zones; }

/// Runs `read` on the decoded text. Bytes that are not UTF-8 do no harm in a comment or as a degree sign, so they get a
/// warning there. Where they would garble a name, or may be why the text cannot be read, the file is refused.
template <class Read>
auto read_decoded(std::string_view bytes, Read read) {
  const std::string text = decode_utf8(bytes);
  if (text == bytes) return read(text);
  const auto first_bad = static_cast<std::size_t>(std::ranges::mismatch(bytes, text).in1 - bytes.begin());
  const std::string problem = fmt::format("Line {}: {}. Save it as UTF-8, or from a spreadsheet as CSV UTF-8.",
                                          lines_of(bytes.substr(0, first_bad + 1)).size(), why_not_utf8(bytes));
  decltype(read(text)) list;
  try {
    list = read(text);
  } catch (const Error& error) {
    throw Error(error.code, "{} {}", problem, error.what());
  }
  for (auto& entry : entries_of(list)) {
    if (name_in_list(entry).find("\uFFFD") != std::string::npos) throw Error(ErrorCode::bad_waypoints, "{}", problem);
  }
  list.warnings.push_back(problem);
  return list;
}

/// For names that a library has taken from the file.
template <class List>
List with_checked_names(List list) {
  for (auto& entry : entries_of(list)) {
    const std::string& name = name_in_list(entry);
    if (is_utf8(name)) continue;
    throw Error(ErrorCode::bad_waypoints, "In a name, {}. Save it as UTF-8.", why_not_utf8(name));
  }
  return list;
}

/// What was left out may be the very reason that nothing was found.
Error nothing_found(std::string_view message, std::vector<std::string> warnings) {
  constexpr std::size_t most_warnings = 3;
  warnings.resize(std::min(warnings.size(), most_warnings));
  warnings.emplace(warnings.begin(), message);
  return {ErrorCode::bad_waypoints, "{}", fmt::join(warnings, " ")};
}

/// JSON that people keep by hand may open with comments.
std::string_view after_comments(std::string_view text) {
  for (text = trim(text); text.starts_with("//"); text = trim(text)) {
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  return text;
}

bool is_wpl(std::string_view text) { return lowercase(trim(trim(text).substr(0, 8), "\"")).starts_with("qgc wpl"); }

/// "Waypoints:" alone can be the title of a pasted list, whose lines may well begin with a dash.
bool is_nav2(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text.substr(0, 10'000));
  const auto names_latitude = [](std::string_view line) {
    const std::vector<std::string_view> words = split(line, " \t-");
    return words.size() >= 2 && words[0] == "latitude:" && line.find("longitude") == std::string_view::npos;
  };
  return std::ranges::any_of(lines, [](std::string_view line) { return line.starts_with("waypoints:"); }) &&
         std::ranges::any_of(lines, names_latitude);
}

WaypointList waypoints_in_text(std::string_view text, FrameKind frame, Prefer prefer, const Box& terrain_bounds) {
  const std::string_view content = after_comments(text);
  // A pasted list may be "[38.4, -110.7]" on every line, which is not JSON.
  const bool is_json_list = content.starts_with('[') && trim(content.substr(1)).find_first_of("[{") == 0;
  if (content.starts_with('{') || is_json_list) return waypoint_formats::read_json(text, frame, prefer);
  if (is_wpl(text)) return waypoint_formats::read_wpl(text, prefer);
  if (const auto geojson = waypoint_formats::wkt_table_as_geojson(text, /*yields_to_coordinates=*/true)) {
    return waypoint_formats::read_json(*geojson, frame, prefer);
  }
  return is_nav2(text) ? waypoint_formats::read_nav2(text, frame)
                       : waypoint_formats::read_text(text, frame, terrain_bounds);
}

ZoneList shapes_in_text(std::string_view text, FrameKind frame, const Box& terrain_bounds) {
  if (after_comments(text).starts_with('{')) return waypoint_formats::read_json_shapes(text, frame);
  if (is_wpl(text)) return waypoint_formats::read_wpl_fence(text);
  if (const auto geojson = waypoint_formats::wkt_table_as_geojson(text, /*yields_to_coordinates=*/false)) {
    return waypoint_formats::read_json_shapes(*geojson, frame);
  }
  return waypoint_formats::read_corner_list(text, frame, terrain_bounds);
}

WaypointList waypoints_in_file(const OpenedFile& file, FrameKind frame, Prefer prefer, const Box& terrain_bounds) {
  if (const auto* set = std::get_if<LayerSet>(&file)) return with_checked_names(waypoints_in(*set, frame, prefer));
  if (const auto* xml = std::get_if<XmlFiles>(&file)) return with_checked_names(xml->waypoints(prefer));
  return read_decoded(std::get<std::string>(file),
                      [&](std::string_view text) { return waypoints_in_text(text, frame, prefer, terrain_bounds); });
}

ZoneList shapes_in_file(const OpenedFile& file, FrameKind frame, const Box& terrain_bounds) {
  if (const auto* set = std::get_if<LayerSet>(&file)) return with_checked_names(shapes_in(*set, frame));
  if (const auto* xml = std::get_if<XmlFiles>(&file)) return with_checked_names(xml->shapes());
  return read_decoded(std::get<std::string>(file),
                      [&](std::string_view text) { return shapes_in_text(text, frame, terrain_bounds); });
}

WaypointList read_positions(std::string_view bytes, FrameKind frame, Prefer prefer, const ReadContext& context) {
  require_size(bytes, context.sidecars);
  // A receiver's log need not be text: binary messages often lie between its sentences.
  const bool is_log = is_nmea(bytes) && !is_zip(bytes) && !trim(without_byte_order_mark(bytes)).starts_with('<');
  WaypointList list =
      is_log ? waypoint_formats::read_nmea_log(bytes)
             : waypoints_in_file(open_by_content(bytes, context.sidecars), frame, prefer, context.terrain_bounds);
  if (!list.waypoints.empty()) return list;
  const std::string_view example = frame == FrameKind::local ? "120.5, 40, Start" : "38.4064, -110.7919, Start";
  throw nothing_found(fmt::format(R"(No waypoints found. Give one a line, such as "{}".)", example), list.warnings);
}

/// Files repeat a ring's first corner at its end.
void close_up(Zone& zone) {
  for (std::vector<Position>& ring : zone.rings) {
    if (ring.size() < 4 || ring.front() != ring.back()) continue;
    ring.pop_back();
    zone.is_fence = false;
  }
}

}  // namespace

void waypoint_formats::add(std::vector<Waypoint>& waypoints, Waypoint waypoint) {
  if (waypoints.size() == max_route_points) {
    throw Error(ErrorCode::too_large, "There are more than {} points.", with_thousands(max_route_points));
  }
  waypoints.push_back(std::move(waypoint));
}

std::string waypoint_formats::Labels::copy_of(std::string_view label) {
  copied_bytes_ += label.size();
  if (copied_bytes_ <= max_waypoint_file_bytes) return std::string(label);
  throw Error(ErrorCode::too_large, "The names come to more than {} MB, counting each part of a shape. Shorten {}.",
              max_waypoint_file_bytes / 1'000'000, excerpt(label));
}

void waypoint_formats::warn_of_joins(WaypointList& list, std::size_t line_count) {
  if (line_count < 2) return;
  list.warnings.push_back(
      fmt::format("The file's {} lines were joined, each end to the next one's start.", line_count));
}

WaypointList read_waypoints(std::string_view bytes, FrameKind frame, const ReadContext& context) {
  WaypointList list = read_positions(bytes, frame, Prefer::points, context);
  if (list.waypoints.size() > max_waypoints) {
    throw Error(ErrorCode::too_large, "There are more than {} waypoints.", with_thousands(max_waypoints));
  }
  for (Waypoint& waypoint : list.waypoints) waypoint.time_s.reset();
  return list;
}

WaypointList read_route(std::string_view bytes, FrameKind frame, const ReadContext& context) {
  WaypointList list = read_positions(bytes, frame, Prefer::lines, context);
  waypoint_formats::settle_times(list.waypoints);
  return list;
}

ZoneList read_zones(std::string_view bytes, FrameKind frame, const ReadContext& context) {
  require_size(bytes, context.sidecars);
  ZoneList list = shapes_in_file(open_by_content(bytes, context.sidecars), frame, context.terrain_bounds);
  const auto is_point = [](const Zone& zone) { return !zone.is_circle() && zone.rings[0].size() == 1; };
  list.points_left_out = std::erase_if(list.zones, is_point);
  if (list.points_left_out > 0) {
    list.warnings.push_back(
        fmt::format("Points without a radius are not no-go zones, and were left out: {}.", list.points_left_out));
  }
  for (Zone& zone : list.zones) {
    close_up(zone);
    if (zone.is_fence && zone.is_keep_in) {
      throw Error(ErrorCode::bad_waypoints, "An open line has no inside to keep in. Close it, or take away keep_in.");
    }
  }
  if (list.zones.empty()) {
    throw nothing_found("No zones found. Give a file with polygons, with lines, or with points that have a radius.",
                        list.warnings);
  }
  return list;
}

}  // namespace cairn
