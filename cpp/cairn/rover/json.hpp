#pragma once

#include <vector>

#include "cairn/base/json.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/blockage.hpp"
#include "cairn/rover/route.hpp"
#include "cairn/terrain/load_options.hpp"
#include "cairn/terrain/site.hpp"

// The JSON that `--json` prints and the JavaScript package returns; web/api/types.ts gives its types.
namespace cairn {

Json site_json(const Site& site);
Json position_json(const Position& position);
Json zones_json(const std::vector<Zone>& zones);
Json mission_json(const Mission& mission);
Json blockage_json(const Blockage& blockage, const Frame& frame);
Json rover_json(const Rover& rover);
Json violation_json(const Violation& violation);
Json route_json(const Route& route);
Json waypoints_json(const WaypointList& list);
Json crs_entries_json(const std::vector<CrsEntry>& entries);

// These throw `bad_usage` for JSON of the wrong shape.
Position position_from_json(const Json& json);
std::vector<Waypoint> waypoints_from_json(const Json& json);
LoadOptions load_options_from_json(const Json& json);
Route route_from_json(const Json& json);
std::vector<Zone> zones_from_json(const Json& json);
Mission mission_from_json(const Json& json);

/// The one that came with a site file, or else an empty one.
Mission saved_mission(const Site& site);

}  // namespace cairn
