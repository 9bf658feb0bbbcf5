#include "cairn/maze/internal/field.hpp"

#include <Eigen/Geometry>

#include "cairn/base/portable_math.hpp"
#include "cairn/maze/episode.hpp"
#include "cairn/maze/internal/vector.hpp"

namespace cairn::maze {

// Where Peng divides by zero, Eigen's `normalized` leaves the zero vector as it is.
Xyz field_velocity(const Scene& scene, std::span<const Obstacle> obstacles, const Xyz& position_m,
                   const Xyz& velocity_m_s) {
  const FieldGains& gains = scene.field;
  const Vector to_goal_m = to_vector(scene.vehicle.goal_m) - to_vector(position_m);
  const double beyond_m = to_goal_m.norm() - gains.goal_reach_m;
  const double pull = beyond_m <= 0 ? to_goal_m.norm() : gains.goal_reach_m + portable::tanh(beyond_m);
  Vector force = gains.attraction * pull * to_goal_m.normalized();
  for (const Obstacle& obstacle : obstacles) {
    const Vector away_m = to_vector(position_m) - to_vector(obstacle.position_m);
    const double distance_m = away_m.norm();
    if (distance_m >= gains.obstacle_reach_m || distance_m < 1e-12) continue;
    const Vector push = gains.repulsion * (1 / distance_m - 1 / gains.obstacle_reach_m) * away_m.normalized();
    const Vector swirl = gains.vortex * to_vector(velocity_m_s).cross(away_m).normalized();
    force += (push + swirl) / (distance_m * distance_m);
  }
  return to_xyz(no_longer_than(force, gains.max_speed_m_s));
}

Job<Flight> fly_field(const Maze& maze) {
  const Scene& scene = maze.scene();
  Episode episode(maze);
  while (!episode.is_over()) {
    const Xyz wanted_m_s = field_velocity(scene, episode.obstacles(), episode.position_m(), episode.velocity_m_s());
    // Peng's look-ahead runs down to nothing, which would leave a point standing. Here it then starts over.
    const double look_ahead_s = scene.field.look_ahead_s - std::fmod(episode.time_s(), scene.field.look_ahead_s);
    episode.tick(to_xyz(to_vector(wanted_m_s) * look_ahead_s));
    co_yield Progress{"Following the field", episode.progress()};
  }
  co_return co_await episode.flight(Planner::field);
}

}  // namespace cairn::maze
