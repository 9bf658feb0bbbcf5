#pragma once

#include <span>

#include "cairn/maze/flight.hpp"

namespace cairn::maze {

/// The velocity that Peng's potential field asks for. It looks only at the spheres' centres, as they are now.
Xyz field_velocity(const Scene& scene, std::span<const Obstacle> obstacles, const Xyz& position_m,
                   const Xyz& velocity_m_s);

/// Chases the field's set-point at up to the vehicle's speed, through whatever is in the way.
Job<Flight> fly_field(const Maze& maze);

}  // namespace cairn::maze
