#include "cairn/terrain/raster/inner_steps.hpp"

#include <algorithm>

namespace cairn {
namespace {

GridSize squares_covering(GridSize size, Cell side) {
  return {(size.cols + side.col - 1) / side.col, (size.rows + side.row - 1) / side.row};
}

}  // namespace

InnerSteps::InnerSteps(GridSize source, Vec2 cell_m, Cell group, bool may_overlap)
    : source_(source),
      group_(group),
      may_overlap_(may_overlap),
      gauge_(cell_m),
      side_(std::max(128, gauge_.reach())),
      places_(squares_covering(source, {side_, side_})),
      step_m_(squares_covering(source, group)) {}

GridSize InnerSteps::size_of(Cell place) const {
  return {std::min(side_, source_.cols - place.col * side_), std::min(side_, source_.rows - place.row * side_)};
}

void InnerSteps::add(Cell cell, float height_m) {
  if (may_overlap_ && std::isnan(height_m)) return;
  const Cell place{cell.col / side_, cell.row / side_};
  if (latest_ == nullptr || place != latest_place_) latest_ = &blocks_[latest_place_ = place];
  Block& block = *latest_;
  if (block.is_measured) return;
  if (block.given == 0) block.height_m = Grid<float>(size_of(place), unknown_height);
  float& held_m = block.height_m[cell - place * side_];
  if (!std::isnan(held_m)) return;
  held_m = height_m;
  are_whole_metres_ = are_whole_metres_ && !(height_m > std::floor(height_m));
  if (++block.given == block.height_m.values().size()) settle_around(place);
}

template <class Accept>
bool InnerSteps::all_around(Cell place, Accept accept) const {
  bool all = true;
  places_.for_each_near(place, {1, 1}, [&](Cell near) {
    const auto found = blocks_.find(near);
    all = all && found != blocks_.end() && accept(near, found->second);
  });
  return all;
}

void InnerSteps::settle_around(Cell place) {
  places_.for_each_near(place, {1, 1}, [&](Cell near) {
    const auto is_full = [&](Cell at, const Block& block) { return block.given == size_of(at).cell_count(); };
    if (all_around(near, is_full)) measure(near);
  });
  places_.for_each_near(place, {2, 2}, [&](Cell near) {
    if (all_around(near, [](Cell /*at*/, const Block& block) { return block.is_measured; }))
      blocks_[near].height_m = {};
  });
}

void InnerSteps::measure(Cell place) {
  if (std::exchange(blocks_[place].is_measured, true)) return;
  const GridSize size = size_of(place);
  const Cell border{gauge_.reach(), gauge_.reach()};
  Grid<float> padded_m({size.cols + 2 * border.col, size.rows + 2 * border.row}, unknown_height);
  places_.for_each_near(place, {1, 1}, [&](Cell near) {
    const auto found = blocks_.find(near);
    if (found == blocks_.end()) return;
    const Grid<float>& from_m = found->second.height_m;
    const Cell shift = (near - place) * side_ + border;
    for (int row = std::max(0, -shift.row); row < std::min(from_m.size().rows, padded_m.size().rows - shift.row);
         ++row) {
      for (int col = std::max(0, -shift.col); col < std::min(from_m.size().cols, padded_m.size().cols - shift.col);
           ++col) {
        padded_m[Cell{col, row} + shift] = from_m[{col, row}];
      }
    }
  });
  for (int row = 0; row < size.rows; ++row) {
    for (int col = 0; col < size.cols; ++col) {
      const Cell cell = place * side_ + Cell{col, row};
      float& highest_m = step_m_[{cell.col / group_.col, cell.row / group_.row}];
      highest_m = std::max(highest_m, static_cast<float>(gauge_.step_m(padded_m, Cell{col, row} + border)));
    }
  }
}

Job<Grid<float>> InnerSteps::finish(bool flips) {
  if (are_whole_metres_) co_return {};
  double done = 0;
  for (const auto& [place, block] : blocks_) {
    measure(place);
    co_yield Progress{"Finding steps", ++done / static_cast<double>(blocks_.size())};
  }
  const int rows = step_m_.size().rows;
  for (int row = 0; flips && row < rows / 2; ++row)
    std::ranges::swap_ranges(step_m_.row(row), step_m_.row(rows - 1 - row));
  co_return std::move(step_m_);
}

}  // namespace cairn
