#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/geo/frame.hpp"
#include "cairn/terrain/points.hpp"
#include "cairn/terrain/site_source.hpp"

namespace cairn {

inline constexpr float unknown_height = std::numeric_limits<float>::quiet_NaN();

/// Cells wider than this cannot tell a ledge from a ramp, or a bush from a slope.
inline constexpr double widest_fine_cell_m = 2.05;

/// A structure is a building, or something solid that the survey left unclassed: a wall, a boulder, a ditch.
enum class Cover : std::uint8_t { open, water, structure };

/// Something that a survey saw a little above the ground: brush, a fence, a rock that was not classed as ground.
struct Clutter {
  static constexpr double highest_m = 2.5;

  std::uint32_t cell_index = 0;
  std::int16_t height_cm = 0;
  /// It is known only to be at least this high.
  bool or_higher = false;
  /// Leaves no byte undefined in a site file.
  std::uint8_t padding = 0;

  friend bool operator==(Clutter, Clutter) = default;
};

struct PointFacts {
  std::uint64_t total = 0;
  std::uint64_t ground = 0;
  /// Noise, withheld points and the classes that the user chose to ignore.
  std::uint64_t dropped = 0;
  double ground_spacing_m = 0;
  /// The standard deviation of returns about the ground, where enough of them lie together to tell.
  std::optional<double> noise_m;
  /// A lower step cannot be told from that noise.
  std::optional<double> smallest_step_m;
};

/// What users should know about where a site came from.
struct SiteFacts {
  std::string name;
  /// Around the data, in the CRS.
  Box bounds;
  Interval height_m;
  std::optional<PointFacts> points;
  /// Guesses that are nearly always right.
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
  /// East and north: the offset that would bring it to where GNSS finds its ground, if there is a warning about that.
  std::optional<Vec2> datum_offset_m;
  std::vector<SiteSource> sources;
};

/// How much dearer the ground is to cross than firm ground, by a user's own map.
struct Friction {
  static constexpr Interval range{1, 1000};

  std::string name;
  /// On the site's grid. It is 1 where the map has no value.
  Grid<float> factors;
  /// The share of the site's cells for which the map had a value.
  double covered_share = 0;
  std::vector<std::string> warnings;
};

/// Terrain, ready for any rover.
struct Site {
  Frame frame;
  /// At cell centres; NaN where the ground is unknown.
  Grid<float> height_m;
  /// The highest step inside each cell. Empty if the source shows nothing finer than the cells.
  Grid<float> roughness_m;
  /// Empty without a point cloud.
  Grid<Cover> cover;
  /// Entries of one cell are together.
  std::vector<Clutter> clutter;
  SiteFacts facts;
  /// A fair sample of a survey's points, to show.
  std::vector<CloudPoint> cloud;
  /// Only if they were asked for.
  std::optional<Nodes> nodes;
  /// The JSON of the mission that a site file held, if any.
  std::string saved_mission;
  /// Likewise, of a driven track.
  std::string saved_track;
  std::optional<Friction> friction;

  [[nodiscard]] GridSize size() const { return height_m.size(); }
  [[nodiscard]] bool is_known(Cell cell) const { return !std::isnan(height_m.value_or(cell, unknown_height)); }
  [[nodiscard]] double known_share() const {
    const auto known = std::ranges::count_if(height_m.values(), [](float height) { return !std::isnan(height); });
    return static_cast<double>(known) / static_cast<double>(size().cell_count());
  }
};

/// NaN where none of the four cells around `grid_point` is known.
inline double height_at(const Grid<float>& height_m, Vec2 grid_point) {
  return bilinear(grid_point, [&](Cell cell) { return height_m.value_or(cell, unknown_height); });
}

/// Metres of rise from one cell to the next along each axis, from whichever cells are known at `reach` on either side.
inline Vec2 rise_per_cell(const Grid<float>& height_m, Cell cell, Cell reach = {1, 1}) {
  if (height_m.contains(cell - reach) && height_m.contains(cell + reach)) {
    const auto across = [&](Cell step) { return double{height_m[cell + step]} - height_m[cell - step]; };
    const Vec2 rise = Vec2{across({reach.col, 0}), across({0, reach.row})} / as_vector(reach * 2);
    if (!std::isnan(rise.x + rise.y + height_m[cell])) return rise;
  }
  const auto rise = [&](Cell step) {
    const double here = height_m.value_or(cell, unknown_height);
    const double before = here - height_m.value_or(cell - step, unknown_height);
    const double after = height_m.value_or(cell + step, unknown_height) - here;
    if (std::isnan(before)) return std::isnan(after) ? 0 : after;
    return std::isnan(after) ? before : (before + after) / 2;
  };
  return {rise({reach.col, 0}) / reach.col, rise({0, reach.row}) / reach.row};
}

}  // namespace cairn
