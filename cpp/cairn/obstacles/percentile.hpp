#pragma once

#include <algorithm>
#include <vector>

namespace cairn::obstacles {

/// Linear between the two nearest values, as NumPy's is. There must be at least one.
inline double percentile(std::vector<double> values, double percent) {
  std::ranges::sort(values);
  const double rank = percent / 100 * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  const double above = values[std::min(below + 1, values.size() - 1)];
  return values[below] + (above - values[below]) * (rank - static_cast<double>(below));
}

}  // namespace cairn::obstacles
