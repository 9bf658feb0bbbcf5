#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "cairn/base/geometry.hpp"

namespace cairn {

/// Longitudes and latitudes, as x and y. The last corner is joined to the first.
using OutlineRing = std::vector<Vec2>;
/// The outer ring, and then any holes.
using OutlinePolygon = std::vector<OutlineRing>;

/// Which parts of a box have data. A catalogue's outlines are coarse, so a grid of samples says all that they can.
class Coverage {
 public:
  Coverage() = default;
  /// A polygon that lies in the box and between the samples still covers one.
  Coverage(const OutlinePolygon& polygon, const Box& box_deg);

  Coverage& operator|=(const Coverage& other);
  /// Of the box, from 0 to 1.
  [[nodiscard]] double share() const;

 private:
  static constexpr std::size_t side = 128;
  std::array<std::bitset<side>, side> rows_{};
};

/// On a sphere, which is near enough for a density.
double outline_area_m2(const OutlinePolygon& polygon);

}  // namespace cairn
