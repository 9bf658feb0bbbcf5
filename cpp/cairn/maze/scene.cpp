#include "cairn/maze/scene.hpp"

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/setting_checks.hpp"

namespace cairn::maze {
namespace {

constexpr std::string_view axis_names = "xyz";

void require_fit(std::string_view key, double radius_m, const Bounds& bounds) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!bounds.room(axis, radius_m).empty()) continue;
    throw bad_setting(key, "{}: a radius of {} m is too wide for the box, which is {:g} m along {}.", key, radius_m,
                      bounds.room(axis, 0).size(), axis_names[axis]);
  }
}

void require_volume(const Bounds& bounds) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (bounds.lower_m[axis] < bounds.upper_m[axis]) continue;
    throw bad_settings({"maze.lower_bounds", "maze.upper_bounds"},
                       "maze.lower_bounds has {} = {}; it must be below maze.upper_bounds, at {}.", axis_names[axis],
                       bounds.lower_m[axis], bounds.upper_m[axis]);
  }
}

}  // namespace

void require_within(std::string_view key, double value, Interval range) { require_range(key, value, range); }

void require_inside(std::string_view key, const Xyz& centre_m, double radius_m, const Bounds& bounds) {
  // A ball typed as resting on a wall can be a rounding error inside it.
  constexpr double slack_m = 1e-10;
  require_fit(key, radius_m, bounds);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (bounds.room(axis, radius_m - slack_m).contains(centre_m[axis])) continue;
    const Interval room_m = bounds.room(axis, radius_m);
    throw bad_setting(key, "{} has {} = {}; with a radius of {} m it must be from {:g} to {:g} to be inside the box.",
                      key, axis_names[axis], centre_m[axis], radius_m, room_m.low, room_m.high);
  }
}

void require_ends_inside(const Scene& scene) {
  require_inside("vehicle.start", scene.vehicle.start_m, scene.vehicle.radius_m, scene.bounds);
  require_inside("vehicle.goal", scene.vehicle.goal_m, scene.vehicle.radius_m, scene.bounds);
}

void validate(std::string_view key, const Obstacle& obstacle, const Bounds& bounds, Rule rule) {
  const std::string radius_key = fmt::format("{}.radius", key);
  require_within(radius_key, obstacle.radius_m, length_range_m);
  require_fit(radius_key, obstacle.radius_m, bounds);
  for (const double speed_m_s : obstacle.velocity_m_s) {
    require_within(fmt::format("{}.velocity", key), speed_m_s, velocity_range_m_s);
  }
  // Peng lets a sphere overlap a wall.
  require_inside(fmt::format("{}.position", key), obstacle.position_m, rule == Rule::peng ? 0 : obstacle.radius_m,
                 bounds);
}

void validate(const Scene& scene) {
  for_each_setting(scene, [](std::string_view key, const auto& value, Interval range) {
    for (const double number : numbers_of(value)) require_within(key, number, range);
  });
  require_volume(scene.bounds);
  const auto [least_m, most_m] = scene.radius_bounds_m;
  if (least_m > most_m) {
    throw bad_setting("maze.obstacles_radius_bounds",
                      "maze.obstacles_radius_bounds is [{}, {}]; the smaller must come first.", least_m, most_m);
  }
  require_fit("maze.obstacles_radius_bounds", most_m, scene.bounds);
  if (scene.camera.near_m >= scene.camera.far_m) {
    throw bad_settings({"camera.near", "camera.far"}, "camera.near is {}; it must be below camera.far, at {}.",
                       scene.camera.near_m, scene.camera.far_m);
  }
  for (std::size_t index = 0; index < scene.added.size(); ++index) {
    validate(fmt::format("maze.obstacles[{}]", index), scene.added[index], scene.bounds, scene.rule);
  }
}

}  // namespace cairn::maze
