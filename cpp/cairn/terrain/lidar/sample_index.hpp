#pragma once

#include "cairn/base/grid.hpp"
#include "cairn/base/groups.hpp"
#include "cairn/terrain/lidar/bins.hpp"

namespace cairn {

/// The cells that hold a sample, sorted into square buckets, so that a search of sparse data skips the empty ones.
class SampleIndex {
 public:
  /// `samples` must outlive the index.
  SampleIndex(const Grid<Sample>& samples, int bucket_cells)
      : samples_(samples),
        side_(bucket_cells),
        buckets_{samples.size().cols / side_ + 1, samples.size().rows / side_ + 1} {
    // Buckets of one cell would only repeat the grid.
    if (side_ == 1) return;
    cells_ = Groups<Cell>(buckets_.cell_count(), [&](auto add) {
      for (int row = 0; row < samples.size().rows; ++row) {
        for (int col = 0; col < samples.size().cols; ++col) {
          if (samples[{col, row}].exists()) add(buckets_.index_of({col / side_, row / side_}), {col, row});
        }
      }
    });
  }

  /// Visits the cells with a sample that lie at most `reach` columns and rows from `centre`.
  template <class Visit>
  void for_each_near(Cell centre, int reach, Visit visit) const {
    if (side_ == 1) {
      samples_.size().for_each_near(centre, {reach, reach}, [&](Cell cell) {
        if (samples_[cell].exists()) visit(cell);
      });
      return;
    }
    const Cell first{std::max(centre.col - reach, 0) / side_, std::max(centre.row - reach, 0) / side_};
    const Cell last{std::min((centre.col + reach) / side_, buckets_.cols - 1),
                    std::min((centre.row + reach) / side_, buckets_.rows - 1)};
    for (int row = first.row; row <= last.row; ++row) {
      for (const Cell cell : cells_.from_to(buckets_.index_of({first.col, row}), buckets_.index_of({last.col, row}))) {
        if (std::max(std::abs(cell.col - centre.col), std::abs(cell.row - centre.row)) <= reach) visit(cell);
      }
    }
  }

 private:
  const Grid<Sample>& samples_;
  int side_;
  GridSize buckets_;
  Groups<Cell> cells_;
};

}  // namespace cairn
