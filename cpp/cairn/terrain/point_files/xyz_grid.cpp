#include "cairn/terrain/point_files/xyz_grid.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// Checking a file takes four bytes a cell.
constexpr double most_xyz_grid_cells = 100e6;
constexpr double most_xyz_cells_per_point = 20;

/// The step between evenly spaced values, of which some may be missing. It is 0 for one value, and NaN if they are
/// uneven.
double even_step(const std::unordered_set<double>& distinct) {
  std::vector<double> values(distinct.begin(), distinct.end());
  std::ranges::sort(values);
  const double range = values.back() - values.front();
  std::vector<double> gaps;
  for (std::size_t index = 1; index < values.size(); ++index) {
    // A smaller gap is one value, rounded two ways.
    if (const double gap = values[index] - values[index - 1]; gap > 1e-7 * range) gaps.push_back(gap);
  }
  if (gaps.empty()) return 0;
  std::ranges::sort(gaps);
  const double usual_gap = gaps[(gaps.size() - 1) / 2];
  double steps = 0;
  for (const double gap : gaps) steps += std::round(gap / usual_gap);
  // Taken over the whole range, since coordinates are printed with few digits.
  const double step = range / steps;
  const auto is_on_a_step = [&](double value) {
    return std::abs(std::remainder(value - values.front(), step)) < 0.1 * step;
  };
  return std::ranges::all_of(values, is_on_a_step) ? step : NAN;
}

class XyzGrid final : public Raster {
 public:
  XyzGrid(const FileTree& files, const PointFile& file, Vec2 spacing, GridSize grid_size) : files_(files), file_(file) {
    const Box& centres = file.extent.bounds;
    name = file.extent.name;
    crs = file.extent.crs;
    lattice = {{centres.x.low - spacing.x / 2, centres.y.high + spacing.y / 2}, {spacing.x, 0}, {0, -spacing.y}};
    size = grid_size;
  }

  Job<> read(Window /*window*/, RunSink sink) override {
    std::vector<bool> is_given(size.cell_count());
    co_await for_each_point([&](Cell cell, double z) {
      if (!is_given[size.index_of(cell)]) sink(cell, {&z, 1});
      is_given[size.index_of(cell)] = true;
    });
  }

  /// How many pairs of points are side by side. Nothing if two points give one cell different heights.
  Job<std::optional<double>> count_neighbours() const {
    Grid<float> heights(size, unknown_height);
    double pairs = 0;
    bool is_one_surface = true;
    co_await for_each_point([&](Cell cell, double z) {
      const auto height = static_cast<float>(std::clamp(z, -1e30, 1e30));
      if (const float before = std::exchange(heights[cell], height); !std::isnan(before)) {
        is_one_surface &= before == height;
        return;
      }
      for (const Cell step : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
        if (!std::isnan(heights.value_or(cell + step, unknown_height))) ++pairs;
      }
    });
    co_return is_one_surface ? std::optional(pairs) : std::nullopt;
  }

 private:
  /// Calls `visit(cell, z)`.
  template <class Visit>
  Job<> for_each_point(Visit visit) const {
    return file_.read(files_, [this, visit](std::span<const LasPoint> points) {
      for (const LasPoint& point : points) {
        const Vec2 at = lattice.to_grid(point.xy);
        if (size.box().contains(at) && size.contains(cell_at(at))) visit(cell_at(at), point.z);
      }
    });
  }

  const FileTree& files_;
  const PointFile& file_;
};

}  // namespace

void GridSpacing::add(std::span<const LasPoint> points) {
  if (std::max(xs_.size(), ys_.size()) > most_lines) return;
  for (const LasPoint& point : points) {
    xs_.insert(point.xy.x);
    ys_.insert(point.xy.y);
  }
}

std::optional<Vec2> GridSpacing::spacing() const {
  if (xs_.empty() || std::max(xs_.size(), ys_.size()) > most_lines) return std::nullopt;
  const Vec2 step{even_step(xs_), even_step(ys_)};
  return std::isnormal(step.x * step.y) ? std::optional(step) : std::nullopt;
}

Job<Rasters> open_as_grids(const FileTree& files, std::span<const PointFile> point_files, Vec2 spacing) {
  Rasters grids;
  double points = 0;
  double pairs = 0;
  double all_cells = 0;
  for (const PointFile& file : point_files) points += file.point_count;
  for (const PointFile& file : point_files) {
    const Vec2 counts = file.extent.bounds.size() / spacing + Vec2{1.5, 1.5};
    all_cells += counts.x * counts.y;
    if (!(counts.x * counts.y <= most_xyz_grid_cells && all_cells <= most_xyz_cells_per_point * points)) co_return {};
    auto grid = std::make_unique<XyzGrid>(files, file, spacing, GridSize{cell_at(counts).col, cell_at(counts).row});
    const std::optional<double> neighbours = co_await grid->count_neighbours();
    if (!neighbours) co_return {};
    pairs += *neighbours;
    grids.push_back(std::move(grid));
  }
  // A full grid has two pairs a point. Scattered points that were rounded to a fine one have almost none.
  if (pairs < points / 2) grids.clear();
  co_return grids;
}

}  // namespace cairn
