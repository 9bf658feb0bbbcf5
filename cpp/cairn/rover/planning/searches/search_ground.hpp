#pragma once

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/leg.hpp"

namespace cairn {

/// Where a search may go: the cells near its start that the rover can drive to and back from, with all the margin that
/// it wants. A search is no reason to take a narrow way, unless it starts in one.
class SearchGround {
 public:
  /// It looks `reach_m` from `start`, and does without the margin within `leeway_m`.
  static Job<SearchGround> find(const MoveGraph& graph, Anchor start, double reach_m, double leeway_m);

  [[nodiscard]] bool contains(Vec2 grid_point) const {
    return ways_.value_or(cell_at(grid_point) - first_, 0) == both_ways;
  }

 private:
  static constexpr std::uint8_t both_ways = 3;

  Cell first_;
  /// A bit for each `Direction`.
  Grid<std::uint8_t> ways_;
};

}  // namespace cairn
