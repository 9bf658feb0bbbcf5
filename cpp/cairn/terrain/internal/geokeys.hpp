#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cairn/geo/crs.hpp"

namespace cairn {

/// The three GeoTIFF tags that describe a CRS. LAS files carry the same three as records.
struct GeoKeys {
  static constexpr std::uint16_t directory_tag = 34735;
  static constexpr std::uint16_t doubles_tag = 34736;
  static constexpr std::uint16_t ascii_tag = 34737;

  std::vector<std::uint16_t> directory;
  std::vector<double> doubles;
  std::string ascii;

  [[nodiscard]] DeclaredCrs crs() const;
  /// Whether the keys cite a catalogued system. Spelled out key by key, one often lacks its datum.
  [[nodiscard]] bool has_epsg_code() const;
  /// Whether the keys say what heights are measured from, or in.
  [[nodiscard]] bool has_vertical_crs() const;
  /// Whether the raster's tie point is the centre of its cell, not the corner.
  [[nodiscard]] bool pixel_is_point() const;
};

}  // namespace cairn
