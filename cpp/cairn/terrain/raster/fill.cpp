#include "cairn/terrain/raster/fill.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "cairn/base/text.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {
namespace {

/// The cells of exactly one height, and how the other known cells meet them.
struct Level {
  double cells = 0;
  /// Cell sides that it shares with ground of another height, and those of them at a ledge and at a cliff.
  double edges = 0;
  double ledges = 0;
  double cliffs = 0;
  Interval beside_m;

  /// Surveyed ground is never as even as a fill. Two even levels that meet are a drawing, such as a test course.
  [[nodiscard]] bool is_cut_off_by(double drops) const {
    return cells >= 4 && beside_m.size() > 0 && drops >= 0.9 * edges;
  }
};

Job<Level> measure_level(const Grid<float>& height_m, float level_m, double cell_m) {
  const double ledge_m = std::max(2.0, cell_m / 2);
  const double cliff_m = std::max(30.0, 2 * cell_m);
  Level level;
  co_await for_each_cell("Looking for fill", height_m.size(), [&](Cell cell) {
    if (height_m[cell] != level_m) return;
    ++level.cells;
    for (const Cell step : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
      const float beside_m = height_m.value_or(cell + step, unknown_height);
      const double drop_m = std::abs(beside_m - level_m);
      if (!(drop_m > 0)) continue;
      level.beside_m.include(beside_m);
      ++level.edges;
      if (drop_m > ledge_m) ++level.ledges;
      if (drop_m > cliff_m) ++level.cliffs;
    }
  });
  co_return level;
}

/// A fill is 0, or else a marker beyond all the real heights.
std::set<float> possible_fills(const Grid<float>& height_m) {
  Interval range_m;
  for (const float height : height_m.values()) {
    if (!std::isnan(height)) range_m.include(height);
  }
  if (range_m.size() == 0) return {};
  std::set<float> fills{static_cast<float>(range_m.low), static_cast<float>(range_m.high)};
  if (range_m.contains(0)) fills.insert(0);
  return fills;
}

}  // namespace

Job<> remove_fill(Grid<float>& height_m, double cell_m, std::vector<std::string>& warnings) {
  for (const float fill_m : possible_fills(height_m)) {
    const Level level = co_await measure_level(height_m, fill_m, cell_m);
    if (level.is_cut_off_by(level.cliffs)) {
      std::ranges::replace(height_m.values(), fill_m, unknown_height);
      warnings.push_back(
          fmt::format("{} cells are at exactly {:g} m, and the ground beside them at {:.0f} to {:.0f} m. They were "
                      "taken for a fill "
                      "that the file does not declare as no-data, and are unknown ground.",
                      with_thousands(level.cells), fill_m, level.beside_m.low, level.beside_m.high));
    } else if (fill_m == 0 && level.is_cut_off_by(level.ledges)) {
      warnings.push_back(
          fmt::format("{} cells are at exactly 0 m, with a ledge all round. If they are a fill or the sea, a route may "
                      "cross ground "
                      "that is not there. To make them unknown: gdal_translate -a_nodata 0 IN.tif OUT.tif",
                      with_thousands(level.cells)));
    }
  }
}

}  // namespace cairn
