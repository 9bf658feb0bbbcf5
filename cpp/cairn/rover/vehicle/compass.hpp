#pragma once

#include "cairn/geo/frame.hpp"
#include "cairn/rover/vehicle/motion.hpp"

// Between headings on a site's grid, and degrees clockwise from true north. In a local frame, north is along y.
namespace cairn {

/// How the rover stands at the start of a route, if its bearing is given. Throws `bad_setting` past a turn either way.
std::optional<Approach> approach_at(const Frame& frame, Vec2 grid_point, std::optional<double> bearing_deg);

/// From 0 to 360.
double bearing_deg(const Frame& frame, const Pose& pose);

}  // namespace cairn
