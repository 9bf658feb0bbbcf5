#include "cairn/rover/planning/searches/search_drive.hpp"

namespace cairn {

SearchDrive::SearchDrive(const Traversability& ground, Vec2 start, std::optional<Approach> approach, double leeway_m)
    : ground_(ground),
      steering_(ground.rover()),
      cell_m_(ground.surface().cell_m()),
      leeway_m_(leeway_m),
      vertices_{{start}},
      ends_{{.approach = approach}} {}

double SearchDrive::tangent_m(const Motion& run) const {
  const double needed_m = approach() ? steering_.tangent_m(Corner(*approach(), run)) : 0;
  return needed_m <= std::min(ends_.back().room_m, run.length_m(cell_m_)) ? needed_m : HUGE_VAL;
}

bool SearchDrive::add_run(const Motion& run) {
  const double margin_m = ground_.rover().wanted_margin_m();
  if (ground_.check(run, margin_m) != Hazard::none) return false;
  if (approach() && !ground_.allows(Corner(*approach(), run), margin_m)) return false;
  const double length_m = run.length_m(cell_m_);
  const double room_m = length_m - tangent_m(run);
  vertices_.push_back({run.end.point});
  ends_.push_back({vertices_.size(), run.approach(), room_m, ends_.back().length_m + length_m});
  return true;
}

// One short run, turned as far as the last one has room for.
bool SearchDrive::steer_towards(const Motion& wanted) {
  const Vec2 heading = approach().value().heading;
  const double step_m = std::max(0.42 * steering_.radius_m(), 0.25);
  const double fitting_rad = 1.99 * slope_rad(ends_.back().room_m / steering_.radius_m());
  const double most_rad = std::min(to_radians(Steering::sharpest_corner_deg - 1), fitting_rad);
  const double turn_rad = std::clamp(angle_rad(heading, wanted.start.heading), -most_rad, most_rad);
  const Vec2 next = turn_rad == 0 ? heading : rotated(heading, portable::direction(turn_rad));
  const Motion run{{point(), next}, {point() + next * step_m / cell_m_, next}};
  return std::isfinite(tangent_m(run)) && add_run(run);
}

bool SearchDrive::head_for(Vec2 target) {
  // Enough for a whole circle.
  constexpr int most_steps = 20;
  for (int step = 0; step < most_steps; ++step) {
    const Motion run = ground_.run(point(), target);
    const double length_m = run.length_m(cell_m_);
    if (length_m < 0.05) return true;
    if (std::isfinite(tangent_m(run))) return add_run(run);
    if (length_m < 2 * steering_.radius_m()) return true;
    if (!steer_towards(run)) return false;
  }
  return true;
}

bool SearchDrive::take_detour(const std::vector<Vertex>& leg) {
  End end{.approach = approach(), .length_m = ends_.back().length_m};
  for (std::size_t index = 1; index < leg.size(); ++index) {
    const Motion run = ground_.run(leg[index - 1].point, leg[index].point, leg[index].is_reversed);
    const bool has_leeway = ends_.size() == 1 && end.length_m <= leeway_m_;
    const double margin_m = has_leeway ? ground_.rover().min_margin_m : ground_.rover().wanted_margin_m();
    if (ground_.check(run, margin_m) != Hazard::none) return false;
    if (end.approach && !ground_.allows(Corner(*end.approach, run), margin_m)) return false;
    end.approach = run.approach();
    end.length_m += run.length_m(cell_m_);
  }
  vertices_.insert(vertices_.end(), leg.begin() + 1, leg.end());
  end.vertex_count = vertices_.size();
  ends_.push_back(end);
  return true;
}

bool SearchDrive::back_up(double length_m) {
  if (ends_.size() == 1) return false;
  const double kept_m = ends_.back().length_m - length_m;
  while (ends_.size() > 1 && ends_.back().length_m > kept_m) ends_.pop_back();
  vertices_.resize(ends_.back().vertex_count);
  return true;
}

}  // namespace cairn
