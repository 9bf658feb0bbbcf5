#include "cairn/rover/vehicle/footprint.hpp"

#include <optional>

namespace cairn {
namespace {

/// The part on the left of a line through the origin.
std::optional<Segment> left_part(const Segment& segment, Vec2 direction) {
  const double from = cross(direction, segment.from);
  const double to = cross(direction, segment.to);
  if (from >= 0 && to >= 0) return segment;
  if (from < 0 && to < 0) return std::nullopt;
  return Segment{from >= 0 ? segment.from : segment.to, lerp(segment.from, segment.to, from / (from - to))};
}

}  // namespace

double Footprint::gap_m(Vec2 heading, const Segment& side_m) const {
  // Measured to a smaller rectangle, so that a slight overlap comes out below zero, as it does for a corner's arc.
  constexpr double inset_m = 0.02;
  const auto from_rover = [&](Vec2 point_m) { return Vec2{dot(heading, point_m), cross(heading, point_m)}; };
  const Segment seen_m{from_rover(side_m.from), from_rover(side_m.to)};
  const Box body_m{{-half_m_.x, half_m_.x}, {-half_m_.y, half_m_.y}};
  const double outside_m = distance(seen_m, body_m);
  return outside_m > 0 ? outside_m : std::min(0.0, distance(seen_m, widened(body_m, -inset_m)) - inset_m);
}

// A turn covers the rectangle at its start and at its end, and the sector that each corner swings through.
double Footprint::gap_m(const Motion& turn, const Segment& side_m) const {
  if (turn.faces_every_way()) return distance(Vec2{}, side_m) - radius_m();
  const bool is_anticlockwise = cross(turn.start.heading, turn.end.heading) >= 0;
  const Vec2 first = is_anticlockwise ? turn.start.heading : turn.end.heading;
  const Vec2 last = is_anticlockwise ? turn.end.heading : turn.start.heading;
  double least_m = std::min(gap_m(first, side_m), gap_m(last, side_m));
  for (const Vec2 signs : {Vec2{1, 1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{-1, -1}}) {
    std::optional<Segment> within = left_part(side_m, rotated(half_m_ * signs, first));
    if (within) within = left_part(*within, rotated(half_m_ * signs, last) * -1);
    if (within) least_m = std::min(least_m, distance(Vec2{}, *within) - radius_m());
  }
  return least_m;
}

double Footprint::gap_m(const Motion& turn, const Box& box_m) const {
  if (box_m.contains({})) return -radius_m();
  // Only the sides that face the centre can be nearest.
  const Vec2 near = box_m.nearest_to({});
  double least_m = HUGE_VAL;
  if (near.x != 0) least_m = gap_m(turn, Segment{{near.x, box_m.y.low}, {near.x, box_m.y.high}});
  if (near.y != 0) least_m = std::min(least_m, gap_m(turn, Segment{{box_m.x.low, near.y}, {box_m.x.high, near.y}}));
  return least_m;
}

}  // namespace cairn
