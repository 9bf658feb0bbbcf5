// PX4's rovers steer by pure pursuit, and take the next run once near a waypoint. They ignore holds, and never reverse.
#include "cairn/rover/simulation/follower.hpp"
#include "cairn/rover/vehicle/motion.hpp"

namespace cairn {
namespace {

constexpr Interval acceptance_radius_m{0.5, 3};
constexpr Interval look_ahead_m{1, 10};
constexpr double look_ahead_s = 1;
/// A skid-steered rover stops to spin when it is off its bearing by the first, until it is within the second.
constexpr double spin_from_rad = to_radians(10);
constexpr double spin_until_rad = to_radians(5);
constexpr double heading_gain = 3;
constexpr double braking_m_s2 = 0.5;

class Px4 final : public Follower {
 public:
  Px4(const std::vector<Goal>& goals, double turn_radius_m) : goals_(goals), turn_radius_m_(turn_radius_m) {}

  std::optional<Command> steer(const Estimate& rover) override {
    while (norm(goals_[goal_].point_m - rover.point_m) <= acceptance_m()) {
      if (goal_ + 1 == goals_.size()) return std::nullopt;
      ++goal_;
    }
    const double off_rad = angle_rad(rover.heading, aim_m(rover) - rover.point_m);
    is_spinning_ = turn_radius_m_ == 0 && std::abs(off_rad) > (is_spinning_ ? spin_until_rad : spin_from_rad);
    double speed_m_s = is_spinning_ ? 0 : goals_[goal_].speed_m_s;
    if (goal_ + 1 == goals_.size() ||
        (turn_radius_m_ == 0 && std::abs(angle_rad(direction(goal_), direction(goal_ + 1))) > spin_from_rad)) {
      speed_m_s = std::min(speed_m_s, std::sqrt(2 * braking_m_s2 * norm(goals_[goal_].point_m - rover.point_m)));
    }
    return Command{speed_m_s, heading_gain * off_rad};
  }

  [[nodiscard]] std::size_t goal() const override { return goal_; }

 private:
  [[nodiscard]] Vec2 direction(std::size_t goal) const {
    return heading_along(goals_[goal].point_m - goals_[goal - 1].point_m);
  }

  /// A steered rover turns as early as its radius needs.
  [[nodiscard]] double acceptance_m() const {
    if (turn_radius_m_ == 0 || goal_ + 1 == goals_.size()) return acceptance_radius_m.low;
    const double tangent_m =
        turn_radius_m_ * norm(direction(goal_ + 1) - direction(goal_)) / norm(direction(goal_ + 1) + direction(goal_));
    return std::clamp(tangent_m, acceptance_radius_m.low, acceptance_radius_m.high);
  }

  /// On the run, and never past its end.
  [[nodiscard]] Vec2 aim_m(const Estimate& rover) const {
    const Vec2 from_m = goals_[goal_ - 1].point_m;
    const double reach_m = std::clamp(rover.speed_m_s * look_ahead_s, look_ahead_m.low, look_ahead_m.high);
    const double across_m = cross(direction(goal_), rover.point_m - from_m);
    const double along_m = dot(direction(goal_), rover.point_m - from_m) +
                           std::sqrt(std::max(0.0, reach_m * reach_m - across_m * across_m));
    return from_m + direction(goal_) * std::clamp(along_m, 0.0, norm(goals_[goal_].point_m - from_m));
  }

  const std::vector<Goal>& goals_;
  double turn_radius_m_;
  std::size_t goal_ = 1;
  bool is_spinning_ = false;
};

}  // namespace

std::unique_ptr<Follower> px4_follower(const std::vector<Goal>& goals, double turn_radius_m) {
  return std::make_unique<Px4>(goals, turn_radius_m);
}

}  // namespace cairn
