#pragma once

#include "cairn/terrain/catalogue/listing.hpp"

namespace cairn {

/// Reads USGS's index of its point clouds, or a host's own in the same shape, holding one feature at a time.
CataloguePage read_geojson_index(std::string_view text, std::string_view address, const Box& box_deg);

}  // namespace cairn
