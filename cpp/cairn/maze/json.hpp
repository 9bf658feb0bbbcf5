#pragma once

#include "cairn/base/json.hpp"
#include "cairn/maze/flight.hpp"

namespace cairn::maze {

/// Every setting, in the form that `read_scene` reads.
Json scene_json(const Scene& scene);

Json spheres_json(const std::vector<Obstacle>& obstacles);

/// With `error` if the goal was not reached.
Json flight_json(const Flight& flight, const Vehicle& vehicle);

}  // namespace cairn::maze
