#include "cairn/obstacles/mask.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn::obstacles {

Corners corners_named(std::string_view name) {
  if (lowercase(name) == "cut") return Corners::cut;
  if (lowercase(name) == "strict") return Corners::strict;
  throw Error(ErrorCode::bad_setting, "corners is {}; it must be cut or strict.", excerpt(name));
}

// Floods from the start a run of cells at a time, blocking what it has covered.
bool are_connected(Mask blocked, Endpoints ends, Corners corners) {
  if (blocked[ends.start] != 0 || blocked[ends.goal] != 0) return false;
  const int cols = blocked.size().cols;
  // A strict diagonal step joins nothing that two straight ones do not.
  const int overhang = corners == Corners::cut ? 1 : 0;
  const auto row_text = [&](int row) {
    return std::string_view(reinterpret_cast<const char*>(blocked.row(row).data()), blocked.row(row).size());
  };
  const auto next = [&](char value, Cell from) {
    const std::string_view cells = row_text(from.row);
    return static_cast<int>(std::min(cells.find(value, static_cast<std::size_t>(from.col)), cells.size()));
  };

  std::vector<Cell> seeds{ends.start};
  while (!seeds.empty() && blocked[ends.goal] == 0) {
    const Cell seed = seeds.back();
    seeds.pop_back();
    if (blocked[seed] != 0) continue;
    const int first = static_cast<int>(row_text(seed.row).rfind(1, static_cast<std::size_t>(seed.col)) + 1);
    const int end = next(1, seed);
    std::fill_n(&blocked[{first, seed.row}], end - first, 1);
    for (const int row : {seed.row - 1, seed.row + 1}) {
      if (!blocked.contains({0, row})) continue;
      int col = next(0, {std::max(first - overhang, 0), row});
      for (; col < std::min(end + overhang, cols); col = next(0, {next(1, {col, row}), row})) {
        seeds.push_back({col, row});
      }
    }
  }
  return blocked[ends.goal] != 0;
}

void check_on_grid(std::string_view key, Cell cell, GridSize size) {
  if (size.contains(cell)) return;
  throw Error(ErrorCode::bad_setting,
              "{} is row {}, column {}, outside the grid: rows are 0 to {} and columns 0 to {}.", key, cell.row,
              cell.col, size.rows - 1, size.cols - 1);
}

}  // namespace cairn::obstacles
