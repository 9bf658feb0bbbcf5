#pragma once

#include <string>
#include <vector>

#include "cairn/geo/zone.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// Ground that is dearer or slower than firm ground: soft zones, and the site's friction. Where zones overlap the worst
/// counts, and friction multiplies that. A cell that is partly in a zone takes its share.
struct SoftGround {
  static constexpr double usual_cost_factor = 3;

  /// Throws `bad_setting` for a zone that is no area, or a factor out of range.
  static Job<SoftGround> lay(const Site& site, std::vector<Zone> zones);

  /// With both of their factors.
  std::vector<Zone> zones;
  /// Each is empty if it would be 1 everywhere.
  Grid<float> cost_factors;
  /// How many times as long a metre takes, by the zones alone.
  Grid<float> time_factors;
  std::vector<std::string> warnings;
};

}  // namespace cairn
