#pragma once

#include <vector>

#include "cairn/base/geometry.hpp"

namespace cairn {

/// The points of an outline, without a repeat of the first.
using Polygon = std::vector<Vec2>;

inline Vec2 left_of(Vec2 direction) { return {-direction.y, direction.x}; }
inline Vec2 unit(Vec2 offset) { return offset / norm(offset); }

/// A position and a heading in the plane.
struct Frame2 {
  Vec2 origin;
  Vec2 x_axis{1, 0};

  [[nodiscard]] Vec2 turn(Vec2 offset) const { return x_axis * offset.x + left_of(x_axis) * offset.y; }
  [[nodiscard]] Vec2 to_outer(Vec2 point) const { return origin + turn(point); }
  [[nodiscard]] Polygon to_outer(Polygon points) const {
    for (Vec2& point : points) point = to_outer(point);
    return points;
  }
  [[nodiscard]] Vec2 to_inner(Vec2 point) const { return {dot(point - origin, x_axis), cross(x_axis, point - origin)}; }
  [[nodiscard]] Frame2 inverse() const { return {to_inner({}), {x_axis.x, -x_axis.y}}; }

  /// The frame that `inner` is, given that it is stated in `outer`.
  friend Frame2 operator*(const Frame2& outer, const Frame2& inner) {
    return {outer.to_outer(inner.origin), outer.turn(inner.x_axis)};
  }
};

/// Clockwise from the top left.
inline Polygon corners_of(const Box& box) {
  return {{box.x.low, box.y.high}, box.high(), {box.x.high, box.y.low}, box.low()};
}

inline Box box_around(const Polygon& points) {
  Box box;
  for (const Vec2 point : points) box.include(point);
  return box;
}

/// Calls `visit(from, to)` for each edge, the closing one last.
template <class Point, class Visit>
void for_each_edge_of(const std::vector<Point>& outline, Visit visit) {
  for (std::size_t index = 0; index < outline.size(); ++index) {
    visit(outline[index], outline[(index + 1) % outline.size()]);
  }
}

/// Positive if the outline runs counter-clockwise.
inline double signed_area(const Polygon& outline) {
  double twice = 0;
  for_each_edge_of(outline, [&](Vec2 from, Vec2 to) { twice += cross(from - outline.front(), to - outline.front()); });
  return twice / 2;
}

}  // namespace cairn
