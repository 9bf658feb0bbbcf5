#include "cairn/maze/json.hpp"

#include "cairn/maze/scene_file.hpp"

namespace cairn::maze {

Json scene_json(const Scene& scene) {
  // JavaScript would round a larger number.
  const Json seed = scene.seed < (std::uint64_t{1} << 53U) ? Json(scene.seed) : Json(std::to_string(scene.seed));
  Json json{{"version", format_version},
            {"maze", {{"seed", seed}, {"rule", rule_names.at(static_cast<std::size_t>(scene.rule))}}}};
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
  const double clearance_m = flight.contacts.least_clearance_m;
  Json json{{"planner", planner_names.at(static_cast<std::size_t>(flight.planner))},
            {"reached", flight.reached()},
            {"arrival_s", flight.reached() ? Json(flight.trajectory.back().time_s) : Json()},
            {"collisions", hits.size()},
            {"least_clearance_m", std::isfinite(clearance_m) ? Json(clearance_m) : Json()},
            {"vehicle_radius_m", vehicle.radius_m},
            {"hits", hits},
            {"trajectory", trajectory}};
  if (!flight.reached()) json.update(error_json(Error(ErrorCode::no_route, "{}", flight.failure)));
  return json;
}

}  // namespace cairn::maze
