#include "cairn/maze/json.hpp"

#include "cairn/base/text.hpp"
#include "cairn/maze/scene_file.hpp"

namespace cairn::maze {
namespace {

Json seed_json(std::uint64_t seed) {
  // JavaScript would round a larger number.
  return seed < (std::uint64_t{1} << 53U) ? Json(seed) : Json(std::to_string(seed));
}

Json finite_or_null(double value) { return std::isfinite(value) ? Json(value) : Json(); }

double infinite_if_null(const Json& json) {
  return json.is_null() ? std::numeric_limits<double>::infinity() : json.get<double>();
}

std::string_view outcome_name(Outcome outcome) { return outcome_names.at(static_cast<std::size_t>(outcome)); }

Outcome outcome_from_json(const Json& json) {
  const auto found = std::ranges::find(outcome_names, json.get<std::string>());
  if (found == outcome_names.end()) throw Error(ErrorCode::bad_usage, "{} is not an outcome.", to_text(json));
  return static_cast<Outcome>(found - outcome_names.begin());
}

Planner planner_from_json(const Json& json) {
  const auto name = json.get<std::string>();
  return name == name_of(Planner::custom) ? Planner::custom : parse_planner(name);
}

/// What a flight and a trial have in common.
Json measures_json(const Trial& trial) {
  return {{"planner", name_of(trial.planner)},
          {"outcome", outcome_name(trial.outcome)},
          {"reached", trial.failure.empty()},
          {"arrival_s", finite_or_null(trial.arrival_s)},
          {"length_m", trial.length_m},
          {"collisions", trial.collisions},
          {"least_clearance_m", finite_or_null(trial.least_clearance_m)}};
}

void add_failure(Json& json, const Trial& trial) {
  if (trial.failure.empty()) return;
  const ErrorCode code = trial.outcome == Outcome::planner_error ? ErrorCode::bad_usage : ErrorCode::no_route;
  json.update(error_json(Error(code, "{}", trial.failure)));
}

std::string failure_from_json(const Json& json) {
  return json.contains("error") ? json.at("error").at("message").get<std::string>() : "";
}

Json summary_json(const Summary& summary) {
  Json outcomes;
  for (std::size_t index = 0; index < outcome_names.size(); ++index) {
    outcomes[std::string(outcome_names[index])] = summary.outcomes[index];
  }
  return {{"planner", name_of(summary.planner)},
          {"seeds", summary.seeds},
          {"success_share", summary.success_share},
          {"outcomes", outcomes},
          {"flights_with_collisions", summary.flights_with_collisions},
          {"collisions", summary.collisions},
          {"median_arrival_s", finite_or_null(summary.median_arrival_s)},
          {"median_length_m", finite_or_null(summary.median_length_m)},
          {"least_clearance_m", finite_or_null(summary.least_clearance_m)}};
}

}  // namespace

Json scene_json(const Scene& scene) {
  Json json{{"version", format_version},
            {"maze", {{"seed", seed_json(scene.seed)}, {"rule", rule_names.at(static_cast<std::size_t>(scene.rule))}}}};
  for_each_setting(scene, [&](std::string_view key, const auto& value, Interval) {
    const std::size_t dot = key.find('.');
    json[std::string(key.substr(0, dot))][std::string(key.substr(dot + 1))] = value;
  });
  json["maze"]["obstacles"] = spheres_json(scene.added);
  return json;
}

Json spheres_json(const std::vector<Obstacle>& obstacles) {
  Json spheres = Json::array();
  for (const auto& [position_m, velocity_m_s, radius_m] : obstacles) {
    spheres.push_back({{"position", position_m}, {"velocity", velocity_m_s}, {"radius", radius_m}});
  }
  return spheres;
}

Json flight_json(const Flight& flight, const Vehicle& vehicle) {
  Json trajectory = Json::array();
  for (const auto& [time_s, position_m] : flight.trajectory) {
    trajectory.push_back({time_s, position_m[0], position_m[1], position_m[2]});
  }
  Json hits = Json::array();
  for (const auto& [knot, sphere] : flight.contacts.hits) {
    hits.push_back({{"time_s", knot.time_s}, {"position", knot.position_m}, {"sphere", sphere}});
  }
  const Trial measures = trial_of(flight, 0);
  Json json = measures_json(measures);
  json["vehicle_radius_m"] = vehicle.radius_m;
  json["hits"] = std::move(hits);
  json["trajectory"] = std::move(trajectory);
  for (const std::size_t sphere : flight.blocking_spheres) json["blocking_spheres"].push_back(sphere);
  add_failure(json, measures);
  return json;
}

Flight flight_from_json(const Json& json) {
  Flight flight{.planner = planner_from_json(json.at("planner")),
                .failure = failure_from_json(json),
                .failure_kind = outcome_from_json(json.at("outcome"))};
  for (const Json& row : json.at("trajectory")) {
    const auto number = [&](std::size_t column) { return row.at(column).get<double>(); };
    require_within("The time of a knot", number(0),
                   {flight.trajectory.empty() ? 0 : flight.trajectory.back().time_s, max_time_s});
    flight.trajectory.push_back({number(0), {number(1), number(2), number(3)}});
  }
  if (flight.reached() && flight.trajectory.empty()) {
    throw Error(ErrorCode::bad_usage, "A flight that arrived must have a trajectory.");
  }
  for (const Json& sphere : json.contains("blocking_spheres") ? json.at("blocking_spheres") : Json()) {
    flight.blocking_spheres.push_back(sphere.get<std::size_t>());
  }
  return flight;
}

Json trial_json(const Trial& trial) {
  Json json{{"seed", seed_json(trial.seed)}};
  json.update(measures_json(trial));
  add_failure(json, trial);
  return json;
}

Trial trial_from_json(const Json& json) {
  return {.seed = parse_seed("seed", trim(to_text(json.at("seed")), "\"")),
          .planner = planner_from_json(json.at("planner")),
          .outcome = outcome_from_json(json.at("outcome")),
          .arrival_s = infinite_if_null(json.at("arrival_s")),
          .length_m = json.at("length_m").get<double>(),
          .collisions = json.at("collisions").get<std::size_t>(),
          .least_clearance_m = infinite_if_null(json.at("least_clearance_m")),
          .failure = failure_from_json(json)};
}

Json scores_json(const Scene& scene, std::span<const Trial> trials) {
  Json json{{"scene", scene_json(scene)}, {"summary", Json::array()}, {"trials", Json::array()}};
  for (const Summary& summary : summarise(trials)) json["summary"].push_back(summary_json(summary));
  for (const Trial& trial : trials) json["trials"].push_back(trial_json(trial));
  return json;
}

}  // namespace cairn::maze
