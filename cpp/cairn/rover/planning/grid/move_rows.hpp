#pragma once

#include "cairn/rover/planning/grid/moves.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/rover/traversability/keepout.hpp"

namespace cairn {

/// The moves from each cell of some rows of a site.
struct MoveRows {
  int first_row = 0;
  Grid<MoveSet> allowed;
  /// Empty where margin is free.
  Grid<MoveGrades> grades;
};

/// Which moves are legal, and how much margin each has, given the headings at which each cell is legal. It covers every
/// row that a zone within `changed_rows` could affect.
Job<MoveRows> find_moves(const Grid<MoveSet>& headings, const Keepout& keepout, Vec2 cell_m, Rover rover,
                         Interval changed_rows = {-HUGE_VAL, HUGE_VAL});

}  // namespace cairn
