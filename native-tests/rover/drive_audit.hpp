#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "cairn/rover/route.hpp"

namespace cairn::test {

/// What a rover meets on a route over 1 m cells, from the heights a metre ahead, behind and to each side. It uses no
/// plane, no cells and none of the planner's code.
class DriveAudit {
 public:
  struct Tilts {
    double pitch_deg = 0;
    double side_deg = 0;

    void include(Tilts other) { *this = {std::max(pitch_deg, other.pitch_deg), std::max(side_deg, other.side_deg)}; }
    [[nodiscard]] double past(const Rover& rover) const {
      return std::max(pitch_deg - rover.max_climb_deg, side_deg - rover.max_side_tilt_deg);
    }
  };

  struct Pose {
    Vec2 at;
    double heading_rad = 0;
    /// On the map.
    double along_m = 0;
  };

  DriveAudit(const Site& site, const Route& route) : site_(site) {
    for (const RoutePoint& point : route.points) corners_.push_back(*site.frame.grid_point_of(point.position));
    for (std::size_t end = 1; end < corners_.size(); ++end) {
      const Vec2 run = corners_[end] - corners_[end - 1];
      const double heading_rad = std::atan2(run.y, run.x) + (route.points[end].is_reversed ? std::numbers::pi : 0);
      const double before_rad = poses_.empty() ? heading_rad : poses_.back().heading_rad;
      const double turn_rad = std::remainder(heading_rad - before_rad, 2 * std::numbers::pi);
      turns_rad_.push_back(turn_rad);
      for (int step = 0; step < 36; ++step)
        poses_.push_back({corners_[end - 1], before_rad + turn_rad * step / 36, length_m_});
      const int steps = static_cast<int>(4 * norm(run)) + 1;
      for (int step = 0; step <= steps; ++step) {
        poses_.push_back(
            {corners_[end - 1] + run * (1.0 * step / steps), heading_rad, length_m_ + norm(run) * step / steps});
      }
      length_m_ += norm(run);
    }
    turns_rad_.push_back(0);
  }

  /// Every quarter metre, and every few degrees of each turn.
  [[nodiscard]] const std::vector<Pose>& poses() const { return poses_; }
  [[nodiscard]] double length_m() const { return length_m_; }

  /// The worst within `error_m` of a pose.
  [[nodiscard]] Tilts tilts_near(const Pose& pose, double error_m) const {
    const Vec2 ahead{std::cos(pose.heading_rad), std::sin(pose.heading_rad)};
    Tilts worst = tilts_at(pose.at, ahead);
    for (int shift = 0; shift < 24 && error_m > 0; ++shift) {
      const double angle_rad = shift * std::numbers::pi / 6;
      worst.include(tilts_at(
          pose.at + Vec2{std::cos(angle_rad), std::sin(angle_rad)} * (shift < 12 ? error_m : error_m / 2), ahead));
    }
    return worst;
  }

  [[nodiscard]] Tilts tilts_on_the_line() const {
    Tilts worst;
    for (const Pose& pose : poses_) worst.include(tilts_near(pose, 0));
    return worst;
  }

  /// The largest at which arcs fit into every corner without overlapping.
  [[nodiscard]] double tightest_radius_m() const {
    double least_m = HUGE_VAL;
    for (std::size_t end = 1; end < corners_.size(); ++end) {
      const double tangents = std::tan(std::abs(turns_rad_[end - 1]) / 2) + std::tan(std::abs(turns_rad_[end]) / 2);
      least_m = std::min(least_m, norm(corners_[end] - corners_[end - 1]) / std::max(tangents, 1e-9));
    }
    return least_m;
  }

 private:
  [[nodiscard]] Tilts tilts_at(Vec2 at, Vec2 ahead) const {
    const auto angle_deg = [&](Vec2 arm) {
      return std::atan(std::abs(height_at(site_.height_m, at + arm) - height_at(site_.height_m, at - arm)) / 2) * 180 /
             std::numbers::pi;
    };
    return {angle_deg(ahead), angle_deg({-ahead.y, ahead.x})};
  }

  const Site& site_;
  std::vector<Vec2> corners_;
  /// At each corner.
  std::vector<double> turns_rad_;
  std::vector<Pose> poses_;
  double length_m_ = 0;
};

}  // namespace cairn::test
