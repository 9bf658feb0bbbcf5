#pragma once

#include <vector>

#include "cairn/geo/internal/coordinates.hpp"
#include "cairn/geo/waypoints/read.hpp"

namespace cairn::waypoint_formats {

/// Rows of a surveyor's file with no header: the point's number, two coordinates, its height and its description.
/// Instruments write the northing first (PNEZD) or the easting (PENZD), and nothing in the file says which.
class SurveyRows {
 public:
  /// If `found` is such a row, notes that it is to be waypoint `index`, and takes the height out of its text.
  void note(FoundPosition& found, std::size_t index);

  /// Turns the rows, which were read with the easting first, the way that puts them on the terrain.
  void settle_order(WaypointList& list, const Box& terrain_bounds) const;

 private:
  std::vector<std::size_t> indices_;
};

}  // namespace cairn::waypoint_formats
