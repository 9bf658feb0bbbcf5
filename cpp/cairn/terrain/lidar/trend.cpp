#include "cairn/terrain/lidar/trend.hpp"

#include <algorithm>
#include <vector>

#include "cairn/base/quantile.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {
namespace {

int nearest_whole_cells(double length_m, double cell_m) {
  return std::max(1, static_cast<int>(std::lround(length_m / cell_m)));
}

class MedianPlaneFitter {
 public:
  MedianPlaneFitter(const Grid<float>& height_m, double cell_m)
      : height_m_(height_m),
        cell_m_(cell_m),
        step_(nearest_whole_cells(0.25, cell_m)),
        reach_(nearest_whole_cells(0.76, step_ * cell_m)) {}

  Plane fit(Cell centre) {
    const auto z = [&](Cell offset) { return height_m_.value_or(centre + offset, unknown_height); };
    const auto slope_along = [&](Cell axis) {
      const double rise_m = median_over_window([&](Cell offset) { return z(offset + axis) - z(offset - axis); });
      return rise_m / (2 * step_ * cell_m_);
    };
    const Vec2 gradient{slope_along({step_, 0}), slope_along({0, step_})};
    return {median_over_window([&](Cell offset) { return z(offset) - dot(gradient, as_vector(offset) * cell_m_); }),
            gradient};
  }

 private:
  template <class ValueAt>
  double median_over_window(ValueAt value_at) {
    values_.clear();
    for (int row = -reach_; row <= reach_; ++row) {
      for (int col = -reach_; col <= reach_; ++col) {
        const auto value = static_cast<float>(value_at(Cell{col, row} * step_));
        if (!std::isnan(value)) values_.push_back(value);
      }
    }
    return values_.empty() ? NAN : median_of(values_);
  }

  const Grid<float>& height_m_;
  double cell_m_;
  /// The window has a height every `step_` cells, and `reach_` of them on each side of its centre.
  int step_;
  int reach_;
  std::vector<float> values_;
};

}  // namespace

Trend::Trend(GridSize size, double cell_m)
    : cell_m_(cell_m),
      stride_(nearest_whole_cells(0.5, cell_m)),
      planes_({(size.cols + stride_ - 1) / stride_, (size.rows + stride_ - 1) / stride_}) {}

Job<Trend> Trend::fit(const Grid<float>& height_m, double cell_m) {
  Trend trend(height_m.size(), cell_m);
  MedianPlaneFitter fitter(height_m, cell_m);
  co_await for_each_cell("Building the ground", trend.planes_.size(),
                         [&](Cell square) { trend.planes_[square] = fitter.fit(square * trend.stride_); });
  co_return trend;
}

Plane Trend::at(Cell cell) const {
  const Cell square{cell.col / stride_, cell.row / stride_};
  const Plane& plane = planes_[square];
  return {plane.at(as_vector(cell - square * stride_) * cell_m_), plane.gradient};
}

}  // namespace cairn
