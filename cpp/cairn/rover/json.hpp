#pragma once

#include <vector>

#include "cairn/base/json.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/rover/route.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/terrain/load_options.hpp"
#include "cairn/terrain/site.hpp"

// The JSON that `--json` prints and the JavaScript package returns; web/api/types.ts gives its types.
namespace cairn {

Json site_json(const Site& site);
Json rover_json(const Rover& rover);
Json route_json(const Route& route);
Json waypoints_json(const WaypointList& list);
Json crs_entries_json(const std::vector<CrsEntry>& entries);

// These throw `bad_usage` for JSON of the wrong shape.
Position position_from_json(const Json& json);
std::vector<Waypoint> waypoints_from_json(const Json& json);
LoadOptions load_options_from_json(const Json& json);
Route route_from_json(const Json& json);

}  // namespace cairn
