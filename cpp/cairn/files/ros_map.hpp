#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cairn/base/geometry.hpp"

// The occupancy maps of ROS: a PGM in these greys, and a YAML file that places it.
namespace cairn::ros_map {

inline constexpr std::uint8_t occupied = 0;
inline constexpr std::uint8_t unknown = 205;
inline constexpr std::uint8_t free = 254;

/// `origin_m` is the image's bottom left corner.
std::string yaml(std::string_view image_name, double resolution_m, Vec2 origin_m);

}  // namespace cairn::ros_map
