#include "cairn/geo/waypoints/read.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn {
namespace {

using waypoint_formats::Prefer;

/// Text copied from a chat or a README. The line ends stay, so that line numbers hold.
std::string_view without_code_fence(std::string_view text) {
  if (!text.starts_with("```")) return text;
  text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  return text.substr(0, text.rfind("```"));
}

/// The main document of a KMZ archive is the first .kml file in it.
std::string kml_in(std::string_view bytes) {
  try {
    const ZipTree archive(bytes, max_waypoint_file_bytes);
    for (const std::string& path : archive.paths()) {
      if (extension_of(path) == "kml") return archive.read(path);
    }
  } catch (Error& error) {
    if (error.code == ErrorCode::corrupt_file) error.code = ErrorCode::bad_waypoints;
    throw;
  }
  throw Error(ErrorCode::bad_waypoints, "This archive holds no KML. If it is a spreadsheet, save it as CSV.");
}

std::string text_in(std::string_view bytes) {
  if (bytes.size() > max_waypoint_file_bytes) {
    throw Error(ErrorCode::too_large, "A file of this kind may have at most {} MB.",
                max_waypoint_file_bytes / 1'000'000);
  }
  if (is_zip(bytes)) return std::string(without_byte_order_mark(kml_in(bytes)));
  if (bytes.find('\0') != std::string_view::npos) {
    throw Error(ErrorCode::bad_waypoints, "This is not UTF-8 text. If it is a table or UTF-16, save it as CSV UTF-8.");
  }
  return std::string(without_code_fence(without_byte_order_mark(bytes)));
}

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

WaypointList read_by_content(std::string_view text, FrameKind frame, Prefer prefer) {
  const std::string_view content = trim(text);
  if (content.starts_with('<')) return waypoint_formats::read_xml(content, prefer);
  // A pasted list may be "[38.4, -110.7]" on every line, which is not JSON.
  const bool is_json_list = content.starts_with('[') && trim(content.substr(1)).find_first_of("[{") == 0;
  if (content.starts_with('{') || is_json_list) return waypoint_formats::read_json(text, frame, prefer);
  if (lowercase(trim(content.substr(0, 8), "\"")).starts_with("qgc wpl"))
    return waypoint_formats::read_wpl(text, prefer);
  if (const auto geojson = waypoint_formats::wkt_table_as_geojson(text, /*yields_to_coordinates=*/true)) {
    return waypoint_formats::read_json(*geojson, frame, prefer);
  }
  return is_nav2(text) ? waypoint_formats::read_nav2(text, frame) : waypoint_formats::read_text(text, frame);
}

WaypointList read_positions(std::string_view bytes, FrameKind frame, Prefer prefer) {
  WaypointList list = read_by_content(text_in(bytes), frame, prefer);
  if (list.waypoints.empty()) {
    throw Error(ErrorCode::bad_waypoints, "No waypoints found. Give one a line, such as {}.",
                frame == FrameKind::local ? "\"120.5, 40, Start\"" : "\"38.4064, -110.7919, Start\"");
  }
  return list;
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

WaypointList read_waypoints(std::string_view bytes, FrameKind frame) {
  WaypointList list = read_positions(bytes, frame, Prefer::points);
  if (list.waypoints.size() > max_waypoints) {
    throw Error(ErrorCode::too_large, "There are more than {} waypoints.", with_thousands(max_waypoints));
  }
  return list;
}

WaypointList read_route(std::string_view bytes, FrameKind frame) { return read_positions(bytes, frame, Prefer::lines); }

ZoneList read_zones(std::string_view bytes, FrameKind frame) {
  const std::string text = text_in(bytes);
  const std::string_view content = trim(text);
  ZoneList list;
  if (content.starts_with('<')) {
    list.zones = waypoint_formats::read_kml_shapes(content);
  } else if (content.starts_with('{')) {
    list.zones = waypoint_formats::read_geojson_shapes(text, frame);
  } else if (const auto geojson = waypoint_formats::wkt_table_as_geojson(text, /*yields_to_coordinates=*/false)) {
    list.zones = waypoint_formats::read_geojson_shapes(*geojson, frame);
  }

  const auto is_point = [](const Zone& zone) { return !zone.is_circle() && zone.rings[0].size() == 1; };
  if (const auto points = std::erase_if(list.zones, is_point); points > 0) {
    list.warnings.push_back(fmt::format("Points without a radius are not no-go zones, and were left out: {}.", points));
  }
  for (Zone& zone : list.zones) {
    close_up(zone);
    if (zone.is_fence && zone.is_keep_in) {
      throw Error(ErrorCode::bad_waypoints, "An open line has no inside to keep in. Close it, or take away keep_in.");
    }
  }
  if (list.zones.empty()) {
    throw Error(ErrorCode::bad_waypoints,
                "No zones found. Give GeoJSON or KML with polygons, with lines, or with points that have a radius.");
  }
  return list;
}

}  // namespace cairn
