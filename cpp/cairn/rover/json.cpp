#include "cairn/rover/json.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"

namespace cairn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measures, length_m, cost, time_s, climb_m, descent_m, max_climb_deg, max_descent_deg,
                                   max_side_tilt_deg, max_turn_tilt_deg)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stop, label, point, snap_m)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, distance_m, height_m, pitch_deg, side_tilt_deg)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(PointFacts, total, ground, dropped, ground_spacing_m)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(CrsEntry, code, name, area)

namespace {

Json position_json(const Position& position) {
  if (const auto* place = std::get_if<LatLon>(&position)) return {{"lat", place->lat_deg}, {"lon", place->lon_deg}};
  return {{"x", std::get<Vec2>(position).x}, {"y", std::get<Vec2>(position).y}};
}

Json joined(Json first, const Json& second) {
  first.update(second);
  return first;
}

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

template <class Read>
auto reading(std::string_view what, Read read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(ErrorCode::bad_usage, "{} has the wrong shape: {}.", what, message.substr(message.find(' ') + 1));
  }
}

}  // namespace

Json site_json(const Site& site) {
  const SiteFacts& facts = site.facts;
  const Georeference& georeference = site.frame.georeference();
  const std::optional<Crs>& crs = georeference.crs();
  const Box& box = facts.bounds;
  const Vec2 size_m =
      box.size() * Vec2{georeference.length_m(box.centre(), {1, 0}), georeference.length_m(box.centre(), {0, 1})};
  const GridSize size = site.size();
  const std::array corners{Cell{0, 0}, Cell{size.cols, 0}, Cell{size.cols, size.rows}, Cell{0, size.rows}};
  const DatumShift& shift = georeference.datum_shift();
  return {
      {"name", facts.name},
      {"center", crs ? position_json(georeference.position_of(box.centre())) : Json()},
      {"size_m", {size_m.x, size_m.y}},
      {"height_m", {facts.height_m.low, facts.height_m.high}},
      {"crs", crs ? Json(crs->code_or_name()) : Json()},
      {"crs_name", crs ? Json(crs->name()) : Json()},
      {"datum", crs ? Json{{"operation", shift.operation}, {"accuracy_m", shift.accuracy_m}} : Json()},
      {"outline",
       list_of(corners, [&](Cell corner) { return position_json(site.frame.position_of(as_vector(corner))); })},
      {"cells", {size.cols, size.rows}},
      {"cell_m", {site.frame.cell_m().x, site.frame.cell_m().y}},
      {"known_share", site.known_share()},
      {"points", facts.points},
      {"assumptions", facts.assumptions},
      {"warnings", facts.warnings},
  };
}

Json rover_json(const Rover& rover) {
  Json json;
  for (const RoverSetting& setting : rover_settings) json[setting.key] = rover.*setting.value;
  return json;
}

Json route_json(const Route& route) {
  const auto leg_json = [](const Leg& leg) { return joined({{"from", leg.from}, {"to", leg.to}}, leg.measures); };
  const auto point_json = [](const RoutePoint& point) {
    return joined(
        position_json(point.position),
        {{"height_m", point.height_m}, {"distance_m", point.distance_m}, {"turn_tilt_deg", point.turn_tilt_deg}});
  };
  return joined(route.measures, {{"order", route.order},
                                 {"legs", list_of(route.legs, leg_json)},
                                 {"stops", route.stops},
                                 {"points", list_of(route.points, point_json)},
                                 {"profile", route.profile},
                                 {"warnings", route.warnings}});
}

Json waypoints_json(const WaypointList& list) {
  const auto waypoint_json = [](const Waypoint& waypoint) {
    return joined(position_json(waypoint.position), {{"label", waypoint.label}});
  };
  return {{"waypoints", list_of(list.waypoints, waypoint_json)}, {"warnings", list.warnings}};
}

Json crs_entries_json(const std::vector<CrsEntry>& entries) { return entries; }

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
    std::vector<Waypoint> waypoints;
    for (const Json& entry : json.get_ref<const Json::array_t&>()) {
      waypoints.push_back({position_from_json(entry), entry.value("label", "")});
    }
    return waypoints;
  });
}

LoadOptions load_options_from_json(const Json& json) {
  LoadOptions options;
  for (const auto& [key, value] : json.items()) {
    const auto take = [&, &key = key, &value = value]<class T>(std::string_view name, T& option) {
      if (key != name) return false;
      reading(name, [&] {
        if constexpr (requires { option.has_value(); }) {
          option = value.template get<typename T::value_type>();
        } else {
          value.get_to(option);
        }
      });
      return true;
    };
    if (!take("crs", options.crs) && !take("z_unit", options.z_unit) && !take("encoding", options.encoding) &&
        !take("zoom", options.zoom) && !take("cell_m", options.cell_m) && !take("bounds", options.bounds) &&
        !take("offset_m", options.offset_m) && !take("ignore_classes", options.ignore_classes)) {
      throw Error(ErrorCode::bad_usage, "{} is not an option for loading terrain.", excerpt(key));
    }
  }
  return options;
}

Route route_from_json(const Json& json) {
  return reading("The route", [&] {
    Route route{.measures = json.get<Measures>()};
    json.at("order").get_to(route.order);
    json.at("stops").get_to(route.stops);
    for (const Json& leg : json.at("legs")) route.legs.push_back({leg.at("from"), leg.at("to"), leg.get<Measures>()});
    for (const Json& point : json.at("points")) {
      route.points.push_back(
          {position_from_json(point), point.at("height_m"), point.at("distance_m"), point.at("turn_tilt_deg")});
    }
    route.profile = json.value("profile", Profile{});
    json.at("warnings").get_to(route.warnings);
    return route;
  });
}

}  // namespace cairn
