#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/terrain/lidar/bins.hpp"

namespace cairn {

/// The cells that hold a sample, sorted into square buckets, so that a search of sparse data skips the empty ones.
class SampleIndex {
 public:
  SampleIndex(const Grid<Sample>& samples, int bucket_cells)
      : side_(bucket_cells),
        buckets_{samples.size().cols / side_ + 1, samples.size().rows / side_ + 1},
        starts_(buckets_.cell_count() + 1) {
    // A counting sort: each bucket's end is found first, and moves back to its start as the bucket fills.
    const auto for_each_sample = [&](auto visit) {
      for (int row = 0; row < samples.size().rows; ++row) {
        for (int col = 0; col < samples.size().cols; ++col) {
          if (samples[{col, row}].exists()) {
            visit(Cell{col, row}, starts_[buckets_.index_of({col / side_, row / side_})]);
          }
        }
      }
    };
    for_each_sample([](Cell /*cell*/, std::uint32_t& count) { ++count; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    cells_.resize(starts_.back());
    for_each_sample([&](Cell cell, std::uint32_t& end) { cells_[--end] = cell; });
  }

  /// Visits the cells with a sample that lie at most `reach` columns and rows from `centre`.
  template <class Visit>
  void for_each_near(Cell centre, int reach, Visit visit) const {
    const Cell first{std::max(centre.col - reach, 0) / side_, std::max(centre.row - reach, 0) / side_};
    const Cell last{std::min((centre.col + reach) / side_, buckets_.cols - 1),
                    std::min((centre.row + reach) / side_, buckets_.rows - 1)};
    for (int row = first.row; row <= last.row; ++row) {
      const std::uint32_t end = starts_[buckets_.index_of({last.col, row}) + 1];
      for (std::uint32_t index = starts_[buckets_.index_of({first.col, row})]; index < end; ++index) {
        const Cell offset = cells_[index] - centre;
        if (std::max(std::abs(offset.col), std::abs(offset.row)) <= reach) visit(cells_[index]);
      }
    }
  }

 private:
  int side_;
  GridSize buckets_;
  /// Into `cells_`, with one more for the end of the last bucket.
  std::vector<std::uint32_t> starts_;
  std::vector<Cell> cells_;
};

}  // namespace cairn
