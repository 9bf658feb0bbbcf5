#pragma once

#include "cairn/rover/rover.hpp"
#include "cairn/rover/vehicle/motion.hpp"
#include "cairn/rover/vehicle/segment.hpp"

namespace cairn {

/// The rover from above: a rectangle around its centre. On a run it sweeps its width, and in a turn its corners too.
class Footprint {
 public:
  explicit Footprint(const Rover& rover) : half_m_{rover.length_m / 2, rover.width_m / 2} {}

  [[nodiscard]] double half_width_m() const { return half_m_.y; }
  /// From the centre to a corner.
  [[nodiscard]] double radius_m() const { return norm(half_m_); }
  /// How much further than its side a corner can swing.
  [[nodiscard]] double overhang_m() const { return radius_m() - half_width_m(); }

  /// From the ground that the rover covers in a turn to a shape, which is measured from the rover's centre. It is
  /// negative where they overlap.
  [[nodiscard]] double gap_m(const Motion& turn, const Segment& side_m) const;
  [[nodiscard]] double gap_m(const Motion& turn, const Box& box_m) const;

 private:
  [[nodiscard]] double gap_m(Vec2 heading, const Segment& side_m) const;

  /// Ahead, and to the side.
  Vec2 half_m_;
};

}  // namespace cairn
