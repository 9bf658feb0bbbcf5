#pragma once

#include <cstdint>

#include "cairn/base/units.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/rover/traversability/hazard.hpp"
#include "cairn/rover/traversability/keepout.hpp"
#include "cairn/rover/traversability/plane_fit.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// The crest rests on two heights where the plane has nine or more, so it is allowed this much for noise.
inline constexpr double crest_allowance_deg = 1;

/// As rise over run.
struct Tilt {
  /// Positive nose up.
  double pitch = 0;
  /// Never negative.
  double side = 0;
};

inline Tilt tilt_on(Gradient gradient, Vec2 heading) {
  const Vec2 uphill{gradient.x, gradient.y};
  return {dot(uphill, heading), std::abs(cross(uphill, heading))};
}

/// As rise over run.
struct TiltLimits {
  double climb = 0;
  double descent = 0;
  double side = 0;

  [[nodiscard]] Hazard check(Tilt tilt) const {
    if (tilt.pitch > climb) return Hazard::climb;
    if (-tilt.pitch > descent) return Hazard::descent;
    return tilt.side > side ? Hazard::side_tilt : Hazard::none;
  }
};

/// A site as one rover finds it.
class Surface {
 public:
  /// `site` must outlive the surface.
  static Job<Surface> assess(const Site& site, Rover rover);

  [[nodiscard]] const Site& site() const { return *site_; }
  [[nodiscard]] const Rover& rover() const { return rover_; }
  [[nodiscard]] Vec2 cell_m() const { return site_->frame.cell_m(); }
  [[nodiscard]] Gradient gradient(Cell cell) const { return gradients_.value_or(cell, {}); }
  [[nodiscard]] Gradient crest_gradient(Cell cell) const { return crest_gradients_.value_or(cell, {}); }

  [[nodiscard]] const Keepout& keepout() const { return keepout_; }
  void set_keepout(Keepout keepout) { keepout_ = std::move(keepout); }
  /// The first zone that the rover would touch in driving straight between two points of the grid.
  [[nodiscard]] std::optional<std::size_t> zone_in_the_way(Vec2 from, Vec2 to) const {
    return keepout_.zone_near(from, to, rover_.width_m / 2);
  }

  /// The steeper of the plane and the crest.
  [[nodiscard]] double steepest_deg(Cell cell) const {
    return slope_deg(std::max(gradients_[cell].steepness(), crest_gradients_[cell].steepness()));
  }
  /// The ledge at a cell, beyond what its slope explains.
  [[nodiscard]] double step_m(Cell cell) const;

  /// What stops the rover whichever way it faces, tilt aside.
  [[nodiscard]] Hazard hazard(Cell cell) const { return hazards_.value_or(cell, Hazard::unknown_ground); }

  /// Everything that stops the rover at a heading, which is a unit vector.
  [[nodiscard]] Hazard hazard(Cell cell, Vec2 heading) const {
    if (const Hazard fixed = hazard(cell); fixed != Hazard::none) return fixed;
    const Hazard on_plane = limits_.check(tilt_on(gradients_[cell], heading));
    return on_plane != Hazard::none ? on_plane : crest_limits_.check(tilt_on(crest_gradients_[cell], heading));
  }

  /// 1 where nothing stops the rover, whichever way it faces. Most ground is, and needs no closer look.
  [[nodiscard]] const Grid<std::uint8_t>& easy() const { return easy_; }

  /// Whether the plane is too steep even to drive straight up.
  [[nodiscard]] bool is_cliff(Cell cell) const { return gradient(cell).steepness() > limits_.climb; }

  /// A move of 3D length d and slope s costs d·(1 + multiplier·s/limit).
  [[nodiscard]] double cost(double run_m, double rise_m) const {
    return std::sqrt(run_m * run_m + rise_m * rise_m) * (1 + cost_per_rad(rise_m) * slope_rad(rise_m / run_m));
  }

  /// No way between two points costs less, since d·s is at least the rise.
  [[nodiscard]] double least_cost(double run_m, double rise_m) const {
    return std::sqrt(run_m * run_m + rise_m * rise_m) + least_slope_cost(rise_m);
  }
  [[nodiscard]] double least_slope_cost(double rise_m) const {
    return greater(costs_per_rad_[1] * rise_m, -costs_per_rad_[0] * rise_m);
  }

 private:
  Surface(const Site& site, const Rover& rover);

  [[nodiscard]] double cost_per_rad(double rise_m) const {
    // An index and not a branch, which would be guessed wrong half the time.
    return costs_per_rad_[rise_m > 0 ? 1 : 0];
  }
  [[nodiscard]] Hazard find_hazard(Cell cell) const;
  void mark_vegetation();
  void mark_easy();

  const Site* site_;
  Rover rover_;
  TiltLimits limits_;
  TiltLimits crest_limits_;
  /// Downhill, then uphill.
  std::array<double, 2> costs_per_rad_;
  double step_limit_m_;
  /// In cells, along each axis.
  Cell step_span_;
  Grid<Gradient> gradients_;
  /// Between two heights as far apart as the footprint's shorter side. The plane averages away a narrow crest that the
  /// wheels would ride.
  Grid<Gradient> crest_gradients_;
  Grid<Hazard> hazards_;
  Grid<std::uint8_t> easy_;
  Keepout keepout_;
};

}  // namespace cairn
