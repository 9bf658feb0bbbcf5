#include "cairn/rover/plane_fit.hpp"

#include <Eigen/Core>
#include <Eigen/LU>

namespace cairn {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

/// Solves the normal equations of z = a + b·x + c·y, with x and y in cells from the one being fitted.
class PlaneFitter {
 public:
  PlaneFitter(const Grid<float>& height_m, Cell reach)
      : height_m_(height_m), reach_(reach), columns_(static_cast<std::size_t>(height_m.size().cols)) {}

  /// Sums each column of the window once for the whole row, so that a fit costs the window's width, not its area.
  void start_row(int row) {
    std::ranges::fill(columns_, Column{});
    for (int offset = std::max(-reach_.row, -row); offset <= std::min(reach_.row, height_m_.size().rows - 1 - row);
         ++offset) {
      for (std::size_t col = 0; const double z : height_m_.row(row + offset)) {
        Column& column = columns_[col++];
        if (std::isnan(z)) continue;
        column = {column.count + 1, column.y + offset, column.yy + offset * offset, column.z + z,
                  column.yz + offset * z};
      }
    }
  }

  /// In metres a cell.
  [[nodiscard]] Vec2 fit(int col) const {
    Matrix3d normal = Matrix3d::Zero();
    Vector3d moments = Vector3d::Zero();
    for (int offset = std::max(-reach_.col, -col); offset <= std::min(reach_.col, height_m_.size().cols - 1 - col);
         ++offset) {
      const Column& c = *std::next(columns_.begin(), col + offset);
      const double x = offset;
      normal += Matrix3d{{c.count, x * c.count, c.y}, {x * c.count, x * x * c.count, x * c.y}, {c.y, x * c.y, c.yy}};
      moments += Vector3d{c.z, x * c.z, c.yz};
    }
    // At the edge of the data a corner's worth of the window is enough. A mere line of cells has no plane.
    const bool is_enough = normal(0, 0) >= (reach_.col + 1) * (reach_.row + 1) && normal.determinant() > 0.5;
    if (!is_enough) return {NAN, NAN};
    const Vector3d plane = normal.inverse() * moments;
    return {plane[1], plane[2]};
  }

 private:
  /// Sums over the known cells of one column of the window.
  struct Column {
    double count = 0;
    double y = 0;
    double yy = 0;
    double z = 0;
    double yz = 0;
  };

  const Grid<float>& height_m_;
  Cell reach_;
  std::vector<Column> columns_;
};

}  // namespace

Job<Grid<Gradient>> fit_planes(const Grid<float>& height_m, Vec2 cell_m, Cell reach) {
  Grid<Gradient> gradients(height_m.size());
  PlaneFitter fitter(height_m, reach);
  co_await for_each_cell("Measuring slopes", height_m.size(), [&](Cell cell) {
    if (cell.col == 0) fitter.start_row(cell.row);
    if (std::isnan(height_m[cell])) return;
    const Vec2 gradient = fitter.fit(cell.col) / cell_m;
    gradients[cell] = {static_cast<float>(gradient.x), static_cast<float>(gradient.y)};
  });
  co_return gradients;
}

}  // namespace cairn
