#pragma once

#include <algorithm>

#include "cairn/base/geometry.hpp"

// Exact distances between the few shapes that a rover and its hazards are made of. Shapes that overlap are 0 apart.
namespace cairn {

struct Segment {
  Vec2 from;
  Vec2 to;

  [[nodiscard]] Box bounds() const {
    Box box;
    box.include(from);
    box.include(to);
    return box;
  }

  /// Of the way from `from` to `to`, where it comes nearest to `point`.
  [[nodiscard]] double share_at(Vec2 point) const {
    const Vec2 along = to - from;
    return from == to ? 0 : std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0);
  }
};

inline Box widened(const Box& box, double margin) {
  return {{box.x.low - margin, box.x.high + margin}, {box.y.low - margin, box.y.high + margin}};
}

inline double distance(Vec2 point, const Segment& segment) {
  return norm(point - (segment.from + (segment.to - segment.from) * segment.share_at(point)));
}

inline double distance(Vec2 point, const Box& box) { return norm(point - box.nearest_to(point)); }

inline double distance(const Segment& first, const Segment& second) {
  const auto parts = [](const Segment& line, const Segment& other) {
    const Vec2 along = line.to - line.from;
    return cross(along, other.from - line.from) * cross(along, other.to - line.from) < 0;
  };
  if (parts(first, second) && parts(second, first)) return 0;
  return std::min({distance(first.from, second), distance(first.to, second), distance(second.from, first),
                   distance(second.to, first)});
}

inline double distance(const Segment& segment, const Box& box) {
  double least = std::min(distance(segment.from, box), distance(segment.to, box));
  Interval sides;
  for (const Vec2 corner : {box.low(), box.high(), Vec2{box.x.low, box.y.high}, Vec2{box.x.high, box.y.low}}) {
    least = lesser(least, distance(corner, segment));
    sides.include(cross(segment.to - segment.from, corner - segment.from));
  }
  return sides.contains(0) && !segment.bounds().within(box).empty() ? 0 : least;
}

}  // namespace cairn
