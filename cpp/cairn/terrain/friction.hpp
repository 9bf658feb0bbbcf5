#pragma once

#include "cairn/base/io.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// Lays a GeoTIFF of cost factors, in any coordinate system, over a site. `files` holds it and any sidecars. A cell
/// that covers several pixels takes their mean.
Job<Friction> read_friction(const FileTree& files, const Site& site);

}  // namespace cairn
