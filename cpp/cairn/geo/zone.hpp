#pragma once

#include <string>
#include <vector>

#include "cairn/geo/position.hpp"

namespace cairn {

/// Ground that the rover must keep out of.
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

  friend bool operator==(const Zone&, const Zone&) = default;
  [[nodiscard]] bool is_circle() const { return radius_m > 0; }
};

}  // namespace cairn
