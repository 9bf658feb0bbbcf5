#pragma once

#include <span>

#include "cairn/base/grid.hpp"
#include "cairn/maze/scene.hpp"

namespace cairn::maze {

struct Pose {
  Xyz position_m{};
  /// The quaternion (w, x, y, z) that turns the body's axes (forward, left, up) into the world's. Of any length.
  std::array<double, 4> attitude{1, 0, 0, 0};
};

/// Level, and facing as the goal lies from the start: as in Peng, the vehicle holds one heading while it dodges.
Pose pose_of(const Vehicle& vehicle, const Xyz& position_m);

/// Peng's depth image of the walls and spheres: metres along the camera's axis, row by row from the top left, and
/// infinite where nothing is in range.
Grid<float> render_depth(const Scene& scene, std::span<const Obstacle> obstacles, const Pose& pose);

}  // namespace cairn::maze
