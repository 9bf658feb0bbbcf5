#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cairn/terrain/points.hpp"
#include "cairn/terrain/site_source.hpp"

namespace cairn {

inline constexpr double max_site_cells = 25e6;
inline constexpr double max_site_extent_m = 250e3;
inline constexpr double max_survey_points = 2e9;

/// An empty or missing option leaves the matter to the file.
struct LoadOptions {
  /// Anything that `parse_crs` reads, or "local" for a frame with no place on Earth.
  std::string crs;
  /// The unit of heights: "m", "ft" or "us-ft".
  std::string z_unit;
  /// Of terrain tiles: "terrarium" or "terrain-rgb".
  std::string encoding;
  /// Of terrain tiles; otherwise the highest that there is.
  std::optional<int> zoom;
  /// Points are gridded at this size, or else at one that suits their density. A raster's cells are joined in whole
  /// groups that come near it.
  std::optional<double> cell_m;
  /// Two opposite corners to crop to: lat, lon, lat, lon, or x, y, x, y in the terrain's own coordinates.
  std::optional<std::array<double, 4>> bounds;
  /// Moves the terrain east and north, to correct a known difference from GNSS.
  std::optional<std::array<double, 2>> offset_m;
  /// LAS classes to drop, besides noise.
  std::vector<int> ignore_classes;
  /// Also thins the points to nodes, for the `points` model.
  std::optional<Thinning> nodes;
  /// Kept in the site's facts. A site file keeps its own.
  std::vector<SiteSource> sources;
};

}  // namespace cairn
