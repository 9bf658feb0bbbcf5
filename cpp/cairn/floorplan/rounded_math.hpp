#pragma once

#include "cairn/base/geometry.hpp"

// C libraries disagree in the last bit of these functions, and scenario files print every bit. Worked to about 100 bits
// and rounded once, they are the same on every platform, and as near to NumPy's as one answer can be.
namespace cairn {

/// Of a positive, finite number.
double rounded_log(double x);

/// The cosine and sine of a finite angle.
Vec2 direction_of(double angle_rad);

}  // namespace cairn
