#include "cairn/maze/internal/motion.hpp"

namespace cairn::maze {
namespace {

std::array<float, 3> single(const Xyz& xyz) {
  return {static_cast<float>(xyz[0]), static_cast<float>(xyz[1]), static_cast<float>(xyz[2])};
}

}  // namespace

Obstacle reflected(Obstacle obstacle, const Bounds& bounds, double dt_s) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Interval room_m = bounds.room(axis, obstacle.radius_m);
    double& position_m = obstacle.position_m[axis];
    double& velocity_m_s = obstacle.velocity_m_s[axis];
    position_m += velocity_m_s * dt_s;
    if (room_m.contains(position_m)) continue;
    // Fly on through mirror images of the box, then fold the line back into the real one.
    const double width_m = room_m.size();
    double lap_m = std::fmod(position_m - room_m.low, 2 * width_m);
    if (lap_m < 0) lap_m += 2 * width_m;
    const bool is_mirrored = lap_m > width_m;
    position_m = std::min(room_m.low + (is_mirrored ? 2 * width_m - lap_m : lap_m), room_m.high);
    if (is_mirrored) velocity_m_s = -velocity_m_s;
  }
  return obstacle;
}

Obstacle stepped(Obstacle obstacle, const Bounds& bounds, double dt_s, std::int64_t steps) {
  const auto dt = static_cast<float>(dt_s);
  const auto radius = static_cast<float>(obstacle.radius_m);
  const auto lower = single(bounds.lower_m);
  const auto upper = single(bounds.upper_m);
  auto position = single(obstacle.position_m);
  auto velocity = single(obstacle.velocity_m_s);
  for (std::int64_t step = 0; step < steps; ++step) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      position[axis] += velocity[axis] * dt;
      if (position[axis] - radius < lower[axis] || position[axis] + radius > upper[axis]) [[unlikely]] {
        velocity[axis] = -velocity[axis];
      }
    }
  }
  std::ranges::copy(position, obstacle.position_m.begin());
  std::ranges::copy(velocity, obstacle.velocity_m_s.begin());
  obstacle.radius_m = radius;
  return obstacle;
}

}  // namespace cairn::maze
