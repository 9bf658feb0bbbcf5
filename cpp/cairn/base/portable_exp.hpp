#pragma once

namespace cairn::portable {

/// Worked out to about 100 bits and rounded once, as `rounded_log` is. Of a number whose result is finite.
double rounded_exp(double x);

}  // namespace cairn::portable
