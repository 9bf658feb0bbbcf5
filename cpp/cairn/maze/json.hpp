#pragma once

#include "cairn/base/json.hpp"
#include "cairn/maze/score.hpp"

namespace cairn::maze {

/// Every setting, in the form that `read_scene` reads.
Json scene_json(const Scene& scene);

Json spheres_json(const std::vector<Obstacle>& obstacles);

/// With `error` if the goal was not reached.
Json flight_json(const Flight& flight, const Vehicle& vehicle);
/// All of it but the contacts, which `find_contacts` gives.
Flight flight_from_json(const Json& json);

Json trial_json(const Trial& trial);
Trial trial_from_json(const Json& json);

/// The scene, a summary for each planner, and the trials.
Json scores_json(const Scene& scene, std::span<const Trial> trials);

}  // namespace cairn::maze
