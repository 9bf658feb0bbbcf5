#include "cairn/terrain/lidar/ground_filter.hpp"

#include <algorithm>

#include "cairn/terrain/lidar/interpolate.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {
namespace {

constexpr std::string_view stage = "Finding the ground";

constexpr double widest_window_radius_m = 18;
constexpr double slope_tolerance = 0.15;
constexpr double height_tolerance_m = 0.5;
constexpr double height_tolerance_m_per_gradient = 1.25;

/// One point far below the rest would drag down every window that holds it, so lone heights go first.
bool has_company(const Grid<Sample>& lowest, Cell cell, double cell_m, int reach_cells) {
  constexpr int needed = 3;
  for (const int reach : {1, reach_cells}) {
    int company = 0;
    lowest.size().for_each_near(cell, {reach, reach}, [&](Cell near) {
      const double allowed_m = 1 + 0.5 * cell_m * norm(as_vector(near - cell));
      if (near != cell && std::abs(lowest[near].z_m - lowest[cell].z_m) <= allowed_m) ++company;
    });
    if (company >= needed) return true;
  }
  return false;
}

/// Replaces each value by the `pick` of it and its neighbours. Crosses and squares in turn add up to an octagon, which
/// stands in for the filter's disc.
template <class Pick>
void spread(Grid<float>& grid, Grid<float>& scratch, int pass, Pick pick) {
  const GridSize size = grid.size();
  for (int row = 0; row < size.rows; ++row) {
    const std::span<const float> from = grid.row(row);
    const std::span<float> to = scratch.row(row);
    to.front() = pick(from.front(), from[std::min<std::size_t>(1, from.size() - 1)]);
    for (std::size_t col = 1; col + 1 < from.size(); ++col) {
      to[col] = pick(from[col], pick(from[col - 1], from[col + 1]));
    }
    to.back() = pick(from.back(), from[std::max<std::size_t>(2, from.size()) - 2]);
  }
  const bool is_square = pass % 2 == 0;
  std::vector<float> before(grid.row(0).begin(), grid.row(0).end());
  for (int row = 0; row < size.rows; ++row) {
    const std::span<const float> below = is_square ? scratch.row(std::max(row - 1, 0)) : std::span<float>(before);
    const std::span<const float> above = (is_square ? scratch : grid).row(std::min(row + 1, size.rows - 1));
    const std::span<const float> across = scratch.row(row);
    const std::span<float> to = grid.row(row);
    for (std::size_t col = 0; col < to.size(); ++col) {
      const float picked = pick(across[col], pick(below[col], above[col]));
      before[col] = std::exchange(to[col], picked);
    }
  }
}

Grid<float> with_unknown_as(const Grid<float>& values, const Grid<float>& surface, float filler) {
  Grid<float> filled = values;
  for (std::size_t index = 0; index < filled.values().size(); ++index) {
    if (std::isnan(surface.values()[index])) filled.values()[index] = filler;
  }
  return filled;
}

/// Opens the surface with ever wider windows. Whatever one widening shaves off faster than terrain would go is an
/// object.
Job<> remove_objects(Grid<Sample>& samples, Grid<float> surface, double cell_m) {
  const int widest = static_cast<int>(std::ceil(widest_window_radius_m / cell_m));
  Grid<float> scratch(surface.size());
  // The surface misses a sample beside a gap, or a treetop in the very corner of its cell. Both must be judged.
  for (std::size_t index = 0; index < surface.values().size(); ++index) {
    const Sample& sample = samples.values()[index];
    if (sample.exists() && !(surface.values()[index] > sample.z_m - 1)) surface.values()[index] = sample.z_m;
  }
  // Windows widen by about a metre at a time, however fine the cells.
  const int stride = std::max(1, static_cast<int>(1 / cell_m));
  Grid<float> eroded = with_unknown_as(surface, surface, HUGE_VALF);
  for (int radius = 1; radius <= widest; ++radius) {
    spread(eroded, scratch, radius, [](float a, float b) { return std::min(a, b); });
    if (radius % stride != 0) continue;
    Grid<float> opened = with_unknown_as(eroded, surface, -HUGE_VALF);
    for (int pass = 1; pass <= radius; ++pass) {
      spread(opened, scratch, pass, [](float a, float b) { return std::max(a, b); });
      co_yield Progress{stage, static_cast<double>(radius * radius) / (widest * widest)};
    }
    const double tolerance_m = slope_tolerance * radius * cell_m;
    for (std::size_t index = 0; index < surface.values().size(); ++index) {
      float& height_m = surface.values()[index];
      if (std::isnan(height_m)) continue;
      if (height_m - opened.values()[index] > tolerance_m) samples.values()[index] = {};
      height_m = opened.values()[index];
    }
  }
}

}  // namespace

bool is_near_ground(const Grid<float>& ground_m, double cell_m, Vec2 grid_point, double z_m) {
  const double gradient = norm(rise_per_cell(ground_m, cell_at(grid_point))) / cell_m;
  return std::abs(z_m - height_at(ground_m, grid_point)) <=
         height_tolerance_m + height_tolerance_m_per_gradient * gradient;
}

Job<Grid<Sample>> filter_ground(Grid<Sample> lowest, double cell_m, double spacing_cells) {
  const int company_reach = static_cast<int>(std::ceil(std::max(4 / cell_m, 3 * spacing_cells)));
  Grid<Sample> ground = lowest;
  co_await for_each_cell(stage, lowest.size(), [&](Cell cell) {
    if (lowest[cell].exists() && !has_company(lowest, cell, cell_m, company_reach)) ground[cell] = {};
  });

  Grid<float> surface = co_await interpolate(ground, std::min(2 * spacing_cells, widest_window_radius_m / cell_m));
  co_await remove_objects(ground, std::move(surface), cell_m);

  // The opening also shaves ridges. Points near the surface through what is left are ground after all.
  const Grid<float> provisional =
      co_await interpolate(ground, std::clamp(3 * spacing_cells, 5 / cell_m, widest_window_radius_m / cell_m));
  co_await for_each_cell(stage, lowest.size(), [&](Cell cell) {
    const Sample& point = lowest[cell];
    if (point.exists() && is_near_ground(provisional, cell_m, centre_of(cell) + point.offset(), point.z_m)) {
      ground[cell] = point;
    }
  });
  co_return ground;
}

}  // namespace cairn
