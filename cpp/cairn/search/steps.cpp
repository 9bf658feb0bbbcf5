#include "cairn/search/steps.hpp"

namespace cairn {

Grid<std::uint8_t> open_steps_among(const Grid<std::uint8_t>& blocked, bool may_cut_corners) {
  const GridSize size = blocked.size();
  // With a border, a row has no special cells, and the compiler takes sixteen at a time.
  Grid<std::uint8_t> walled({size.cols + 2, size.rows + 2}, 1);
  for (int row = 0; row < size.rows; ++row) std::ranges::copy(blocked.row(row), &walled[{1, row + 1}]);
  const std::ptrdiff_t pitch = walled.size().cols;
  const std::uint8_t corners_block = may_cut_corners ? 0 : 1;

  Grid<std::uint8_t> open_steps(size);
  for (int row = 0; row < size.rows; ++row) {
    const std::uint8_t* const here = &walled[{1, row + 1}];
    std::uint8_t* __restrict const open = open_steps.row(row).data();
    for (std::ptrdiff_t col = 0; col < size.cols; ++col) {
      std::uint8_t shut = 0;
#pragma GCC unroll 8
      for (std::size_t step = 0; step < eight_neighbours.size(); ++step) {
        const auto [across, down] = eight_neighbours[step];
        const std::uint8_t corner = (here[col + across] | here[col + down * pitch]) & corners_block;
        shut |= (here[col + down * pitch + across] | corner) << step;
      }
      open[col] = ~shut;
    }
  }
  return open_steps;
}

}  // namespace cairn
