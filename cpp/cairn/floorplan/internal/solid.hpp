#pragma once

#include <optional>
#include <vector>

#include "cairn/floorplan/frame.hpp"

// Convex solids. Cutting one by a plane leaves two more, which is all that carving openings out of walls takes.
namespace cairn::floorplan {

struct Point3 {
  Vec2 ground;
  double z = 0;

  friend bool operator==(Point3, Point3) = default;
  friend Point3 operator+(Point3 a, Point3 b) { return {a.ground + b.ground, a.z + b.z}; }
  friend Point3 operator-(Point3 a, Point3 b) { return {a.ground - b.ground, a.z - b.z}; }
  friend Point3 operator*(Point3 a, double factor) { return {a.ground * factor, a.z * factor}; }
};

/// The points at most `offset` along the unit vector `normal`.
struct HalfSpace {
  Point3 normal;
  double offset = 0;
};

/// Counter-clockwise, seen from outside.
using Face = std::vector<Point3>;
using Solid = std::vector<Face>;

/// Counter-clockwise convex polygons that cover an outline, which may be concave or cross itself. Nothing if that
/// takes more than `limit` of them.
std::optional<std::vector<Polygon>> convex_parts(Polygon outline, std::size_t limit);

/// A counter-clockwise convex footprint, from z = 0 up.
Solid extrude(const Polygon& footprint, double height);

/// What is left of a solid without the convex region that lies inside all of `region`.
std::vector<Solid> subtract(const Solid& solid, const std::vector<HalfSpace>& region);

/// The unit normal of a triangle, or nothing if it has no area.
std::optional<Point3> normal_of(Point3 a, Point3 b, Point3 c);

}  // namespace cairn::floorplan
