#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "cairn/geo/position.hpp"

// The times in a logged track. Only their differences matter.
namespace cairn::waypoint_formats {

/// Seconds, from ISO 8601, from a time of day with or without a date, or from a count in the unit that `column` names.
/// A date that does not begin with its year is passed over, since its day and month could be either way round.
std::optional<double> parse_timestamp_s(std::string_view text, std::string_view column = "");

/// From NMEA's "hhmmss.ss".
std::optional<double> parse_packed_time_s(std::string_view text);

/// Does what takes the whole track: it reads times such as 155500 as times of day, and runs those on past midnight.
void settle_times(std::span<Waypoint> points);

}  // namespace cairn::waypoint_formats
