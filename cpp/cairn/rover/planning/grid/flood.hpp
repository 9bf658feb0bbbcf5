#pragma once

#include <functional>
#include <span>

#include "cairn/rover/planning/grid/moves.hpp"

namespace cairn {

/// The moves that may be made from each cell of a row. Any that leave the grid are ignored.
using MovesInRow = std::function<std::span<const MoveSet>(int row)>;

/// Sets `mark` on `seed`, and on every cell that moves lead to from there through cells that are still 0. It works on
/// whole runs of a row, and knows nothing of cost, so it is many times quicker than a search.
Job<> flood(Grid<std::uint8_t>& marks, Cell seed, std::uint8_t mark, MovesInRow moves_in_row);

}  // namespace cairn
