#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/terrain/raster/raster.hpp"

namespace cairn {

/// In the XYZ scheme, where y counts from the north.
struct TileId {
  int zoom = 0;
  int x = 0;
  int y = 0;

  friend bool operator==(TileId, TileId) = default;
};

/// From a path that ends in z/x/y.png or z/x/y.webp.
std::optional<TileId> tile_id_of(std::string_view path);

/// The tiles that cover the box between two opposite corners. Throws `too_large` past 600 of them.
std::vector<TileId> tiles_covering(LatLon corner, LatLon opposite, int zoom);

/// Opens the tiles of one zoom. One that cannot be decoded is unknown ground, with a warning.
Rasters open_tiles(const FileTree& files, const std::vector<std::string>& paths, const LoadOptions& options);

}  // namespace cairn
