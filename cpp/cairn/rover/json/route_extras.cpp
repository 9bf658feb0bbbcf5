#include "cairn/rover/json/route_extras.hpp"

#include "cairn/rover/json/field_json.hpp"
#include "cairn/rover/json/json_parts.hpp"

namespace cairn::json_parts {
namespace {

Json contact_json(const Contact& contact) {
  const auto stretch_json = [](Interval along_m) {
    return Json{{"distance_m", along_m.low}, {"end_distance_m", along_m.high}};
  };
  Json json{{"dark_m", contact.dark_m},
            {"dark", list_of(contact.dark, stretch_json)},
            {"dark_waypoints", contact.dark_waypoints}};
  if (contact.relay) json["relay"] = relay_json(*contact.relay);
  return json;
}

Contact contact_from_json(const Json& json) {
  const auto stretch_of = [](const Json& stretch) {
    return Interval{stretch.at("distance_m"), stretch.at("end_distance_m")};
  };
  Contact contact{json.at("dark_m"), each_of(json.at("dark"), stretch_of), json.at("dark_waypoints")};
  if (has(json, "relay")) {
    const Json& relay = json["relay"];
    contact.relay = {{position_from_json(relay), relay.at("mast_m")}, relay.at("covered_m")};
  }
  return contact;
}

Json budget_json(const Budget& budget) {
  const auto dropped_json = [](const Budget::Dropped& target) {
    return Json{{"waypoint", target.waypoint}, {"label", target.label}, {"value", target.value}};
  };
  return {{"time_s", budget.time_s}, {"value", budget.value}, {"dropped", list_of(budget.dropped, dropped_json)}};
}

Budget budget_from_json(const Json& json) {
  return {json.at("time_s"), json.at("value"), each_of(json.at("dropped"), [](const Json& target) {
            return Budget::Dropped{target.at("waypoint"), target.at("label"), target.at("value")};
          })};
}

}  // namespace

Json search_json(const Search& search) {
  return {{"center", position_json(search.centre)},
          {"radius_m", search.radius_m},
          {"end_point", search.end_point},
          {"length_m", search.length_m},
          {"time_s", search.time_s},
          {"covered_share", search.covered_share},
          {"uncovered", list_of(search.uncovered, line_json)}};
}

Search search_from_json(const Json& json) {
  return {position_from_json(json.at("center")),
          json.at("radius_m"),
          json.at("end_point"),
          json.at("length_m"),
          json.at("time_s"),
          json.at("covered_share"),
          each_of(json.at("uncovered"), line_from_json)};
}

Json extras_json(const Route& route) {
  Json json = Json::object();
  if (route.radio) json["radio"] = radio_json(*route.radio);
  if (route.contact) json["contact"] = contact_json(*route.contact);
  if (route.budget) json["budget"] = budget_json(*route.budget);
  if (route.escape) json["escape"] = {{"zones", route.escape->zones}, {"length_m", route.escape->length_m}};
  if (route.logged_time_s) json["logged_time_s"] = *route.logged_time_s;
  return json;
}

void read_extras(const Json& json, Route& route) {
  KeyCheck keys;
  if (has(json, "radio")) route.radio = radio_from_json(json["radio"], keys);
  if (has(json, "contact")) route.contact = contact_from_json(json["contact"]);
  if (has(json, "budget")) route.budget = budget_from_json(json["budget"]);
  if (has(json, "escape")) route.escape = {json["escape"].at("zones"), json["escape"].at("length_m")};
  route.logged_time_s = optional_at<double>(json, "logged_time_s");
}

}  // namespace cairn::json_parts
