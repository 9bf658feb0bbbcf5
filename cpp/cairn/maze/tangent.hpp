#pragma once

#include <algorithm>

// C libraries disagree in the last bit of `tan` and `tanh`, and a potential field turns that into another flight.
namespace cairn::maze {

/// Lambert's continued fraction, which is tan(x) if `square` is -x², and tanh(x) if it is x².
constexpr double lambert_fraction(double x, double square) {
  double tail = 0;
  for (int odd = 81; odd > 1; odd -= 2) tail = square / (odd + tail);
  return x / (1 + tail);
}

/// For less than a right angle.
constexpr double tangent(double angle_rad) { return lambert_fraction(angle_rad, -angle_rad * angle_rad); }

constexpr double hyperbolic_tangent(double x) {
  // Beyond this it rounds to 1.
  x = std::clamp(x, -20.0, 20.0);
  return lambert_fraction(x, x * x);
}

}  // namespace cairn::maze
