#include "cairn/terrain/index/node_batch.hpp"

#include <fmt/format.h>

namespace cairn {

bool NodeKey::is_under(NodeKey ancestor) const {
  if (level < ancestor.level || level > deepest_level) return false;
  const int levels = level - ancestor.level;
  return NodeKey{ancestor.level, x >> levels, y >> levels, z >> levels} == ancestor;
}

std::string NodeKey::text() const { return fmt::format("{}-{}-{}-{}", level, x, y, z); }

Volume Volume::part(NodeKey key) const {
  const auto slice = [&](Interval whole, double index) {
    const double side = std::ldexp(whole.size(), -key.level);
    return Interval{whole.low + index * side, whole.low + (index + 1) * side};
  };
  return {{slice(footprint.x, key.x), slice(footprint.y, key.y)}, slice(heights, key.z)};
}

Volume Volume::widened(double margin) const {
  const auto wider = [&](Interval range) { return Interval{range.low - margin, range.high + margin}; };
  return {{wider(footprint.x), wider(footprint.y)}, wider(heights)};
}

bool Volume::is_finite() const {
  return !footprint.empty() && !heights.empty() && std::isfinite(norm(footprint.size()) + heights.size()) &&
         std::isfinite(norm(footprint.low()) + heights.low);
}

}  // namespace cairn
