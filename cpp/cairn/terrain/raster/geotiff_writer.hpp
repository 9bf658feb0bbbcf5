#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/geo/frame.hpp"

namespace cairn {

template <class Sample>
struct BandOf {
  std::string name;
  /// On the frame's grid.
  const Grid<Sample>& values;
};

/// Deflated 32-bit floats, in the frame's own CRS. NaN is no data.
void write_geotiff(const Frame& frame, const std::vector<BandOf<float>>& bands, Sink& sink);

/// Plain bytes, which are small enough not to be worth the time of packing. 255 is no data.
void write_byte_geotiff(const Frame& frame, const std::vector<BandOf<std::uint8_t>>& bands, Sink& sink);

}  // namespace cairn
