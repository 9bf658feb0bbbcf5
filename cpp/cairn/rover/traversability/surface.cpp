#include "cairn/rover/traversability/surface.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace cairn {

Surface::Surface(const Site& site, const Rover& rover)
    : site_(&site),
      rover_(rover),
      limits_(TiltLimits::of(rover, false, 0)),
      crest_limits_(TiltLimits::of(rover, false, crest_allowance_deg)),
      // A coarse cell has room for a ramp, so there a break in slope blocks only if no drivable ramp could explain it.
      step_limit_m_(rover.max_step_m + std::min(limits_.climb, limits_.descent) *
                                           std::max(0.0, std::max(cell_m().x, cell_m().y) - widest_fine_cell_m)),
      step_gauge_(cell_m()),
      crest_gradients_(site.size()),
      hazards_(site.size()) {}

Job<Surface> Surface::assess(const Site& site, Rover rover) {
  validate(rover);
  Surface surface(site, rover);
  // The footprint and no more: smoothing over 5 by 5 metres already hides 4 degrees.
  const Cell reach = cells_in(std::max(rover.width_m, rover.length_m) / 2, surface.cell_m(), 0);
  const Cell crest_reach = cells_in(std::min(rover.width_m, rover.length_m) / 2, surface.cell_m(), 0.5);
  surface.gradients_ = co_await fit_planes(site.height_m, surface.cell_m(), reach);
  co_await for_each_cell("Finding obstacles", site.size(), [&](Cell cell) {
    const Vec2 crest = rise_per_cell(site.height_m, cell, crest_reach) / surface.cell_m();
    surface.crest_gradients_[cell] = {static_cast<float>(crest.x), static_cast<float>(crest.y)};
    surface.hazards_[cell] = surface.find_hazard(cell);
  });
  surface.mark_vegetation();
  surface.mark_easy();
  co_return surface;
}

bool Surface::holds_for(const Rover& rover) const {
  const auto limits = [](const Rover& each) {
    return std::array{each.width_m,
                      each.length_m,
                      each.max_climb_deg,
                      each.max_descent_deg,
                      each.max_side_tilt_deg,
                      each.turn_tilt_limit_deg(),
                      each.max_step_m,
                      each.obstacle_min_points,
                      each.obstacle_min_height_m,
                      each.obstacle_max_height_m};
  };
  return limits(rover) == limits(rover_);
}

double Surface::step_m(Cell cell) const {
  return greater(double{site_->roughness_m.value_or(cell, 0)}, step_gauge_.step_m(site_->height_m, cell));
}

std::optional<std::string> Surface::noise_warning() const {
  const std::optional<PointFacts>& points = site_->facts.points;
  if (!points || !(points->smallest_step_m > rover_.max_step_m)) return std::nullopt;
  return fmt::format(
      "The survey has {:.2f} m of noise, so it cannot show a step under {:.2f} m, and max_step_m is {:g} m. Smooth "
      "ground may be blocked, and a real step missed. This rover needs a cleaner survey.",
      points->noise_m.value_or(0), points->smallest_step_m.value_or(0), rover_.max_step_m);
}

Hazard Surface::find_hazard(Cell cell) const {
  const Cover cover = site_->cover.value_or(cell, Cover::open);
  if (cover != Cover::open) return cover == Cover::water ? Hazard::water : Hazard::structure;
  if (std::isnan(gradients_[cell].x)) return Hazard::unknown_ground;
  // A step inside a cell was measured on finer data, so no ramp explains it.
  const bool is_rough = site_->roughness_m.value_or(cell, 0) > rover_.max_step_m;
  return is_rough || step_gauge_.step_m(site_->height_m, cell) > step_limit_m_ ? Hazard::step : Hazard::none;
}

void Surface::mark_easy() {
  const double turn_limit = TiltLimits::of(rover_, true, 0).side;
  const auto limit = static_cast<float>(0.999 * std::min({limits_.climb, limits_.descent, limits_.side, turn_limit}));
  const auto is_gentle = [&](Gradient slope) { return slope.x * slope.x + slope.y * slope.y < limit * limit; };
  easy_ = Grid<std::uint8_t>(hazards_.size());
  for (std::size_t index = 0; std::uint8_t& is_easy : easy_.values()) {
    const bool is_open = hazards_.values()[index] == Hazard::none;
    is_easy = is_open && is_gentle(gradients_.values()[index]) && is_gentle(crest_gradients_.values()[index]) ? 1 : 0;
    ++index;
  }
}

void Surface::mark_vegetation() {
  if (rover_.obstacle_min_points == 0) return;
  std::uint32_t cell_index = 0;
  int count = 0;
  for (const Clutter& clutter : site_->clutter) {
    if (std::exchange(cell_index, clutter.cell_index) != clutter.cell_index) count = 0;
    const double height_m = clutter.height_cm / 100.0;
    const bool is_in_the_way =
        height_m <= rover_.obstacle_max_height_m && (height_m >= rover_.obstacle_min_height_m || clutter.or_higher);
    Hazard& hazard = hazards_.values()[cell_index];
    if (is_in_the_way && ++count >= rover_.obstacle_min_points && hazard == Hazard::none) hazard = Hazard::vegetation;
  }
}

}  // namespace cairn
