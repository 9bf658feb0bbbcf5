#include "cairn/maze/internal/field.hpp"

#include <Eigen/Geometry>
#include <fmt/format.h>

#include "cairn/base/portable_math.hpp"
#include "cairn/maze/internal/leg.hpp"

namespace cairn::maze {
namespace {

// Peng's rate of control, and how near it counts as there.
constexpr int steps_per_s = 200;
constexpr double arrival_m = 0.1;
constexpr int time_limit_s = 60;

Vector no_longer_than(const Vector& vector, double length) {
  const double norm = vector.norm();
  return norm > length ? Vector(vector * (length / norm)) : vector;
}

}  // namespace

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
  const Vehicle& vehicle = scene.vehicle;
  limit_legs(maze, time_limit_s, max_checked_legs);
  Timeline timeline(maze);
  Flight flight{.planner = Planner::field, .trajectory = {{0, vehicle.start_m}}};
  Vector position_m = to_vector(vehicle.start_m);
  Vector velocity_m_s = Vector::Zero();
  const auto distance_left_m = [&] { return (to_vector(vehicle.goal_m) - position_m).norm(); };

  for (int step = 1; step <= time_limit_s * steps_per_s && distance_left_m() >= arrival_m; ++step) {
    const double now_s = flight.trajectory.back().time_s;
    const Xyz wanted_m_s = field_velocity(scene, timeline.at(now_s), to_xyz(position_m), to_xyz(velocity_m_s));
    // Peng's look-ahead runs down to nothing, which would leave a point standing. Here it then starts over.
    const double look_ahead_s = scene.field.look_ahead_s - std::fmod(now_s, scene.field.look_ahead_s);
    const Vector stride_m = no_longer_than(to_vector(wanted_m_s) * look_ahead_s, vehicle.speed_m_s / steps_per_s);
    const Vector next_m = kept_inside(position_m + stride_m, vehicle.radius_m, scene.bounds);
    velocity_m_s = (next_m - position_m) * steps_per_s;
    position_m = next_m;
    flight.trajectory.push_back({static_cast<double>(step) / steps_per_s, to_xyz(position_m)});
    co_yield Progress{"Following the field", now_s / time_limit_s};
  }
  if (distance_left_m() >= arrival_m) {
    flight.failure =
        fmt::format("The field planner was still {:.2f} m from the goal after {} s.", distance_left_m(), time_limit_s);
  }
  flight.contacts = co_await find_contacts(maze, flight.trajectory);
  co_return flight;
}

}  // namespace cairn::maze
