#pragma once

#include <cstdint>
#include <map>

#include "cairn/terrain/step.hpp"

namespace cairn {

/// Finds the highest step within each group of a raster's cells, which their mean would erase. Heights may come in any
/// order. They are held in blocks only until those around them have come, so the raster is never held whole.
class InnerSteps {
 public:
  /// `cell_m` is the size of the raster's own cells. If files overlap, a later one may fill an earlier one's no-data.
  InnerSteps(GridSize source, Vec2 cell_m, Cell group, bool may_overlap);

  /// The first height that a cell is given stands.
  void add(Cell cell, float height_m);

  /// By group, with the rows reversed if `flips`. Empty if the heights are whole metres, whose steps are all false.
  Job<Grid<float>> finish(bool flips);

 private:
  struct Block {
    /// Empty before the first height, and again once no neighbour needs them.
    Grid<float> height_m;
    std::size_t given = 0;
    bool is_measured = false;
  };

  [[nodiscard]] GridSize size_of(Cell place) const;
  template <class Accept>
  [[nodiscard]] bool all_around(Cell place, Accept accept) const;
  void settle_around(Cell place);
  void measure(Cell place);

  GridSize source_;
  Cell group_;
  bool may_overlap_;
  StepGauge gauge_;
  int side_;
  GridSize places_;
  std::map<Cell, Block> blocks_;
  /// The block that was given the last height, and its place.
  Block* latest_ = nullptr;
  Cell latest_place_;
  bool are_whole_metres_ = true;
  Grid<float> step_m_;
};

}  // namespace cairn
