#include "cairn/rover/json/field_json.hpp"

#include "cairn/files/json.hpp"
#include "cairn/rover/json/json_parts.hpp"

namespace cairn {
namespace {

using namespace json_parts;

constexpr std::array<std::string_view, 2> contour_names{"time", "cost"};
constexpr std::array<std::string_view, 3> standing_names{"inside", "doubtful", "outside"};

Json station_json(const Station& station) {
  return joined(position_json(station.position), {{"mast_m", station.mast_m}});
}

Station station_from_json(const Json& json, KeyCheck& keys) {
  keys.check(json, {.owner = "a station",
                    .settings = {"lat", "lon", "x", "y", "mast_m"},
                    .others = {"label", "covered_m"},
                    .is_entry = true});
  return {position_from_json(json), optional_at<double>(json, "mast_m").value_or(Station().mast_m)};
}

}  // namespace

Json radio_json(const Radio& radio) {
  return {{"base", station_json(radio.base)}, {"relays", list_of(radio.relays, station_json)},
          {"antenna_m", radio.antenna_m},     {"frequency_mhz", radio.frequency_mhz},
          {"max_loss_db", radio.max_loss_db}, {"cost_factor", radio.cost_factor}};
}

Radio radio_from_json(const Json& json, KeyCheck& keys) {
  return reading("The radio", [&] {
    if (json.contains("mast_m")) {
      throw Error(ErrorCode::bad_usage, R"("mast_m" is not a key of the radio. Give it to the base, or to a relay.)");
    }
    keys.check(json, {"the radio", {"base", "relays", "antenna_m", "frequency_mhz", "max_loss_db", "cost_factor"}});
    Radio radio{station_from_json(json.at("base"), keys)};
    if (has(json, "relays"))
      radio.relays = each_of(json["relays"], [&](const Json& relay) { return station_from_json(relay, keys); });
    for (const auto& [key, setting] : {std::pair{"antenna_m", &Radio::antenna_m},
                                       {"frequency_mhz", &Radio::frequency_mhz},
                                       {"max_loss_db", &Radio::max_loss_db},
                                       {"cost_factor", &Radio::cost_factor}}) {
      radio.*setting = optional_at<double>(json, key).value_or(radio.*setting);
    }
    return radio;
  });
}

Json relay_json(const RelaySpot& relay) {
  return joined(station_json(relay.station), {{"covered_m", relay.covered_m}});
}

Json sight_json(const RadioCoverage& coverage) {
  const auto [in_sight_share, contact_share] = coverage.shares();
  return {{"in_sight_share", in_sight_share},
          {"contact_share", contact_share},
          {"note", radio_model_note},
          {"warnings", coverage.warnings()}};
}

Json reach_options_json(const ReachOptions& options) {
  Json json{{"by", contour_names.at(static_cast<std::size_t>(options.by))}};
  if (options.from) json["from"] = position_json(*options.from);
  if (options.step) json["step"] = *options.step;
  return json;
}

ReachOptions reach_options_from_json(const Json& json, KeyCheck& keys, ReachOptions base) {
  return reading("The reach map", [&] {
    keys.check(json, {"a reach map", {"from", "by", "step"}, {"geotiff", "geojson"}});
    if (has(json, "from")) base.from = position_from_json(json["from"]);
    if (has(json, "by")) base.by = named<ReachOptions::By>("by", json["by"], contour_names);
    if (has(json, "step")) base.step = json["step"].get<double>();
    return base;
  });
}

Json reach_json(const Reach& reach) {
  const auto arrival_json = [](const std::optional<Reach::Arrival>& arrival) {
    return arrival ? Json{{"cost", arrival->cost}, {"time_s", arrival->time_s}} : Json();
  };
  const auto contour_json = [](const Reach::Contour& contour) {
    return Json{{"level", contour.level}, {"lines", list_of(contour.lines, line_json)}};
  };
  return {{"from", position_json(reach.from)},
          {"by", contour_names.at(static_cast<std::size_t>(reach.by))},
          {"reachable_m2", reach.reachable_m2},
          {"max_cost", reach.max_cost},
          {"max_time_s", reach.max_time_s},
          {"waypoints", list_of(reach.waypoints, arrival_json)},
          {"contours", list_of(reach.contours, contour_json)},
          {"warnings", reach.warnings}};
}

Json nmea_json(const NmeaReader& reader) {
  const auto fix_json = [](const Fix& fix) {
    return joined(position_json(fix.position), {{"time_s", fix.time_s}, {"accuracy_m", fix.accuracy_m}});
  };
  return {{"fixes", list_of(reader.fixes(), fix_json)}, {"has_lost_fix", reader.has_lost_fix()}};
}

Fix fix_from_json(const Json& json) {
  if (!json.is_object()) throw Error(ErrorCode::bad_usage, "A fix must be an object, with lat, lon and time_s.");
  return reading("A fix", [&] {
    const std::optional<double> accuracy_m = optional_at<double>(json, "accuracy_m");
    // Phones give a negative accuracy for one that they do not know.
    return Fix{position_from_json(json), json.at("time_s"), accuracy_m >= 0 ? accuracy_m : std::nullopt};
  });
}

Json headway_json(const Headway& headway) {
  const auto& narrow = headway.narrow;
  return {{"distance_m", headway.distance_m},
          {"cross_track_m", headway.cross_track_m},
          {"margin_m", headway.margin_m},
          {"standing", standing_names.at(static_cast<std::size_t>(headway.standing))},
          {"narrow",
           narrow ? Json{{"ahead_m", narrow->ahead_m}, {"length_m", narrow->length_m}, {"margin_m", narrow->margin_m}}
                  : Json()},
          {"length_left_m", headway.length_left_m},
          {"time_left_s", headway.time_left_s},
          {"elapsed_s", headway.elapsed_s},
          {"reached", headway.reached},
          {"next", headway.next}};
}

Json drive_log_json(const DriveLog& log) {
  const auto point_json = [](const Waypoint& point) {
    Json json = position_json(point.position);
    if (point.time_s) json["time_s"] = *point.time_s;
    return json;
  };
  Json json{{"name", log.name}, {"points", list_of(log.points, point_json)}};
  if (log.mission) json["mission"] = mission_json(*log.mission);
  return json;
}

DriveLog drive_log_from_json(const Json& json) {
  return reading("The track", [&] {
    DriveLog log{optional_at<std::string>(json, "name").value_or(""), waypoints_from_json(json.at("points"))};
    if (log.points.size() > max_route_points) {
      throw Error(ErrorCode::too_large, "The track has more than {} points.", with_thousands(max_route_points));
    }
    if (has(json, "mission")) log.mission = mission_from_json(json["mission"]);
    return log;
  });
}

std::optional<DriveLog> saved_track(const Site& site) {
  if (site.saved_track.empty()) return std::nullopt;
  try {
    return drive_log_from_json(read_stored_json(site.saved_track));
  } catch (const Error& error) {
    throw Error(ErrorCode::corrupt_file, "The track in this site file is damaged. {}", error.what());
  }
}

Json comparison_json(const Comparison& comparison) {
  const auto arrival_json = [](const Comparison::Arrival& arrival) {
    return Json{{"waypoint", arrival.waypoint},   {"label", arrival.label},         {"reached", arrival.is_reached},
                {"nearest_m", arrival.nearest_m}, {"planned_s", arrival.planned_s}, {"time_s", arrival.time_s}};
  };
  return {{"name", comparison.name},
          {"length_m", comparison.length_m},
          {"time_s", comparison.time_s},
          {"planned_time_s", comparison.planned_time_s},
          {"set_off_s", comparison.set_off_s},
          {"mean_cross_track_m", comparison.mean_cross_track_m},
          {"p95_cross_track_m", comparison.p95_cross_track_m},
          {"max_cross_track_m", comparison.max_cross_track_m},
          {"furthest", position_json(comparison.furthest)},
          {"outside_margin_m", comparison.outside_margin_m},
          {"detour_m", comparison.detour_m},
          {"arrivals", list_of(comparison.arrivals, arrival_json)},
          {"worst", list_of(comparison.worst, spot_json)},
          {"violations", list_of(comparison.violations, violation_json)},
          {"suggested", {{"position_error_m", comparison.position_error_m}, {"speed_m_s", comparison.speed_m_s}}},
          {"points", line_json(comparison.points)},
          {"warnings", comparison.warnings}};
}

}  // namespace cairn
