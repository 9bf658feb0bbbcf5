#pragma once

#include <string>
#include <vector>

#include "cairn/obstacles/scene_files.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace cairn::test {

using namespace obstacles;

/// An obstacle at each '#'.
inline Mask mask_of(const std::vector<std::string>& rows) {
  Mask mask({static_cast<int>(rows[0].size()), static_cast<int>(rows.size())});
  for_each_cell("", mask.size(), [&](Cell cell) { mask[cell] = rows[cell.row][cell.col] == '#' ? 1 : 0; }).finish();
  return mask;
}

/// Rough ground that rises to the east. peers/solve_obstacles.py has the same.
template <class Height>
Grid<Height> rough_ground(GridSize size) {
  Grid<Height> height_m(size);
  for_each_cell("", size, [&](Cell cell) {
    height_m[cell] =
        static_cast<Height>((cell.row * 37 + cell.col * 91 + cell.row * cell.col * 13) % 101 + 3 * cell.col);
  }).finish();
  return height_m;
}

inline Files written(const Terrain& terrain, const Recipe& recipe, std::vector<int> indices) {
  MemoryFolder folder;
  write_scenes(terrain, recipe, std::move(indices), folder).finish();
  return folder.files;
}

inline std::optional<GridRoute> route_in(const World& world, std::string_view objective, Endpoints ends) {
  PathSearch search;
  return find_route(search, world, objective_named(objective), ends).finish();
}

}  // namespace cairn::test
