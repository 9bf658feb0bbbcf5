#pragma once

#include <cmath>
#include <numbers>
#include <optional>
#include <span>

#include "cairn/base/geometry.hpp"
#include "cairn/base/units.hpp"

namespace cairn {

// A heading is a unit vector on the ground, along the grid's axes.

/// The unit vector along `vector`, or zero if that is zero.
inline Vec2 heading_along(Vec2 vector) { return vector == Vec2{} ? vector : vector / norm(vector); }
/// Rotates `vector` anticlockwise by the angle that the unit vector `turn` makes with east.
inline Vec2 rotated(Vec2 vector, Vec2 turn) { return vector * turn.x + Vec2{-vector.y, vector.x} * turn.y; }

/// Anticlockwise, from -pi to pi.
inline double angle_rad(Vec2 from, Vec2 to) {
  const double sine = cross(from, to);
  const double cosine = dot(from, to);
  if (cosine == 0) return sine == 0 ? 0 : std::copysign(std::numbers::pi / 2, sine);
  const double acute = slope_rad(sine / cosine);
  return std::copysign(cosine > 0 ? acute : std::numbers::pi - acute, sine);
}

/// Where the rover's centre is, in grid coordinates, and which way its nose points.
struct Pose {
  Vec2 point;
  Vec2 heading;
};

/// How a rover comes to a point.
struct Approach {
  Vec2 heading;
  bool is_reversed = false;

  friend bool operator==(Approach, Approach) = default;
};

/// The two things that a rover does: a straight run, or a turn on the spot. A curve is a chain of them.
struct Motion {
  Pose start;
  Pose end;
  /// The rover backs along the run.
  bool is_reversed = false;
  bool is_turn = false;

  static Motion run(Vec2 from, Vec2 to, Vec2 cell_m, bool is_reversed = false) {
    const Vec2 heading = heading_along((to - from) * cell_m) * (is_reversed ? -1 : 1);
    return {{from, heading}, {to, heading}, is_reversed};
  }

  /// By the shorter way.
  static Motion turn(Vec2 at, Vec2 from_heading, Vec2 to_heading) {
    return {.start = {at, from_heading}, .end = {at, to_heading}, .is_turn = true};
  }

  static Motion full_turn(Vec2 at) { return turn(at, {1, 0}, {-1, 0}); }

  /// Of a run, between two shares of its length.
  [[nodiscard]] Motion part(double from_share, double to_share) const {
    return {{lerp(start.point, end.point, from_share), start.heading},
            {lerp(start.point, end.point, to_share), start.heading},
            is_reversed};
  }

  [[nodiscard]] Approach approach() const { return {end.heading, is_reversed}; }
  [[nodiscard]] double length_m(Vec2 cell_m) const { return norm((end.point - start.point) * cell_m); }

  /// Within 10 degrees of turning right round, a real rover may go either way.
  [[nodiscard]] bool faces_every_way() const { return dot(start.heading, end.heading) < -0.985; }

  /// Whether the nose points along `direction` at some time in a turn.
  [[nodiscard]] bool turns_past(Vec2 direction) const {
    const double way = cross(start.heading, end.heading);
    return faces_every_way() || (cross(start.heading, direction) * way > 0 && cross(direction, end.heading) * way > 0);
  }
};

/// A point of a route, in grid coordinates.
struct Vertex {
  Vec2 point;
  /// The rover backs up to it.
  bool is_reversed = false;
};

/// On the map.
inline double length_m(std::span<const Vertex> line, Vec2 cell_m) {
  double sum_m = 0;
  for (std::size_t index = 1; index < line.size(); ++index)
    sum_m += norm((line[index].point - line[index - 1].point) * cell_m);
  return sum_m;
}

/// How the rover comes to the end of a line. If that has no length, it is as it was `before`.
inline std::optional<Approach> approach_after(std::span<const Vertex> line, Vec2 cell_m,
                                              std::optional<Approach> before) {
  if (line.size() < 2) return before;
  return Motion::run(line[line.size() - 2].point, line.back().point, cell_m, line.back().is_reversed).approach();
}

}  // namespace cairn
