#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cairn/geo/zone.hpp"

// What a file says of a place besides where it is: a table's columns, a feature's properties, KML's extended data.
namespace cairn::waypoint_formats {

/// Names and values.
using Attributes = std::vector<std::pair<std::string, std::string>>;

/// "GPSLatitude_deg (°N)" gives gps, latitude, deg and n.
std::vector<std::string> words_of(std::string_view name);
bool mentions(std::string_view name, std::initializer_list<std::string_view> wanted);

/// What a field run makes of an attribute.
enum class Meaning : std::uint8_t { none, search_radius, value, wait, time, cost_factor, speed_factor };
Meaning meaning_of(std::string_view name);

/// In metres, if `key` names a radius other than a search's, and `value` is a length above zero: "3", "2,5 m" or
/// "10 ft". Throws `bad_waypoints` for a number or a unit that could be misread.
std::optional<double> radius_in(std::string_view key, std::string_view value);

// Each takes the first attribute of each meaning, and throws `bad_waypoints` for one that could be misread.
void apply_attributes(const Attributes& attributes, Waypoint& waypoint);
void apply_attributes(const Attributes& attributes, Zone& zone);

}  // namespace cairn::waypoint_formats
