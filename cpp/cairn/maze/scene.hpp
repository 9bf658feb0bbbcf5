#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "cairn/base/geometry.hpp"

namespace cairn::maze {

/// Z is up.
using Xyz = std::array<double, 3>;

struct Obstacle {
  Xyz position_m{};
  Xyz velocity_m_s{};
  double radius_m = 0;

  friend bool operator==(const Obstacle&, const Obstacle&) = default;
};

struct Bounds {
  Xyz lower_m{-4, -2, 0};
  Xyz upper_m{4, 2, 2};

  /// Where on one axis the centre of a ball can be. Empty if the ball is wider than the box.
  [[nodiscard]] Interval room(std::size_t axis, double radius_m) const {
    return {lower_m[axis] + radius_m, upper_m[axis] - radius_m};
  }
};

enum class Rule : std::uint8_t {
  /// Spheres start clear of the walls and of the vehicle, and bounce at the instant that they touch a wall.
  reflect,
  /// Peng's own: Euler steps in single precision, reversing a velocity for as long as the sphere is in a wall.
  peng,
};
inline constexpr auto rule_names = std::to_array<std::string_view>({"reflect", "peng"});

struct Camera {
  /// Columns, then rows.
  std::array<int, 2> resolution{128, 96};
  double fov_vertical_deg = 90;
  /// Both limit the length of a ray, not its depth.
  double near_m = 0.1;
  double far_m = 5;
};

struct Vehicle {
  double radius_m = 0.1;
  double speed_m_s = 1;
  /// The gap that the safe planner keeps from every sphere.
  double margin_m = 0.01;
  Xyz start_m{-2.5, 0, 1};
  Xyz goal_m{2.5, 1, 0.5};
};

/// The parameters of Peng's ObstacleAvoidance planner.
struct FieldGains {
  double attraction = 0.03;
  double repulsion = 0.01;
  double vortex = 0.005;
  double obstacle_reach_m = 0.5;
  double goal_reach_m = 0.5;
  double max_speed_m_s = 0.1;
  double look_ahead_s = 10;
};

/// All that decides a maze and the flights through it. The defaults are those that Peng ships.
struct Scene {
  std::uint64_t seed = 0;
  Rule rule = Rule::reflect;
  Bounds bounds;
  int obstacle_count = 20;
  /// Either way along each axis.
  Xyz velocity_bounds_m_s{0.2, 0.2, 0.1};
  std::array<double, 2> radius_bounds_m{0.05, 0.1};
  /// Placed by hand, after those that are generated.
  std::vector<Obstacle> added;
  /// Of the `peng` rule.
  double steps_per_s = 1000;
  Camera camera;
  Vehicle vehicle;
  FieldGains field;
};

inline constexpr int max_obstacles = 100'000;
inline constexpr Interval coordinate_range_m{-1e5, 1e5};
inline constexpr Interval length_range_m{1e-4, 1e5};
inline constexpr Interval velocity_range_m_s{-1000, 1000};

/// A setting as a list, whether it holds one number or several.
template <class Value>
auto numbers_of(Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return std::span<Value>(&value, 1);
  } else {
    return std::span(value.data(), value.size());
  }
}

/// Calls `visit(key, value, range)` for each numeric setting. The keys are Peng's, where Peng has the setting.
template <class SceneOrConst, class Visit>
void for_each_setting(SceneOrConst& scene, Visit visit) {
  constexpr Interval gain{0, 1e6};
  constexpr Interval speed_m_s{0.001, velocity_range_m_s.high};
  constexpr Interval gap_m{0, length_range_m.high};
  visit("maze.lower_bounds", scene.bounds.lower_m, coordinate_range_m);
  visit("maze.upper_bounds", scene.bounds.upper_m, coordinate_range_m);
  visit("maze.num_obstacles", scene.obstacle_count, Interval{0, max_obstacles});
  visit("maze.obstacles_velocity_bounds", scene.velocity_bounds_m_s, Interval{0, velocity_range_m_s.high});
  visit("maze.obstacles_radius_bounds", scene.radius_bounds_m, length_range_m);
  visit("simulation.simulation_frequency", scene.steps_per_s, Interval{1, 100'000});
  visit("camera.resolution", scene.camera.resolution, Interval{1, 4096});
  visit("camera.fov_vertical", scene.camera.fov_vertical_deg, Interval{1, 179});
  visit("camera.near", scene.camera.near_m, gap_m);
  visit("camera.far", scene.camera.far_m, length_range_m);
  visit("vehicle.radius_m", scene.vehicle.radius_m, gap_m);
  visit("vehicle.speed_m_s", scene.vehicle.speed_m_s, speed_m_s);
  visit("vehicle.margin_m", scene.vehicle.margin_m, gap_m);
  visit("vehicle.start", scene.vehicle.start_m, coordinate_range_m);
  visit("vehicle.goal", scene.vehicle.goal_m, coordinate_range_m);
  visit("field.k_att", scene.field.attraction, gain);
  visit("field.k_rep", scene.field.repulsion, gain);
  visit("field.k_vortex", scene.field.vortex, gain);
  visit("field.d0", scene.field.obstacle_reach_m, length_range_m);
  visit("field.d_target", scene.field.goal_reach_m, length_range_m);
  visit("field.max_speed", scene.field.max_speed_m_s, speed_m_s);
  visit("field.duration", scene.field.look_ahead_s, Interval{0.01, 3600});
}

/// Each of these throws `bad_setting`, naming the key.
void require_within(std::string_view key, double value, Interval range);
void require_inside(std::string_view key, const Xyz& centre_m, double radius_m, const Bounds& bounds);
void validate(std::string_view key, const Obstacle& obstacle, const Bounds& bounds, Rule rule);
/// The start and the goal need not be in the box until something flies.
void validate(const Scene& scene);
void require_ends_inside(const Scene& scene);

}  // namespace cairn::maze
