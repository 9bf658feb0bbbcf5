#pragma once

#include <vector>

#include "cairn/base/json.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/rover/json/key_check.hpp"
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
Json spot_json(const Spot& spot);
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

// The same, for a caller that passes on the warnings about unknown keys. All refuse a near miss.
Mission mission_from_json(const Json& json, KeyCheck& keys);
Mission saved_mission(const Site& site, KeyCheck& keys);
/// A route to check or rehearse, as a mission whose waypoints are its points. `limits` has the rover, the zones, the
/// radio and the heading, and may be a whole mission or route.
Mission drive_from_json(const Json& points, const Json& limits, KeyCheck& keys);

}  // namespace cairn
