#pragma once

#include <string_view>

#include "cairn/geo/waypoints/read.hpp"

namespace cairn::test {

inline constexpr LatLon post{38.41, -110.79};

inline WaypointList read(std::string_view text) { return read_waypoints(text, FrameKind::geographic); }

}  // namespace cairn::test
