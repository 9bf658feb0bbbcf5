#pragma once

#include "cairn/rover/compare.hpp"
#include "cairn/rover/follow.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/rover/reach.hpp"

// The JSON of a field run; web/api/field-types.ts gives its types.
namespace cairn {

Json radio_json(const Radio& radio);
Json relay_json(const RelaySpot& relay);
Json sight_json(const RadioCoverage& coverage);
Json reach_options_json(const ReachOptions& options);
Json reach_json(const Reach& reach);
Json nmea_json(const NmeaReader& reader);
Json headway_json(const Headway& headway);
Json drive_log_json(const DriveLog& log);
Json comparison_json(const Comparison& comparison);

// These throw `bad_usage` for JSON of the wrong shape.
Radio radio_from_json(const Json& json, KeyCheck& keys);
/// Keys that are missing stay as in `base`.
ReachOptions reach_options_from_json(const Json& json, KeyCheck& keys, ReachOptions base = {});
Fix fix_from_json(const Json& json);
DriveLog drive_log_from_json(const Json& json);

/// The one that came with a site file.
std::optional<DriveLog> saved_track(const Site& site);

}  // namespace cairn
