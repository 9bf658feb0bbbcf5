#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "cairn/base/error.hpp"
#include "cairn/geo/internal/coordinates.hpp"
#include "cairn/geo/waypoints/attributes.hpp"
#include "cairn/geo/waypoints/read.hpp"

// One reader a format, and what they share.
namespace cairn::waypoint_formats {

/// Which to read from a file that has both.
enum class Prefer : std::uint8_t { points, lines };

/// `rows`, if given, gets each waypoint's attributes.
WaypointList read_text(std::string_view text, FrameKind frame, const Box& terrain_bounds,
                       std::vector<Attributes>* rows = nullptr);
WaypointList read_nmea_log(std::string_view text);
WaypointList read_json(std::string_view text, FrameKind frame, Prefer prefer);
WaypointList read_wpl(std::string_view text, Prefer prefer);
WaypointList read_nav2(std::string_view text, FrameKind frame);

/// Every shape in a file. A line is a fence, closed or not; a point without a radius is left as one.
ZoneList read_json_shapes(std::string_view text, FrameKind frame);
ZoneList read_wpl_fence(std::string_view text);
ZoneList read_corner_list(std::string_view text, FrameKind frame, const Box& terrain_bounds);

/// Throws `bad_waypoints`, naming the format and how to convert it, unless `bytes` may be text that Cairn reads.
void refuse_other_file(std::string_view bytes);
/// The same for a zip and for XML, which are already known to be of no use.
[[noreturn]] void refuse_other_zip(std::span<const std::string> paths);
[[noreturn]] void refuse_other_xml(std::string_view root);

/// Nothing unless `text` is a table with a column of WKT, nor, if it `yields_to_coordinates`, where it has columns of
/// those too.
std::optional<std::string> wkt_table_as_geojson(std::string_view text, bool yields_to_coordinates);

/// A `POINT (x y)` among other text.
std::optional<FoundPosition> find_wkt_point(std::string_view line, FrameKind frame);

/// Throws `too_large` past `max_route_points`.
void add(std::vector<Waypoint>& waypoints, Waypoint waypoint);

/// Gives a feature's name to each of its parts. Throws `too_large` before a small file can fill the memory that way.
class Labels {
 public:
  std::string copy_of(std::string_view label);

 private:
  std::size_t copied_bytes_ = 0;
};

/// For a file whose lines were read as one.
void warn_of_joins(WaypointList& list, std::size_t line_count);

/// Whether an object with these keys has coordinates.
bool names_coordinates(const std::vector<std::string>& keys);

/// From the keys and values of an object, found by name as a table's columns are.
Waypoint waypoint_of(const std::vector<std::string>& keys, const std::vector<std::string>& cells, FrameKind frame);

/// The coordinate readers throw clauses. This runs `work` and makes a sentence of them: "Line 3: ...".
template <class Work>
void at(std::string_view unit, std::size_t number, Work work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code != ErrorCode::bad_waypoints) throw;
    throw Error(error.code, "{} {}: {}.", unit, number, error.what());
  }
}

}  // namespace cairn::waypoint_formats
