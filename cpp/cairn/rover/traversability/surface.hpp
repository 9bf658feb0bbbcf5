#pragma once

#include <cstdint>

#include "cairn/rover/cost/slope_cost.hpp"
#include "cairn/rover/traversability/keepout.hpp"
#include "cairn/rover/traversability/tilt.hpp"
#include "cairn/terrain/site.hpp"
#include "cairn/terrain/step.hpp"

namespace cairn {

/// A site as one rover finds it, cell by cell.
class Surface {
 public:
  /// `site` must outlive the surface.
  static Job<Surface> assess(const Site& site, Rover rover);

  [[nodiscard]] const Site& site() const { return *site_; }
  [[nodiscard]] const Rover& rover() const { return rover_; }
  /// Whether another rover would find the same. Costs, speed, margins and steering make no difference.
  [[nodiscard]] bool holds_for(const Rover& rover) const;
  /// Only to one that it holds for.
  void set_rover(const Rover& rover) { rover_ = rover; }
  [[nodiscard]] Vec2 cell_m() const { return site_->frame.cell_m(); }
  [[nodiscard]] Gradient gradient(Cell cell) const { return gradients_.value_or(cell, {}); }
  [[nodiscard]] Gradient crest_gradient(Cell cell) const { return crest_gradients_.value_or(cell, {}); }

  [[nodiscard]] const Keepout& keepout() const { return keepout_; }
  void set_keepout(Keepout keepout) { keepout_ = std::move(keepout); }
  /// The first zone that the rover would come too near in driving straight between two points of the grid.
  [[nodiscard]] std::optional<std::size_t> zone_in_the_way(Vec2 from, Vec2 to) const {
    return keepout_.zone_near(from, to, rover_.width_m / 2 + rover_.min_margin_m);
  }

  /// The steeper of the plane and the crest.
  [[nodiscard]] double steepest_deg(Cell cell) const {
    return slope_deg(std::max(gradients_[cell].steepness(), crest_gradients_[cell].steepness()));
  }
  /// The ledge at a cell, beyond what its slope explains.
  [[nodiscard]] double step_m(Cell cell) const;
  /// If the survey's noise is as high as a step that would stop the rover.
  [[nodiscard]] std::optional<std::string> noise_warning() const;

  /// What stops the rover whichever way it faces, tilt aside.
  [[nodiscard]] Hazard hazard(Cell cell) const { return hazards_.value_or(cell, Hazard::unknown_ground); }

  /// Everything that stops the rover at a heading, which is a unit vector.
  [[nodiscard]] Hazard hazard(Cell cell, Vec2 heading) const {
    if (const Hazard fixed = hazard(cell); fixed != Hazard::none) return fixed;
    const Hazard on_plane = limits_.check(tilt_on(gradients_[cell], heading));
    return on_plane != Hazard::none ? on_plane : crest_limits_.check(tilt_on(crest_gradients_[cell], heading));
  }

  /// 1 where nothing stops the rover, whichever way it faces or turns. Most ground is, and needs no closer look.
  [[nodiscard]] const Grid<std::uint8_t>& easy() const { return easy_; }

  /// Whether the plane is too steep even to drive straight up.
  [[nodiscard]] bool is_cliff(Cell cell) const { return gradient(cell).steepness() > limits_.climb; }

  // The rover's `SlopeCost`, for one use.
  [[nodiscard]] double cost(double run_m, double rise_m) const { return SlopeCost(rover_).of(run_m, rise_m); }
  [[nodiscard]] double least_cost(double run_m, double rise_m) const { return SlopeCost(rover_).least(run_m, rise_m); }
  [[nodiscard]] double least_slope_cost(double rise_m) const { return SlopeCost(rover_).least_for_rise(rise_m); }

 private:
  Surface(const Site& site, const Rover& rover);

  [[nodiscard]] Hazard find_hazard(Cell cell) const;
  void mark_vegetation();
  void mark_easy();

  const Site* site_;
  Rover rover_;
  TiltLimits limits_;
  TiltLimits crest_limits_;
  double step_limit_m_;
  StepGauge step_gauge_;
  Grid<Gradient> gradients_;
  /// Between two heights as far apart as the footprint's shorter side. The plane averages away a narrow crest that the
  /// wheels would ride.
  Grid<Gradient> crest_gradients_;
  Grid<Hazard> hazards_;
  Grid<std::uint8_t> easy_;
  Keepout keepout_;
};

}  // namespace cairn
