#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace cairn::obstacles {

/// There must be at least one value.
inline double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Linear between the two nearest values, as NumPy's is. There must be at least one.
inline double percentile(std::vector<double> values, double percent) {
  std::ranges::sort(values);
  const double rank = percent / 100 * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  const double above = values[std::min(below + 1, values.size() - 1)];
  return values[below] + (above - values[below]) * (rank - static_cast<double>(below));
}

}  // namespace cairn::obstacles
