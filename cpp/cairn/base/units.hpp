#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace cairn {

inline constexpr double metres_per_foot = 0.3048;
inline constexpr double metres_per_us_foot = 1200.0 / 3937.0;

constexpr double to_radians(double degrees) { return degrees * (std::numbers::pi / 180); }
constexpr double to_degrees(double radians) { return radians * (180 / std::numbers::pi); }

inline double round_to(double value, double steps_per_unit) {
  // Adding zero turns -0 into 0.
  return std::round(value * steps_per_unit) / steps_per_unit + 0.0;
}

namespace detail {

inline constexpr int atan_knots = 16;

/// atan(k / 16), summed by Euler's series.
inline constexpr auto atan_at_knot = [] {
  std::array<double, atan_knots + 1> table{};
  for (std::size_t knot = 0; knot < table.size(); ++knot) {
    const double x = static_cast<double>(knot) / atan_knots;
    double sum = 1;
    for (int n = 64; n >= 1; --n) sum = 1 + sum * (2.0 * n * x * x) / ((2 * n + 1) * (1 + x * x));
    table.at(knot) = sum * x / (1 + x * x);
  }
  return table;
}();

}  // namespace detail

/// The angle, from 0 to pi/2, of a finite rise over run. C libraries disagree in the last bit of `atan`, which would
/// let ties between routes fall differently; this uses only operations that round alike everywhere.
inline double slope_rad(double gradient) {
  const bool steep = std::abs(gradient) > 1;
  const double x = steep ? 1 / std::abs(gradient) : std::abs(gradient);
  const auto knot = static_cast<std::size_t>(x * detail::atan_knots);
  const double at = static_cast<double>(knot) / detail::atan_knots;
  const double t = (x - at) / (1 + x * at);
  const double s = t * t;
  const double series = 1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * (1.0 / 9 - s * (1.0 / 11)))));
  const double angle = detail::atan_at_knot[knot] + t * series;
  return steep ? std::numbers::pi / 2 - angle : angle;
}

/// Negative downhill.
inline double slope_deg(double gradient) { return std::copysign(to_degrees(slope_rad(gradient)), gradient); }

}  // namespace cairn
