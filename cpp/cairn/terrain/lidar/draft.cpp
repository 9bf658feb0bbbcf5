#include "cairn/terrain/lidar/draft.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/terrain/lidar/ground_filter.hpp"
#include "cairn/terrain/lidar/interpolate.hpp"

namespace cairn {
namespace {

/// The first bin of the site's cell that holds a point of the CRS.
Cell first_bin_of_cell_at(Vec2 point, const Binning& binning) {
  return cell_at(centre_of(cell_at(point / binning.cell_size)) / binning.bins_per_cell) * binning.bins_per_cell;
}

GridSize bins_around(const Box& bounds, const Binning& binning) {
  const Cell span = first_bin_of_cell_at(bounds.high(), binning) - first_bin_of_cell_at(bounds.low(), binning);
  return {span.col + binning.bins_per_cell, span.row + binning.bins_per_cell};
}

}  // namespace

double ground_reach_cells(double spacing_m, double cell_m) {
  constexpr double least_m = 1.5;
  constexpr double greatest_m = 10;
  return std::max(std::clamp(1.5 * spacing_m, least_m, greatest_m) / cell_m, 1.5);
}

SiteDraft::SiteDraft(const PointTotals& totals, const Binning& binning, const Placement& placement)
    : totals(totals),
      cell_m(binning.cell_m),
      first(first_bin_of_cell_at(totals.bounds.low(), binning)),
      size(bins_around(totals.bounds, binning)),
      site{.frame = placement.frame(
               {as_vector(first) * binning.cell_size, {binning.cell_size.x, 0}, {0, binning.cell_size.y}}, size),
           .cover = Grid<Cover>(size),
           .facts = placement.facts},
      is_seen(size) {
  site.facts.bounds = totals.bounds.moved_by(placement.shift);
}

// The survey is every 10 m patch that holds a point, so that lakes and a ragged outline do not dilute the density.
void SiteDraft::measure_coverage() {
  const int side = std::max(1, static_cast<int>(std::lround(10 / cell_m)));
  Grid<std::uint8_t> patches({size.cols / side + 1, size.rows / side + 1});
  for (int row = 0; row < size.rows; ++row) {
    for (int col = 0; col < size.cols; ++col) {
      const Cell patch{col / side, row / side};
      if (is_seen[{col, row}] == 0 || std::exchange(patches[patch], 1) != 0) continue;
      surveyed_cells += std::min(side, size.cols - patch.col * side) * std::min(side, size.rows - patch.row * side);
    }
  }
  seen_spacing_cells = spacing_of(static_cast<std::uint64_t>(std::ranges::count(is_seen.values(), 1)));
}

Job<Grid<Sample>> SiteDraft::estimate_ground(Grid<Sample> lowest) {
  site.facts.warnings.emplace_back(
      "No points are classed as ground, so the ground was estimated with a filter (SMRF). It can take a low rock for "
      "ground, or a sharp ridge for an object.");
  return filter_ground(std::move(lowest), cell_m, seen_spacing_cells);
}

Job<> SiteDraft::lay_ground(const Grid<Sample>& ground) {
  const std::uint64_t count = has_ground_class()
                                  ? totals.ground
                                  : static_cast<std::uint64_t>(std::ranges::count_if(ground.values(), &Sample::exists));
  if (count == 0) throw Error(ErrorCode::no_ground, "The points are too few or too scattered to show any ground.");
  const double spacing_m = cell_m * spacing_of(count);
  site.facts.points = {
      .total = totals.points, .ground = count, .dropped = totals.dropped, .ground_spacing_m = spacing_m};

  site.height_m = co_await interpolate(ground, ground_reach_cells(spacing_m, cell_m));
  if (has_ground_class() && site.known_share() < 0.2 * surveyed_cells / static_cast<double>(size.cell_count())) {
    site.facts.warnings.emplace_back(
        "The points classed as ground cover little of the survey. To have the ground estimated instead, ignore their "
        "classes (--ignore-classes 2,8,11,17,20).");
  }
}

Job<> SiteDraft::spread_cover() {
  const int reach = static_cast<int>(std::lround(seen_spacing_cells));
  return for_each_cell(stage, size, [this, reach](Cell cell) {
    if (is_seen[cell] == 0 || site.cover[cell] == Cover::open) return;
    size.for_each_near(cell, {reach, reach}, [&](Cell near) {
      if (is_seen[near] == 0 && norm(as_vector(near - cell)) <= reach) site.cover[near] = site.cover[cell];
    });
  });
}

}  // namespace cairn
