#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "cairn/geo/position.hpp"

namespace cairn {

/// Ground that the rover must keep out of, or as a soft zone, would rather not cross.
struct Zone {
  std::string name;
  /// A polygon's outline and then its holes, each without its first corner repeated. A circle is one ring of one point.
  std::vector<std::vector<Position>> rings;
  /// Of a circle; otherwise zero.
  double radius_m = 0;
  /// The ring is a line that may not be crossed, with no inside.
  bool is_fence = false;
  /// The polygon or circle is where the rover must stay, and everywhere else is out of bounds.
  bool is_keep_in = false;
  /// These count only for a soft zone. A metre inside costs so many times as much, and is driven at this share of the
  /// speed.
  std::optional<double> cost_factor;
  std::optional<double> speed_factor;

  friend bool operator==(const Zone&, const Zone&) = default;
  [[nodiscard]] bool is_circle() const { return radius_m > 0; }
  /// Whether it has the corners that its kind needs.
  [[nodiscard]] bool has_shape() const {
    if (is_circle()) return rings.size() == 1 && rings[0].size() == 1;
    const auto is_long_enough = [&](const auto& ring) { return ring.size() >= (is_fence ? 2U : 3U); };
    return radius_m == 0 && !rings.empty() && std::ranges::all_of(rings, is_long_enough);
  }
};

}  // namespace cairn
