#pragma once

#include "cairn/base/json.hpp"
#include "cairn/variation/campaign.hpp"

namespace cairn::variation {

/// `{name, parameters}`, and `path_length_m` and `path` (its corners, as `[x, y]`) if it has a route.
Json configuration_json(const Configuration& configuration);

/// What there is to draw of it, besides its map and path: `start`, `goals`, `obstacles` and `trigger`.
Json scene_json(const Configuration& configuration);

/// The versions and seeds that made a campaign.
Json manifest_json(const Campaign& campaign);

}  // namespace cairn::variation
