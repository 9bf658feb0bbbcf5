#pragma once

#include "cairn/maze/flight.hpp"

// Slow and plain versions of the maze's arithmetic, which share no code with it.
namespace cairn::test {

inline double distance(const maze::Xyz& a, const maze::Xyz& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

inline maze::Xyz along(const maze::Xyz& from, const maze::Xyz& to, double share) {
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share), std::lerp(from[2], to[2], share)};
}

/// From the start, forward in time, within the speed limit and inside the box.
inline bool is_flyable(const maze::Scene& scene, const maze::Trajectory& trajectory) {
  bool is_sound = trajectory.at(0) == maze::Knot{0, scene.vehicle.start_m};
  for (std::size_t knot = 1; knot < trajectory.size(); ++knot) {
    const auto& [time_s, position_m] = trajectory[knot];
    const double dt_s = time_s - trajectory[knot - 1].time_s;
    is_sound = is_sound && dt_s > 0 &&
               distance(position_m, trajectory[knot - 1].position_m) <= scene.vehicle.speed_m_s * dt_s * (1 + 1e-9);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      is_sound = is_sound && scene.bounds.room(axis, scene.vehicle.radius_m - 1e-12).contains(position_m[axis]);
    }
  }
  return is_sound;
}

/// Moves a sphere on, mirroring it in one wall after another.
inline void bounce(maze::Obstacle& sphere, const maze::Bounds& box, double dt_s) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double low = box.lower_m[axis] + sphere.radius_m;
    const double high = box.upper_m[axis] - sphere.radius_m;
    double& position = sphere.position_m[axis];
    position += sphere.velocity_m_s[axis] * dt_s;
    while (position < low || position > high) {
      position = 2 * (position < low ? low : high) - position;
      sphere.velocity_m_s[axis] *= -1;
    }
  }
}

/// The least clearance, to within 1e-4 m and never too low. It advances only as far as the gap could close, so it
/// cannot step over a contact.
inline double least_clearance(const maze::Maze& world, const maze::Trajectory& trajectory) {
  const maze::Vehicle& vehicle = world.scene().vehicle;
  double least_m = std::numeric_limits<double>::infinity();
  for (const maze::Obstacle& first : world.obstacles()) {
    const double closing_m_s = vehicle.speed_m_s + distance(first.velocity_m_s, {});
    for (std::size_t knot = 1; knot < trajectory.size(); ++knot) {
      const auto& [from_s, from_m] = trajectory[knot - 1];
      const auto& [to_s, to_m] = trajectory[knot];
      for (double time_s = from_s; time_s < to_s;) {
        maze::Obstacle sphere = first;
        bounce(sphere, world.scene().bounds, time_s);
        const maze::Xyz position_m = along(from_m, to_m, (time_s - from_s) / (to_s - from_s));
        const double clearance_m = distance(position_m, sphere.position_m) - sphere.radius_m - vehicle.radius_m;
        least_m = std::min(least_m, clearance_m);
        time_s += (clearance_m - least_m + 1e-4) / closing_m_s;
      }
    }
  }
  return least_m;
}

}  // namespace cairn::test
