#pragma once

#include <string>
#include <vector>

#include "cairn/geo/frame.hpp"
#include "cairn/terrain/load_options.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// What a file's header says about where its data lies.
struct FileExtent {
  std::string name;
  DeclaredCrs crs;
  Box bounds;
  /// Its coordinates are so finely spaced that, if they are small enough too, they can only be degrees.
  bool could_be_degrees = false;
};

/// Where a set of files goes in the world, once their claims and the user's options are reconciled.
struct Placement {
  Georeference georeference;
  double metres_per_height_unit = 1;
  /// The user's crop, and the part of the files' bounds that it leaves. Both are in the CRS.
  Box crop;
  Box bounds;
  /// The user's offset, in the CRS.
  Vec2 shift;
  SiteFacts facts;

  [[nodiscard]] Vec2 metres_per_unit() const;
  /// The frame of a grid laid over the files, moved by the user's offset.
  [[nodiscard]] Frame frame(Lattice lattice, GridSize size) const;
};

Placement place(const std::vector<FileExtent>& files, const LoadOptions& options);

/// Such as "US survey feet".
std::string unit_name(double metres);

/// Adds a warning if the user's unit of heights is smaller than the terrain's own, which would hide hazards.
void warn_if_flattened(const std::string& z_unit, std::optional<double> own_unit_m, std::vector<std::string>& warnings);

/// A file can claim any unit, and one of zero would make every slope level. Throws `bad_crs` for such a one.
void check_unit(std::string_view of_what, double metres);

/// An offset on the ground as one in the CRS, in the middle of the bounds. Throws `bad_setting` if it is too large.
Vec2 shift_in_crs(Vec2 east_north_m, const Placement& placement);

/// What a unit of x and y counts as near a point: the CRS's own unit, unless the ground differs from that by 2%.
Vec2 map_metres_per_unit(const Georeference& georeference, Vec2 near);

/// A cell's sides in the CRS's units. They are round numbers, so that neighbouring files come to the same ones.
Vec2 cell_size_in_crs(double cell_m, const Georeference& georeference, Vec2 near);

/// Throws `too_large`, with a cell size that would fit, unless a grid of this many columns and rows is within limits.
void check_site_size(Vec2 cell_counts, Vec2 cell_m);

}  // namespace cairn
