#pragma once

#include <string>

#include <fmt/format.h>

#include "cairn/base/text.hpp"

namespace cairn {

/// A measure that is past its limit, to so many decimals. Where it would round to the limit or below, it is "a little
/// over" the limit, so that no message says that 25° is past 25°.
inline std::string describe_excess(double value, double limit, int decimals) {
  std::string rounded = fmt::format("{:.{}f}", value, decimals);
  return value > limit && parse_number(rounded) <= limit ? fmt::format("a little over {:g}", limit) : rounded;
}

}  // namespace cairn
