#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cairn/rover/traversability/hazard.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// Why a leg has no route: how far the rover can get, and what stops it there.
struct Blockage {
  struct Barrier {
    Cell cell;
    Hazard hazard = Hazard::none;
  };
  struct Share {
    Hazard hazard = Hazard::none;
    double share = 0;
  };

  /// 1 where the rover can get to from the leg's start.
  Grid<std::uint8_t> reachable;
  double reachable_m2 = 0;
  /// The edge of that region which faces the target, without the shores of obstacles elsewhere.
  std::vector<Barrier> edge;
  /// Of that edge, the largest first.
  std::vector<Share> shares;
  /// The reachable cell nearest to the target.
  Cell closest;
  double gap_m = 0;
  /// The waypoints at the ends of the leg.
  std::size_t from = 0;
  std::size_t to = 0;
};

/// Why the rover cannot go from a cell to the one beside it.
using BarrierBetween = std::function<Hazard(Cell from, Cell to)>;

Job<Blockage> find_blockage(const Site& site, Grid<std::uint8_t> reachable, Vec2 target, BarrierBetween barrier);

/// As a sentence.
std::string describe(const Blockage& blockage);

}  // namespace cairn
