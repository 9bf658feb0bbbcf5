#pragma once

#include "cairn/base/geometry.hpp"

// C libraries disagree in the last bit of these functions, which would move a cell in or out of a shape or a route.
// These use only operations that round alike everywhere.
namespace cairn::portable {

double exp(double x);

/// Of a finite number that is not negative.
double log(double x);

/// Of a base that is not negative, and a positive exponent.
double pow(double base, double exponent);

/// The cosine and the sine of an angle of at most a few turns.
Vec2 direction(double angle_rad);

}  // namespace cairn::portable
