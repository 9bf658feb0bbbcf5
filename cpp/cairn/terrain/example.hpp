#pragma once

#include <string_view>

#include "cairn/base/io.hpp"

// The built-in site: a made-up survey of made-up badlands, which goes through the same reader as a real one.
namespace cairn {

inline constexpr std::string_view example_file_name = "synthetic-badlands.laz";

void write_example_survey(Sink& sink);

/// A mission on it, as CSV.
std::string_view example_waypoints();

}  // namespace cairn
