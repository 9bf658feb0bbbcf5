#pragma once

#include "cairn/base/json.hpp"
#include "cairn/variation/campaign.hpp"

namespace cairn::variation {

/// `{name, parameters}`. If a search drew it, also `search_values` and any `obstacles_left_out`. If it has a route,
/// also `path_length_m` and `path` (its corners, as `[x, y]`).
Json configuration_json(const Configuration& configuration);

/// What there is to draw of it, besides its map and path: `start`, `goals`, `obstacles` and `trigger`.
Json scene_json(const Configuration& configuration);

/// `{path, configurations}` for each file that configurations need and that is not there.
Json missing_files_json(const Campaign& campaign);

/// The versions and seeds that made a campaign, and any files that it lacks.
Json manifest_json(const Campaign& campaign);

}  // namespace cairn::variation
