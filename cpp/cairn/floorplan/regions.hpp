#pragma once

#include <cstdint>
#include <vector>

#include "cairn/base/grid.hpp"

namespace cairn {

/// Numbers from 1 the groups of open cells that touch by a side or a corner. Other cells get 0.
template <class IsOpen>
Grid<std::uint32_t> regions_of(GridSize size, IsOpen is_open) {
  Grid<std::uint32_t> regions(size);
  std::uint32_t count = 0;
  std::vector<Cell> pending;
  const auto claim = [&](Cell cell) {
    if (regions[cell] != 0 || !is_open(cell)) return;
    regions[cell] = count + 1;
    pending.push_back(cell);
  };
  size.for_each_near({}, {size.cols, size.rows}, [&](Cell seed) {
    claim(seed);
    if (pending.empty()) return;
    while (!pending.empty()) {
      const Cell cell = pending.back();
      pending.pop_back();
      size.for_each_near(cell, {1, 1}, claim);
    }
    ++count;
  });
  return regions;
}

}  // namespace cairn
