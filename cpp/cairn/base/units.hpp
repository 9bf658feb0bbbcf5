#pragma once

#include <cmath>
#include <numbers>

#include "cairn/base/portable_math.hpp"

namespace cairn {

inline constexpr double metres_per_foot = 0.3048;
inline constexpr double metres_per_us_foot = 1200.0 / 3937.0;

constexpr double to_radians(double degrees) { return degrees * (std::numbers::pi / 180); }
constexpr double to_degrees(double radians) { return radians * (180 / std::numbers::pi); }

inline double round_to(double value, double steps_per_unit) {
  // Adding zero turns -0 into 0.
  return std::round(value * steps_per_unit) / steps_per_unit + 0.0;
}

/// The angle, from 0 to pi/2, of a finite rise over run.
inline double slope_rad(double gradient) { return portable::atan(std::abs(gradient)); }

/// Negative downhill.
inline double slope_deg(double gradient) { return std::copysign(to_degrees(slope_rad(gradient)), gradient); }

}  // namespace cairn
