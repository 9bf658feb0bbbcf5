#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "cairn/base/geometry.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

struct Rover {
  double width_m = 0.8;
  double length_m = 1.0;
  double max_climb_deg = 36;
  double max_descent_deg = 36;
  double max_side_tilt_deg = 25;
  double max_step_m = 0.22;
  /// A metre at the steepest climb or descent costs this many metres more than a level one.
  double slope_multiplier = 5;
  double downhill_multiplier = 1;
  double speed_m_s = 1;
  /// A cell is blocked by this many non-ground returns between the two heights. Zero ignores vegetation.
  double obstacle_min_points = 1;
  double obstacle_min_height_m = 0.3;
  double obstacle_max_height_m = 1.2;
  /// How far a waypoint may be moved to reach drivable ground.
  double max_snap_m = 3;

  // The `points` model takes these, and the two multipliers.
  double cell_m = 1;
  double points_per_cell = 5;
  double k_neighbors = 10;
  double max_slope_deg = 36;
  /// The weight of height in the search's estimate of what is left.
  double z_scale = 1;

  /// How far from its line the rover may really be. A route keeps this margin wherever a fair detour allows.
  double position_error_m = 1.5;
  /// The margin that a route must have everywhere.
  double min_margin_m = 0;
  /// The limit on side tilt while turning. If unset, `max_side_tilt_deg` applies.
  std::optional<double> max_turn_tilt_deg;
  /// Zero means that the rover turns on the spot.
  double min_turn_radius_m = 0;
  bool allow_reverse = false;

  /// How far to each side a search sees.
  double sensor_range_m = 3;

  // These change how long a route takes, and not where it goes.
  /// The speed at the steepest climb and descent, as a share of `speed_m_s`. In between it goes by the angle.
  double climb_speed_factor = 1;
  double descent_speed_factor = 1;
  /// At 1, ground with a friction of 3 takes 3 times as long. At 0 it is only dearer.
  double friction_slowdown = 0;
  /// On the spot. Zero means that turns take no time.
  double turn_rate_deg_s = 0;
  /// The time lost in coming to rest and setting off again, at each target and at each corner that needs a stop.
  double stop_s = 0;
  /// The time spent at each target.
  double wait_s = 0;

  friend bool operator==(const Rover&, const Rover&) = default;
  [[nodiscard]] Thinning thinning() const { return {cell_m, static_cast<int>(points_per_cell)}; }
  [[nodiscard]] double turn_tilt_limit_deg() const { return max_turn_tilt_deg.value_or(max_side_tilt_deg); }
  [[nodiscard]] double wanted_margin_m() const { return std::max(position_error_m, min_margin_m); }
};

struct RoverSetting {
  std::string_view key;
  double Rover::* value;
  Interval range;
  bool is_whole = false;
};

/// ArduPilot holds for no longer.
inline constexpr Interval waits_s{0, 65'535};

/// Those that are always a number, which is all but `max_turn_tilt_deg` and `allow_reverse`.
inline constexpr auto rover_settings = std::to_array<RoverSetting>({
    {"width_m", &Rover::width_m, {0.05, 10}},
    {"length_m", &Rover::length_m, {0.05, 15}},
    {"max_climb_deg", &Rover::max_climb_deg, {1, 89}},
    {"max_descent_deg", &Rover::max_descent_deg, {1, 89}},
    {"max_side_tilt_deg", &Rover::max_side_tilt_deg, {1, 89}},
    {"max_step_m", &Rover::max_step_m, {0.01, 1000}},
    {"slope_multiplier", &Rover::slope_multiplier, {0, 1000}},
    {"downhill_multiplier", &Rover::downhill_multiplier, {0, 1000}},
    {"speed_m_s", &Rover::speed_m_s, {0.001, 100}},
    {"obstacle_min_points", &Rover::obstacle_min_points, {0, 1000}},
    {"obstacle_min_height_m", &Rover::obstacle_min_height_m, {0.1, Clutter::highest_m}},
    {"obstacle_max_height_m", &Rover::obstacle_max_height_m, {0.1, Clutter::highest_m}},
    {"max_snap_m", &Rover::max_snap_m, {0, 100}},
    {"cell_m", &Rover::cell_m, Thinning::cell_range_m},
    {"points_per_cell", &Rover::points_per_cell, Thinning::points_range, true},
    {"k_neighbors", &Rover::k_neighbors, {1, 100}, true},
    {"max_slope_deg", &Rover::max_slope_deg, {1, 89}},
    {"z_scale", &Rover::z_scale, {0, 1000}},
    {"position_error_m", &Rover::position_error_m, {0, 20}},
    {"min_margin_m", &Rover::min_margin_m, {0, 20}},
    {"min_turn_radius_m", &Rover::min_turn_radius_m, {0, 50}},
    {"sensor_range_m", &Rover::sensor_range_m, {0.1, 100}},
    {"climb_speed_factor", &Rover::climb_speed_factor, {0.01, 2}},
    {"descent_speed_factor", &Rover::descent_speed_factor, {0.01, 2}},
    {"friction_slowdown", &Rover::friction_slowdown, {0, 1}},
    {"turn_rate_deg_s", &Rover::turn_rate_deg_s, {0, 720}},
    {"stop_s", &Rover::stop_s, {0, 3600}},
    {"wait_s", &Rover::wait_s, waits_s},
});

inline constexpr std::size_t max_rover_file_bytes = 1'000'000;

/// The key of every setting.
std::vector<std::string_view> rover_keys();

/// Throws `bad_setting`, naming the key.
void validate(const Rover& rover);

/// Reads YAML or JSON. Missing settings stay as in `base`; an unknown one is an error, since a misspelt limit would
/// otherwise go unenforced.
Rover read_rover(std::string_view text, const Rover& base = {});

}  // namespace cairn
