#include "cairn/geo/waypoints/read.hpp"

#include "cairn/base/text.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn {
namespace {

/// Text copied from a chat or a README. The line ends stay, so that line numbers hold.
std::string_view without_code_fence(std::string_view text) {
  if (!text.starts_with("```")) return text;
  text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  return text.substr(0, text.rfind("```"));
}

WaypointList read_by_content(std::string_view bytes, FrameKind frame) {
  if (bytes.starts_with("PK\x03\x04")) return waypoint_formats::read_kmz(bytes);
  if (bytes.find('\0') != std::string_view::npos) {
    throw Error(ErrorCode::bad_waypoints, "This is not UTF-8 text. If it is a table or UTF-16, save it as CSV UTF-8.");
  }
  const std::string_view text = without_code_fence(without_byte_order_mark(bytes));
  const std::string_view content = trim(text);
  if (content.starts_with('<')) return waypoint_formats::read_xml(content);
  // A pasted list may be "[38.4, -110.7]" on every line, which is not JSON.
  const bool is_json_list = content.starts_with('[') && trim(content.substr(1)).find_first_of("[{") == 0;
  if (content.starts_with('{') || is_json_list) return waypoint_formats::read_json(text, frame);
  if (lowercase(trim(content.substr(0, 8), "\"")).starts_with("qgc wpl")) return waypoint_formats::read_wpl(text);
  return waypoint_formats::read_text(text, frame);
}

}  // namespace

void waypoint_formats::add(std::vector<Waypoint>& waypoints, Waypoint waypoint) {
  if (waypoints.size() == max_waypoints) {
    throw Error(ErrorCode::too_large, "There are more than {} waypoints.", with_thousands(max_waypoints));
  }
  waypoints.push_back(std::move(waypoint));
}

WaypointList read_waypoints(std::string_view bytes, FrameKind frame) {
  if (bytes.size() > max_waypoint_file_bytes) {
    throw Error(ErrorCode::too_large, "A waypoint file may have at most {} MB.", max_waypoint_file_bytes / 1'000'000);
  }
  WaypointList list = read_by_content(bytes, frame);
  if (list.waypoints.empty()) {
    throw Error(ErrorCode::bad_waypoints, "No waypoints found. Give one a line, such as {}.",
                frame == FrameKind::local ? "\"120.5, 40, Start\"" : "\"38.4064, -110.7919, Start\"");
  }
  return list;
}

}  // namespace cairn
