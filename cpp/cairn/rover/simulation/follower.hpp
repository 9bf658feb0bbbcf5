#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cairn/base/geometry.hpp"

namespace cairn {

/// A point of a mission, in metres from the grid's corner, and how the rover is to get there.
struct Goal {
  Vec2 point_m;
  double speed_m_s = 0;
  bool must_stop = false;
  bool is_reversed = false;
};

/// What an autopilot believes.
struct Estimate {
  Vec2 point_m;
  Vec2 heading;
  /// Negative in reverse.
  double speed_m_s = 0;
};

struct Command {
  double speed_m_s = 0;
  /// Anticlockwise.
  double turn_rad_s = 0;
};

/// A model of how an autopilot steers along a mission. It is good for one run.
class Follower {
 public:
  static constexpr double step_s = 0.05;

  virtual ~Follower() = default;
  /// For the next step. Nothing once the mission is over.
  virtual std::optional<Command> steer(const Estimate& rover) = 0;
  /// The one that it is heading for, from 1.
  [[nodiscard]] virtual std::size_t goal() const = 0;
};

// There must be at least two goals, the first of which is the start, and they must outlive the follower. A radius of
// zero is skid steering.
std::unique_ptr<Follower> ardupilot_follower(const std::vector<Goal>& goals, double turn_radius_m);
std::unique_ptr<Follower> px4_follower(const std::vector<Goal>& goals, double turn_radius_m);

}  // namespace cairn
