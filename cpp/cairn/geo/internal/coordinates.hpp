#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cairn/geo/position.hpp"

// Coordinates as people write them.
namespace cairn {

/// What two bare numbers mean. In the first two, a pair far too large for degrees is taken as x and y.
enum class BarePair : std::uint8_t { lat_lon, lon_lat, x_y };

struct FoundPosition {
  Position position;
  /// The rest of the line.
  std::string_view before;
  std::string_view after;
  /// A guess that the user should hear of.
  std::string assumption;
};

/// Finds the position in a line that may also hold a number, a name or a height: decimal degrees, degrees and minutes,
/// degrees, minutes and seconds, UTM with its zone, or MGRS. Throws `bad_waypoints` if it is ambiguous or out of range.
std::optional<FoundPosition> find_position(std::string_view line, BarePair bare_pair);

/// Whether a line without a position seems to have been meant as one, unlike a title or a note.
bool looks_like_coordinates(std::string_view line);

enum class Axis : std::uint8_t { latitude, longitude };

/// The whole of `text` as one angle in degrees. Throws `bad_waypoints`.
double parse_angle(std::string_view text, Axis axis);

/// The whole of `text` as an easting, northing, x or y. Throws `bad_waypoints`.
double parse_ordinate(std::string_view text);

/// Wraps a longitude of 180 to 360. Throws `bad_waypoints` for other values out of range.
LatLon checked_lat_lon(double lat_deg, double lon_deg);

Position position_from(double first, double second, BarePair bare_pair);

}  // namespace cairn
