#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace cairn {

/// The value that `share` of the others lie below. There must be some, and they are reordered.
inline float quantile_of(std::span<float> values, double share) {
  const auto rank = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, rank);
  return *rank;
}

/// Of an even count it is the mean of the middle two, since either alone is biased.
inline float median_of(std::span<float> values) {
  const float upper = quantile_of(values, 0.5);
  return values.size() % 2 == 1 ? upper : (upper + std::ranges::max(values.first(values.size() / 2))) / 2;
}

}  // namespace cairn
