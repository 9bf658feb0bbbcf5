// ArduPilot Rover moves a target along each run, overlaps the runs to round their corners, and chases that target.
#include "cairn/rover/simulation/follower.hpp"
#include "cairn/rover/vehicle/motion.hpp"
#include "cairn/rover/vehicle/s_curve.hpp"

namespace cairn {
namespace {

constexpr double position_gain = 0.2;
constexpr double velocity_gain = 1;
/// Below this, a sideways acceleration is turned into a rate as if the rover were this fast.
constexpr double least_steering_speed_m_s = 1;
constexpr double pivot_rad_s = to_radians(60);
constexpr double hold_s = 1;
/// The target slows once it is this far ahead, and all but stops at twice that.
constexpr double lead_m = 1;

class ArduPilot final : public Follower {
 public:
  ArduPilot(const std::vector<Goal>& goals, double turn_radius_m)
      : goals_(goals), turn_radius_m_(turn_radius_m), run_(curve_to(1)), next_run_(run_) {
    look_ahead();
  }

  std::optional<Command> steer(const Estimate& rover) override {
    if (held_s_ > 0) {
      held_s_ -= step_s;
      return Command{};
    }
    if (time_s_ >= run_.duration_s() && (!stops() || has_arrived(rover.point_m))) {
      if (goal_ + 1 == goals_.size()) return std::nullopt;
      held_s_ = stops() ? hold_s : 0;
      time_s_ = stops() ? 0 : time_s_ - run_.duration_s() + overlap_s_;
      ++goal_;
      run_ = next_run_;
      look_ahead();
      if (held_s_ > 0) return Command{};
    }
    return chase(rover);
  }

  [[nodiscard]] std::size_t goal() const override { return goal_; }

 private:
  [[nodiscard]] SCurve curve_to(std::size_t goal) const {
    return {goals_[goal - 1].point_m, goals_[goal].point_m, goals_[goal].speed_m_s};
  }
  [[nodiscard]] Vec2 direction() const { return heading_along(goals_[goal_].point_m - goals_[goal_ - 1].point_m); }

  [[nodiscard]] bool stops() const {
    return goal_ + 1 == goals_.size() || goals_[goal_].must_stop ||
           goals_[goal_ + 1].is_reversed != goals_[goal_].is_reversed;
  }

  [[nodiscard]] bool has_arrived(Vec2 point_m) const {
    const Vec2 left_m = goals_[goal_].point_m - point_m;
    return norm(left_m) <= default_waypoint_radius_m || dot(left_m, direction()) <= 0;
  }

  void look_ahead() {
    if (goal_ + 1 < goals_.size()) next_run_ = curve_to(goal_ + 1);
    overlap_s_ = stops() ? 0 : run_.overlap_s(next_run_, std::max(default_waypoint_radius_m, turn_radius_m_));
  }

  [[nodiscard]] Vec2 target_m(double time_s) const {
    const Vec2 on_run_m = goals_[goal_ - 1].point_m + run_.offset_m(time_s);
    return stops() ? on_run_m : on_run_m + next_run_.offset_m(time_s - run_.duration_s() + overlap_s_);
  }

  Command chase(const Estimate& rover) {
    const double gear = goals_[goal_].is_reversed ? -1 : 1;
    const Vec2 facing = rover.heading * gear;
    const Vec2 error_m = target_m(time_s_) - rover.point_m;
    const double pace_s = step_s * std::clamp(2 - dot(error_m, direction()) / lead_m, 0.05, 1.0);
    const Vec2 velocity = (target_m(time_s_ + pace_s) - target_m(time_s_)) / step_s;
    const Vec2 next_velocity = (target_m(time_s_ + 2 * pace_s) - target_m(time_s_ + pace_s)) / step_s;
    const Vec2 wanted = velocity + error_m * position_gain;

    if (dot(facing, velocity) < 0 && dot(facing, wanted) < 0) {
      // It faces away, so it turns round before it goes on.
      const double turning_speed_m_s = turn_radius_m_ > 0 ? goals_[goal_].speed_m_s / 2 : 0;
      return {gear * turning_speed_m_s, std::copysign(pivot_rad_s, cross(facing, wanted))};
    }
    time_s_ += pace_s;
    const Vec2 acceleration =
        (next_velocity - velocity) / step_s + (wanted - rover.heading * rover.speed_m_s) * velocity_gain;
    return {gear * std::max(dot(wanted, facing), turn_radius_m_ > 0 ? norm(velocity) / 2 : 0),
            cross(facing, acceleration) / std::max(std::abs(rover.speed_m_s), least_steering_speed_m_s)};
  }

  const std::vector<Goal>& goals_;
  double turn_radius_m_;
  std::size_t goal_ = 1;
  SCurve run_;
  SCurve next_run_;
  double overlap_s_ = 0;
  /// How long the target has been moving along its run.
  double time_s_ = 0;
  double held_s_ = 0;
};

}  // namespace

std::unique_ptr<Follower> ardupilot_follower(const std::vector<Goal>& goals, double turn_radius_m) {
  return std::make_unique<ArduPilot>(goals, turn_radius_m);
}

}  // namespace cairn
