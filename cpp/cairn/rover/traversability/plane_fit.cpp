#include "cairn/rover/traversability/plane_fit.hpp"

#include <Eigen/Core>
#include <Eigen/LU>

namespace cairn {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

/// Fits z = a + b·x + c·y, with x and y in cells from the one being fitted. Its loops run along a row, and so become
/// vector instructions.
class PlaneFitter {
 public:
  PlaneFitter(const Grid<float>& height_m, Cell reach)
      : height_m_(height_m), reach_(reach), cols_(height_m.row(0).size()) {}

  /// In metres a cell.
  template <class Put>
  void fit_row(int row, Put put) {
    sum_columns(row);
    sum_whole_windows();
    // Where every cell is known the equations fall apart, and each slope is one sum over a constant.
    const Vec2 sides = as_vector(reach_ * 2 + Cell{1, 1});
    const Vec2 squares = (sides * sides - Vec2{1, 1}) * (sides.x * sides.y / 12);
    for (std::size_t col = 0; col < cols_; ++col) {
      if (std::isnan(height_m_.row(row)[col])) continue;
      const bool is_whole = window_.count[col] == sides.x * sides.y;
      put(col, is_whole ? Vec2{window_.xz[col], window_.yz[col]} / squares : solve(static_cast<int>(col)));
    }
  }

 private:
  using Row = std::vector<double>;

  /// Once for the whole row, so that a fit costs the window's width, not its area.
  void sum_columns(int row) {
    for (Row* sums : {&column_.count, &column_.y, &column_.yy, &column_.z, &column_.yz}) sums->assign(cols_, 0);
    for (int offset = std::max(-reach_.row, -row); offset <= std::min(reach_.row, height_m_.size().rows - 1 - row);
         ++offset) {
      const float* const heights_m = height_m_.row(row + offset).data();
      const auto add = [&, cols = cols_](Row& sums, double weight, bool is_of_height) {
        double* const sum = sums.data();
        for (std::size_t col = 0; col < cols; ++col) {
          const double term = weight * (is_of_height ? heights_m[col] : 1);
          sum[col] += std::isnan(heights_m[col]) ? 0 : term;
        }
      };
      add(column_.count, 1, false);
      add(column_.y, offset, false);
      add(column_.yy, offset * offset, false);
      add(column_.z, 1, true);
      add(column_.yz, offset, true);
    }
  }

  /// Of the windows that lie within the row.
  void sum_whole_windows() {
    const auto reach = static_cast<std::size_t>(reach_.col);
    const auto add = [&, end = cols_ - std::min(cols_, 2 * reach)](Row& sums, const Row& terms, std::size_t first,
                                                                   double weight) {
      for (std::size_t col = 0; col < end; ++col) sums[reach + col] += weight * terms[first + col];
    };
    for (Row* sums : {&window_.count, &window_.xz, &window_.yz}) sums->assign(cols_, 0);
    for (std::size_t first = 0; first <= 2 * reach; ++first) {
      add(window_.count, column_.count, first, 1);
      add(window_.xz, column_.z, first, static_cast<double>(first) - reach_.col);
      add(window_.yz, column_.yz, first, 1);
    }
  }

  /// By the normal equations, for a window with holes.
  [[nodiscard]] Vec2 solve(int col) const {
    Matrix3d normal = Matrix3d::Zero();
    Vector3d moments = Vector3d::Zero();
    for (int near = std::max(col - reach_.col, 0); near <= std::min(col + reach_.col, height_m_.size().cols - 1);
         ++near) {
      const auto at = static_cast<std::size_t>(near);
      const double x = near - col;
      const double count = column_.count[at];
      const double y = column_.y[at];
      normal += Matrix3d{{count, x * count, y}, {x * count, x * x * count, x * y}, {y, x * y, column_.yy[at]}};
      moments += Vector3d{column_.z[at], x * column_.z[at], column_.yz[at]};
    }
    // At the edge of the data a corner's worth of the window is enough. A mere line of cells has no plane.
    const bool is_enough = normal(0, 0) >= (reach_.col + 1) * (reach_.row + 1) && normal.determinant() > 0.5;
    if (!is_enough) return {NAN, NAN};
    const Vector3d plane = normal.inverse() * moments;
    return {plane[1], plane[2]};
  }

  const Grid<float>& height_m_;
  Cell reach_;
  std::size_t cols_;
  /// Sums over the known cells of each column of the window, and of each window.
  struct {
    Row count, y, yy, z, yz;
  } column_;
  struct {
    Row count, xz, yz;
  } window_;
};

}  // namespace

Job<Grid<Gradient>> fit_planes(const Grid<float>& height_m, Vec2 cell_m, Cell reach) {
  Grid<Gradient> gradients(height_m.size());
  PlaneFitter fitter(height_m, reach);
  co_await for_each_index("Measuring slopes", height_m.size().rows, [&](int row) {
    fitter.fit_row(row, [&, slopes = gradients.row(row)](std::size_t col, Vec2 rise_m) {
      slopes[col] = {static_cast<float>(rise_m.x / cell_m.x), static_cast<float>(rise_m.y / cell_m.y)};
    });
  });
  co_return gradients;
}

}  // namespace cairn
