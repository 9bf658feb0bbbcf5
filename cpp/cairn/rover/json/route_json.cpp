#include "cairn/rover/json/json_parts.hpp"
#include "cairn/rover/json/route_extras.hpp"

namespace cairn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measures, length_m, cost, time_s, climb_m, descent_m, max_climb_deg, max_descent_deg,
                                   max_side_tilt_deg, max_turn_tilt_deg)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Profile, distance_m, height_m, pitch_deg, side_tilt_deg, margin_m,
                                                time_s, loss_db)

namespace {

using namespace json_parts;

constexpr std::array<std::string_view, 3> order_method_names{"given", "exact", "heuristic"};

/// More than a map can tell apart.
constexpr std::size_t most_edge_points = 3000;

// Routes that programs have kept may lack the keys about margins, stops and the rover.
Json measures_json(const Measures& measures) {
  return joined(measures, {{"margin_m", measures.margin_m}, {"soft_m", measures.soft_m}});
}
Measures measures_from_json(const Json& json) {
  auto measures = json.get<Measures>();
  measures.margin_m = json.value("margin_m", 0.0);
  measures.soft_m = json.value("soft_m", 0.0);
  return measures;
}

Json leg_json(const Leg& leg) { return joined({{"from", leg.from}, {"to", leg.to}}, measures_json(leg.measures)); }
Leg leg_from_json(const Json& json) { return {json.at("from"), json.at("to"), measures_from_json(json)}; }

Json stop_json(const Stop& stop) {
  Json json{{"label", stop.label},         {"point", stop.point},
            {"snap_m", stop.snap_m},       {"acceptance_radius_m", stop.acceptance_radius_m},
            {"arrival_s", stop.arrival_s}, {"wait_s", stop.wait_s}};
  if (stop.search) json["search"] = search_json(*stop.search);
  if (stop.arrival_radius_m) json["arrival_radius_m"] = *stop.arrival_radius_m;
  return json;
}
Stop stop_from_json(const Json& json) {
  return {json.at("label"),
          json.at("point"),
          json.at("snap_m"),
          optional_at<double>(json, "arrival_radius_m"),
          json.value("acceptance_radius_m", corner_radius_m),
          json.value("arrival_s", 0.0),
          json.value("wait_s", 0.0),
          has(json, "search") ? std::optional(search_from_json(json["search"])) : std::nullopt};
}

Json point_json(const RoutePoint& point) {
  return joined(position_json(point.position), {{"height_m", point.height_m},
                                                {"distance_m", point.distance_m},
                                                {"turn_tilt_deg", point.turn_tilt_deg},
                                                {"stop", point.must_stop},
                                                {"reverse", point.is_reversed}});
}
RoutePoint point_from_json(const Json& json) {
  // Where nobody has found out whether rounding a corner is safe, the rover stops.
  return {position_from_json(json), json.at("height_m"),      json.at("distance_m"),
          json.at("turn_tilt_deg"), json.value("stop", true), json.value("reverse", false)};
}

Spot spot_from_json(const Json& json) {
  return {json.at("kind"), json.at("value_deg"), json.at("limit_deg"), json.at("distance_m"), position_from_json(json)};
}

Json hazard_json(Hazard hazard) {
  const HazardWords& words = words_for(hazard);
  return {{"kind", words.name}, {"setting", words.setting.empty() ? Json() : Json(words.setting)}};
}

Hazard hazard_from_json(const Json& json) {
  std::array<std::string_view, hazard_words.size()> names;
  std::ranges::transform(hazard_words, names.begin(), &HazardWords::name);
  return named<Hazard>("kind", json.at("kind"), names);
}

Json narrow_json(const Narrow& narrow) {
  return joined({{"distance_m", narrow.along_m.low},
                 {"end_distance_m", narrow.along_m.high},
                 {"margin_m", narrow.margin_m},
                 {"kind", words_for(narrow.hazard).name}},
                position_json(narrow.position));
}
Narrow narrow_from_json(const Json& json) {
  return {{json.at("distance_m"), json.at("end_distance_m")},
          json.at("margin_m"),
          position_from_json(json),
          hazard_from_json(json)};
}

Violation violation_from_json(const Json& json) {
  return {hazard_from_json(json),
          {json.at("distance_m"), json.at("end_distance_m")},
          position_from_json(json),
          optional_at<double>(json, "value"),
          optional_at<double>(json, "limit").value_or(0),
          optional_at<std::size_t>(json, "zone"),
          json.at("message")};
}

/// A route that was kept without its rover still tells the speed.
Rover rover_of_route(const Json& json) {
  if (json.contains("rover")) return read_rover(to_text(json["rover"]));
  const auto measures = json.get<Measures>();
  const double speed_m_s = measures.length_m / measures.time_s;
  return std::isnormal(speed_m_s) ? Rover{.speed_m_s = std::clamp(speed_m_s, 0.001, 100.0)} : Rover{};
}

/// Programs trim and splice the routes that they keep.
Route consistent(Route route) {
  const auto require = [](bool holds, std::string_view fault) {
    if (holds) return;
    throw Error(ErrorCode::bad_usage, "The route is not whole: {}. To export other points, check them first.", fault);
  };
  const std::vector<Stop>& stops = route.stops;
  require(!route.points.empty() && !stops.empty(), "it has no points or no stops");
  std::vector<std::size_t> marked;
  for (const Stop& stop : stops) marked.insert(marked.end(), {stop.point, stop.last_point()});
  require(std::ranges::is_sorted(marked) && marked.front() == 0 && marked.back() == route.points.size() - 1,
          "its stops do not run from its first point to its last");
  require(route.order.size() == stops.size() && route.legs.size() + 1 == stops.size(),
          "its order, legs and stops differ in number");
  const auto is_placed = [&](const RoutePoint& point) {
    const auto* place = std::get_if<LatLon>(&point.position);
    return point.position.index() == route.points.front().position.index() && (place == nullptr || place->is_valid());
  };
  require(std::ranges::all_of(route.points, is_placed), "its points are not all places on Earth, or all x and y");
  const Profile& profile = route.profile;
  const std::size_t samples = profile.distance_m.size();
  const auto fits_if_there = [&](const std::vector<double>& values) {
    return values.empty() || values.size() == samples;
  };
  require(profile.height_m.size() == samples && profile.pitch_deg.size() == samples &&
              profile.side_tilt_deg.size() == samples && fits_if_there(profile.margin_m) &&
              fits_if_there(profile.time_s) && fits_if_there(profile.loss_db),
          "the arrays of its profile differ in length");
  require(std::ranges::all_of(route.zones, &Zone::has_shape) && std::ranges::all_of(route.soft_zones, &Zone::has_shape),
          "one of its zones has too few corners");
  const auto has_its_zone = [&](const Violation& each) { return !each.zone || *each.zone < route.zones.size(); };
  require(std::ranges::all_of(route.violations, has_its_zone), "a violation names a zone that it does not have");
  return route;
}

}  // namespace

Json spot_json(const Spot& spot) {
  return joined({{"kind", spot.kind},
                 {"value_deg", spot.value_deg},
                 {"limit_deg", spot.limit_deg},
                 {"distance_m", spot.distance_m}},
                position_json(spot.position));
}

Json violation_json(const Violation& violation) {
  return joined(joined(hazard_json(violation.hazard), position_json(violation.position)),
                {{"distance_m", violation.along_m.low},
                 {"end_distance_m", violation.along_m.high},
                 {"value", violation.value},
                 {"limit", violation.value ? Json(violation.limit) : Json()},
                 {"zone", violation.zone},
                 {"message", violation.message}});
}

Json route_json(const Route& route) {
  const Json own = joined(measures_json(route.measures),
                          {{"order", route.order},
                           {"order_method", order_method_names.at(static_cast<std::size_t>(route.order_method))},
                           {"legs", list_of(route.legs, leg_json)},
                           {"stops", list_of(route.stops, stop_json)},
                           {"points", list_of(route.points, point_json)},
                           {"profile", route.profile},
                           {"worst", list_of(route.worst, spot_json)},
                           {"violations", list_of(route.violations, violation_json)},
                           {"narrow", list_of(route.narrow, narrow_json)},
                           {"rover", rover_json(route.rover)},
                           {"zones", zones_json(route.zones)},
                           {"soft_zones", zones_json(route.soft_zones)},
                           {"warnings", route.warnings}});
  return joined(own, extras_json(route));
}

Route route_from_json(const Json& json) {
  return consistent(reading("The route", [&] {
    Route route{
        .measures = measures_from_json(json),
        .order = json.at("order"),
        .stops = each_of(json.at("stops"), stop_from_json),
        .legs = each_of(json.at("legs"), leg_from_json),
        .points = each_of(json.at("points"), point_from_json),
        .profile = json.value("profile", Profile{}),
        .warnings = json.at("warnings"),
        .order_method = named<OrderMethod>("order_method", json.value("order_method", "given"), order_method_names),
        .worst = each_of(json.value("worst", Json::array()), spot_from_json),
        .violations = each_of(json.value("violations", Json::array()), violation_from_json),
        .zones = zones_from_json(json.value("zones", Json::array())),
        .narrow = each_of(json.value("narrow", Json::array()), narrow_from_json),
        .rover = rover_of_route(json),
        .soft_zones = zones_from_json(json.value("soft_zones", Json::array()))};
    read_extras(json, route);
    return route;
  }));
}

Json blockage_json(const Blockage& blockage, const Frame& frame) {
  Json edge = Json::array();
  for (std::size_t index = 0; index < blockage.edge.size(); index += blockage.edge.size() / most_edge_points + 1) {
    const auto [cell, hazard] = blockage.edge[index];
    edge.push_back(joined(position_json(frame.position_of(centre_of(cell))), {{"kind", words_for(hazard).name}}));
  }
  const auto share_json = [](Blockage::Share part) {
    return joined(hazard_json(part.hazard), {{"share", part.share}});
  };
  return {{"from", blockage.from},
          {"to", blockage.to},
          {"reachable_m2", blockage.reachable_m2},
          {"closest", position_json(frame.position_of(centre_of(blockage.closest)))},
          {"gap_m", blockage.gap_m},
          {"causes", list_of(blockage.shares, share_json)},
          {"edge", edge}};
}

}  // namespace cairn
