#pragma once

#include "cairn/rover/planning/leg.hpp"
#include "cairn/rover/traversability/surface.hpp"

namespace cairn {

/// The two sides of a leg that has no way: one end, and all the ground that is joined to the other.
struct Divide {
  const Surface& surface;
  Cell end;
  /// Outward if `end` is the leg's start.
  Direction direction;
  /// 1 on that ground.
  const Grid<std::uint8_t>& far_side;

  /// Whether a rover with looser limits, or fewer zones, would have a way. It assesses only the ground around `end`,
  /// and more only for as long as that leaves a doubt.
  [[nodiscard]] Job<bool> is_crossed_by(Rover rover, const Keepout& keepout) const;
};

}  // namespace cairn
