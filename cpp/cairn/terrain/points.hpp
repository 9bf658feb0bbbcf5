#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cairn/base/geometry.hpp"

// The points that a site keeps: some to show, and some for the `points` model to plan on.
namespace cairn {

inline constexpr double most_cloud_points = 1e6;

struct CloudPoint {
  /// In grid coordinates.
  float x = 0;
  float y = 0;
  float height_m = 0;
  std::uint32_t las_class = 0;

  friend auto operator<=>(const CloudPoint&, const CloudPoint&) = default;
};

struct Thinning {
  static constexpr Interval cell_range_m{0.05, 100};
  static constexpr Interval points_range{1, 100};

  double cell_m = 1;
  int points_per_cell = 5;

  friend bool operator==(Thinning, Thinning) = default;
};

/// A graph that was read from files, in compressed rows.
struct StoredEdges {
  /// Where each node's edges begin, and then where the last one's end.
  std::vector<std::uint32_t> first;
  std::vector<std::uint32_t> targets;
  std::vector<double> weights;
};

struct Nodes {
  Thinning thinning;
  /// What a unit of each axis counts as. PathGen measures in the projection's own metres, and so does this where they
  /// are within 2% of the ground's.
  std::array<double, 3> metres_per_unit{1, 1, 1};
  /// In the survey's own coordinates and units.
  std::vector<std::array<double, 3>> points;
  /// Empty unless the nodes came with them.
  StoredEdges edges;
};

}  // namespace cairn
