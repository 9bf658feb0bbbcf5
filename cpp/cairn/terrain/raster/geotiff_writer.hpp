#pragma once

#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/geo/frame.hpp"

namespace cairn {

struct Band {
  std::string name;
  /// On the frame's grid. NaN is no data.
  Grid<float> values;
};

/// Deflated 32-bit floats, in the frame's own CRS.
void write_geotiff(const Frame& frame, const std::vector<Band>& bands, Sink& sink);

}  // namespace cairn
