#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cairn/geo/frame.hpp"

namespace cairn {

/// The metres in a unit that is given by its name or symbol, in lower case.
std::optional<double> unit_named(std::string_view name);

/// What GDAL records about a raster beyond the format's own fields: in two TIFF tags, or in an .aux.xml file.
struct BandMetadata {
  double no_data = NAN;
  /// A height is the stored value times `scale`, plus `offset`.
  std::optional<double> scale;
  std::optional<double> offset;
  /// How far lossy compression may have moved a stored value.
  double max_error = 0;
  std::optional<double> metres_per_height_unit;
  std::optional<Lattice> lattice;

  void read_tags(std::string_view no_data_tag, const std::string& metadata_tag);
  /// As in GDAL, what this file says overrides the tags.
  void read_aux_xml(const std::string& xml);
};

}  // namespace cairn
