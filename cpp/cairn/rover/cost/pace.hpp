#pragma once

#include "cairn/base/units.hpp"
#include "cairn/rover/cost/soft_ground.hpp"
#include "cairn/rover/rover.hpp"

namespace cairn {

/// How long things take a rover. Time has no part in a route's cost.
class Pace {
 public:
  /// All three must outlive this.
  Pace(const Site& site, const SoftGround& soft, const Rover& rover) : site_(site), soft_(soft), rover_(rover) {}

  /// How many times as long a short drive takes as one of its length on firm, level ground.
  [[nodiscard]] double slowness(Vec2 from, Vec2 to, double rise_m) const {
    const bool is_climb = rise_m > 0;
    const double factor = is_climb ? rover_.climb_speed_factor : rover_.descent_speed_factor;
    double speed_share = 1;
    if (factor != 1 && from != to) {
      const double angle_deg = std::abs(slope_deg(rise_m / norm((to - from) * site_.frame.cell_m())));
      speed_share +=
          (factor - 1) * std::min(angle_deg / (is_climb ? rover_.max_climb_deg : rover_.max_descent_deg), 1.0);
    }
    return (slowness_in(cell_at(lerp(from, to, 0.25))) + slowness_in(cell_at(lerp(from, to, 0.75)))) / 2 / speed_share;
  }

  [[nodiscard]] double drive_s(Vec2 from, Vec2 to, double rise_m) const {
    return norm({norm((to - from) * site_.frame.cell_m()), rise_m}) * slowness(from, to, rise_m) / rover_.speed_m_s;
  }

  [[nodiscard]] double top_speed_m_s() const {
    return rover_.speed_m_s * std::max({1.0, rover_.climb_speed_factor, rover_.descent_speed_factor});
  }

  /// A steered rover turns as it drives, and loses no time.
  [[nodiscard]] double turn_s(double angle_deg) const {
    return rover_.turn_rate_deg_s > 0 && rover_.min_turn_radius_m == 0 ? angle_deg / rover_.turn_rate_deg_s : 0;
  }

 private:
  [[nodiscard]] double slowness_in(Cell cell) const {
    const double friction = site_.friction ? site_.friction->factors.value_or(cell, 1) : 1;
    return soft_.time_factors.value_or(cell, 1) * (1 + rover_.friction_slowdown * (friction - 1));
  }

  const Site& site_;
  const SoftGround& soft_;
  const Rover& rover_;
};

}  // namespace cairn
