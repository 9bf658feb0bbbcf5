#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "cairn/base/geometry.hpp"

// C libraries disagree in the last bit of these functions. That is enough to move a cell out of a shape, to break a tie
// between two routes, or to send a flight another way. These use only operations that round alike everywhere.
namespace cairn::portable {

double exp(double x);

/// Of a finite number that is not negative.
double log(double x);

/// Of a base that is not negative, and a positive exponent.
double pow(double base, double exponent);

/// The cosine and the sine of an angle of at most a few turns.
Vec2 direction(double angle_rad);

/// Of less than a right angle.
double tan(double angle_rad);

double tanh(double x);

// Scenario files print every bit, and should match NumPy's. These three are slower: they work to about 100 bits, and
// round once.

/// Of a number whose result is finite.
double rounded_exp(double x);

/// Of a positive, finite number.
double rounded_log(double x);

/// The cosine and the sine of any finite angle.
Vec2 rounded_direction(double angle_rad);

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

/// Of a finite number that is not negative. It is inline because the search calls it for every move.
inline double atan(double x) {
  const bool is_inverted = x > 1;
  if (is_inverted) x = 1 / x;
  const auto knot = static_cast<std::size_t>(x * detail::atan_knots);
  const double at = static_cast<double>(knot) / detail::atan_knots;
  const double t = (x - at) / (1 + x * at);
  const double s = t * t;
  const double series = 1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * (1.0 / 9 - s * (1.0 / 11)))));
  const double angle = detail::atan_at_knot[knot] + t * series;
  return is_inverted ? std::numbers::pi / 2 - angle : angle;
}

}  // namespace cairn::portable
