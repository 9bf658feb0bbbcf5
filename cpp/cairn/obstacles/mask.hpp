#pragma once

#include <cstdint>
#include <string_view>

#include "cairn/base/grid.hpp"

namespace cairn::obstacles {

/// 1 in an obstacle and 0 outside. Row 0 is at the top, as in all of PASSAGE.
using Mask = Grid<std::uint8_t>;

struct Endpoints {
  Cell start;
  Cell goal;
};

enum class Corners : std::uint8_t {
  /// PASSAGE's rule: only the cell stepped into must be free.
  cut,
  /// A diagonal step also needs both cells beside it.
  strict,
};

/// "cut" or "strict".
Corners corners_named(std::string_view name);

/// Whether a step to a neighbouring cell of the grid is allowed.
inline bool can_step(const Mask& blocked, Cell from, Cell to, Corners corners) {
  if (blocked[to] != 0) return false;
  return corners == Corners::cut || (blocked[{from.col, to.row}] == 0 && blocked[{to.col, from.row}] == 0);
}

/// Whether any route joins the two. It is far quicker than a search.
bool are_connected(Mask blocked, Endpoints ends, Corners corners);

/// Throws `bad_setting`, naming `key`, unless the cell is on the grid.
void check_on_grid(std::string_view key, Cell cell, GridSize size);

}  // namespace cairn::obstacles
