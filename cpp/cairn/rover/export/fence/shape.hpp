#pragma once

#include <span>
#include <vector>

#include "cairn/base/geometry.hpp"

// The plane geometry of an autopilot's fence, in metres east and north of home.
namespace cairn::fence {

/// A polygon or a circle that the rover must stay out of, or in.
struct Shape {
  /// Into the route's zones.
  std::size_t zone = 0;
  bool is_inclusion = false;
  /// A circle has only its centre.
  std::vector<Vec2> corners_m;
  double radius_m = 0;
  /// It forbids more ground than its zone does, to save storage.
  bool is_coarsened = false;

  [[nodiscard]] bool is_circle() const { return radius_m > 0; }
};

bool contains(std::span<const Vec2> polygon, Vec2 point);

/// Reverses the corners if need be.
void wind(std::vector<Vec2>& polygon, bool is_clockwise);

/// The least distance from a line of straight runs to the side from `from` to `to`, or `range_m` if that is less.
double gap_to_side_m(std::span<const Vec2> line_m, Vec2 from, Vec2 to, double range_m);

/// How near a route comes to the ground that a shape forbids. Zero or less where it enters that.
double clearance_m(std::span<const Vec2> route_m, const Shape& shape);

}  // namespace cairn::fence
