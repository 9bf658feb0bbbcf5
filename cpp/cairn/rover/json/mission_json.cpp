// These keys are also those of a site file's mission section, so each must stay readable.
#include "cairn/files/json.hpp"
#include "cairn/rover/json/field_json.hpp"
#include "cairn/rover/json/json_parts.hpp"

namespace cairn {
namespace {

using namespace json_parts;

constexpr std::array<std::string_view, 2> order_names{"given", "best"};
constexpr std::array<std::string_view, 3> finish_names{"anywhere", "last", "start"};
constexpr std::array<std::string_view, 2> model_names{"surface", "points"};

Json waypoint_json(const Waypoint& waypoint) {
  Json json = joined(position_json(waypoint.position), {{"label", waypoint.label}});
  if (waypoint.arrival_radius_m) json["arrival_radius_m"] = *waypoint.arrival_radius_m;
  if (waypoint.is_skipped) json["skip"] = true;
  if (waypoint.must_stop) json["stop"] = true;
  if (waypoint.is_reversed) json["reverse"] = true;
  for (const auto& [key, number] : {std::pair{"speed_m_s", waypoint.speed_m_s},
                                    {"time_s", waypoint.time_s},
                                    {"search_radius_m", waypoint.search_radius_m},
                                    {"value", waypoint.value},
                                    {"wait_s", waypoint.wait_s}}) {
    if (number) json[key] = *number;
  }
  return json;
}

Json zone_json(const Zone& zone) {
  Json json{{"name", zone.name}};
  if (zone.is_keep_in) json["keep_in"] = true;
  if (zone.cost_factor) json["cost_factor"] = *zone.cost_factor;
  if (zone.speed_factor) json["speed_factor"] = *zone.speed_factor;
  if (zone.is_circle()) return joined(json, {{"center", position_json(zone.rings[0][0])}, {"radius_m", zone.radius_m}});
  json[zone.is_fence ? "fence" : "polygon"] = line_json(zone.rings[0]);
  if (zone.rings.size() > 1) json["holes"] = list_of(std::span(zone.rings).subspan(1), line_json);
  return json;
}

/// A waypoint may be a point or a stop of a route.
const Keys& waypoint_keys() {
  static const Keys keys{
      .owner = "a waypoint",
      .settings = {"lat", "lon", "x", "y", "label", "arrival_radius_m", "skip", "search_radius_m", "wait_s"},
      .others = {"stop", "reverse", "height_m", "distance_m", "turn_tilt_deg", "point", "snap_m", "acceptance_radius_m",
                 "arrival_s", "search", "value", "time_s"},
      .is_entry = true};
  return keys;
}

/// Only a route that is driven as it stands has a speed for each point.
const Keys& point_keys() {
  static const Keys keys = [] {
    Keys made = waypoint_keys();
    made.owner = "a point";
    made.others.emplace_back("speed_m_s");
    return made;
  }();
  return keys;
}

const Keys& zone_keys() {
  static const Keys keys{
      .owner = "a zone",
      .settings = {"name", "polygon", "holes", "center", "radius_m", "fence", "keep_in", "cost_factor", "speed_factor"},
      .is_entry = true};
  return keys;
}

/// A key of another kind of zone would be dropped.
void require_one_shape(const Json& json) {
  const auto has = [&](const char* key) { return json_parts::has(json, key); };
  const auto refuse = [](std::string_view first, std::string_view second) {
    throw Error(
        ErrorCode::bad_usage,
        "A zone cannot have both {} and {}. It is a polygon with any holes, a center with a radius_m, or a fence.",
        first, second);
  };
  for (const auto& [first, second] : {std::pair{"polygon", "center"}, {"polygon", "fence"}, {"fence", "center"}}) {
    if (has(first) && has(second)) refuse(first, second);
  }
  if (!has("center") && has("radius_m") && json["radius_m"] != 0)
    refuse(has("fence") ? "fence" : "polygon", "radius_m");
  if (!has("polygon") && has("holes") && !json["holes"].empty()) refuse(has("fence") ? "fence" : "center", "holes");
  if (has("fence") && has("keep_in") && json["keep_in"] == true) refuse("fence", "keep_in");
}

Zone zone_from_json(const Json& json) {
  require_one_shape(json);
  Zone zone{.name = optional_at<std::string>(json, "name").value_or(""),
            .is_keep_in = optional_at<bool>(json, "keep_in").value_or(false),
            .cost_factor = optional_at<double>(json, "cost_factor"),
            .speed_factor = optional_at<double>(json, "speed_factor")};
  if (json.contains("center")) {
    zone.rings = {{position_from_json(json["center"])}};
    zone.radius_m = json.at("radius_m");
    return zone;
  }
  zone.is_fence = json.contains("fence");
  zone.rings = each_of(json.value("holes", Json::array()), line_from_json);
  zone.rings.insert(zone.rings.begin(), line_from_json(json.at(zone.is_fence ? "fence" : "polygon")));
  return zone;
}

void check_each(const Json& list, const Keys& of_entry, KeyCheck& keys) {
  if (!list.is_array()) return;
  for (const Json& entry : list) keys.check(entry, of_entry);
}

std::vector<Zone> checked_zones(const Json& list, KeyCheck& keys) {
  check_each(list, zone_keys(), keys);
  return reading("The list of zones", [&] { return each_of(list, zone_from_json); });
}

/// The rover, the zones, the radio and the heading.
Mission limits_from_json(const Json& json, KeyCheck& keys) {
  Mission mission;
  if (json.contains("rover")) mission.rover = read_rover(to_text(json["rover"]));
  mission.options.zones = checked_zones(json.value("zones", Json::array()), keys);
  if (has(json, "soft_zones")) mission.options.soft_zones = checked_zones(json["soft_zones"], keys);
  if (has(json, "radio")) mission.options.radio = radio_from_json(json["radio"], keys);
  mission.options.heading_deg = optional_at<double>(json, "heading_deg");
  return mission;
}

}  // namespace

Json position_json(const Position& position) {
  if (const auto* place = std::get_if<LatLon>(&position)) return {{"lat", place->lat_deg}, {"lon", place->lon_deg}};
  return {{"x", std::get<Vec2>(position).x}, {"y", std::get<Vec2>(position).y}};
}

Json rover_json(const Rover& rover) {
  Json json;
  for (const RoverSetting& setting : rover_settings) json[setting.key] = rover.*setting.value;
  json["max_turn_tilt_deg"] = rover.max_turn_tilt_deg;
  json["allow_reverse"] = rover.allow_reverse;
  return json;
}

Json waypoints_json(const WaypointList& list) {
  return {{"waypoints", list_of(list.waypoints, waypoint_json)}, {"warnings", list.warnings}};
}

Json zones_json(const std::vector<Zone>& zones) { return list_of(zones, zone_json); }

Json mission_json(const Mission& mission) {
  const PlanOptions& options = mission.options;
  Json json{{"waypoints", list_of(mission.waypoints, waypoint_json)},
            {"zones", zones_json(options.zones)},
            {"rover", rover_json(mission.rover)},
            {"order", order_names.at(static_cast<std::size_t>(options.order))},
            {"finish", finish_names.at(static_cast<std::size_t>(options.finish))}};
  if (options.model) json["model"] = model_names.at(static_cast<std::size_t>(*options.model));
  if (options.from) json["from"] = position_json(*options.from);
  if (options.heading_deg) json["heading_deg"] = *options.heading_deg;
  if (!options.soft_zones.empty()) json["soft_zones"] = zones_json(options.soft_zones);
  if (options.radio) json["radio"] = radio_json(*options.radio);
  if (options.time_budget_s) json["time_budget_s"] = *options.time_budget_s;
  if (options.time_used_s != 0) json["time_used_s"] = options.time_used_s;
  if (mission.reach) json["reach"] = reach_options_json(*mission.reach);
  return json;
}

Position position_from_json(const Json& json) {
  return reading("A position", [&]() -> Position {
    if (json.contains("x") && !json.contains("lat")) {
      return Vec2{json.at("x").get<double>(), json.at("y").get<double>()};
    }
    return LatLon{json.at("lat").get<double>(), json.at("lon").get<double>()};
  });
}

std::vector<Waypoint> waypoints_from_json(const Json& json) {
  return reading("The list of waypoints", [&] {
    return each_of(json, [](const Json& entry) {
      // A program's waypoints may have keys of its own by these names, with other kinds of value.
      const auto number = [&](const char* key) {
        return entry.contains(key) && entry[key].is_number() ? std::optional(entry[key].get<double>()) : std::nullopt;
      };
      return Waypoint{.position = position_from_json(entry),
                      .label = entry.value("label", ""),
                      .arrival_radius_m = optional_at<double>(entry, "arrival_radius_m"),
                      .is_skipped = optional_at<bool>(entry, "skip").value_or(false),
                      .must_stop = entry.value("stop", Json()) == true,
                      .is_reversed = entry.value("reverse", Json()) == true,
                      .speed_m_s = number("speed_m_s"),
                      .time_s = number("time_s"),
                      .search_radius_m = optional_at<double>(entry, "search_radius_m"),
                      .value = number("value"),
                      .wait_s = optional_at<double>(entry, "wait_s")};
    });
  });
}

std::vector<Zone> zones_from_json(const Json& json) {
  KeyCheck keys;
  return checked_zones(json, keys);
}

Mission mission_from_json(const Json& json, KeyCheck& keys) {
  return reading("The mission", [&] {
    keys.check(json, mission_keys());
    const Json waypoints = json.value("waypoints", Json());
    check_each(waypoints, waypoint_keys(), keys);
    Mission mission = limits_from_json(json, keys);
    mission.waypoints = waypoints_from_json(waypoints);
    PlanOptions& options = mission.options;
    options.order = named<Order>("order", json.value("order", "given"), order_names);
    options.finish = named<Finish>("finish", json.value("finish", "anywhere"), finish_names);
    if (json.contains("model")) options.model = named<Model>("model", json["model"], model_names);
    if (json.contains("from")) options.from = position_from_json(json["from"]);
    options.time_budget_s = optional_at<double>(json, "time_budget_s");
    options.time_used_s = optional_at<double>(json, "time_used_s").value_or(0);
    if (has(json, "reach")) mission.reach = reach_options_from_json(json["reach"], keys);
    return mission;
  });
}

Mission mission_from_json(const Json& json) {
  KeyCheck keys;
  return mission_from_json(json, keys);
}

Mission drive_from_json(const Json& points, const Json& limits, KeyCheck& keys) {
  // A route's own measures have the names of rover settings.
  const bool is_route = limits.contains("legs") && limits.contains("points");
  if (!is_route)
    keys.check(limits,
               {"the limits", {"rover", "zones", "heading_deg", "soft_zones", "radio"}, mission_keys().settings});
  check_each(points, point_keys(), keys);
  Mission mission = reading("The object of limits", [&] { return limits_from_json(limits, keys); });
  mission.waypoints = waypoints_from_json(points);
  return mission;
}

Mission saved_mission(const Site& site, KeyCheck& keys) {
  if (site.saved_mission.empty()) return {};
  try {
    return mission_from_json(read_stored_json(site.saved_mission), keys);
  } catch (const Error& error) {
    throw Error(ErrorCode::corrupt_file, "The mission in this site file is damaged. {}", error.what());
  }
}

Mission saved_mission(const Site& site) {
  KeyCheck keys;
  return saved_mission(site, keys);
}

}  // namespace cairn
