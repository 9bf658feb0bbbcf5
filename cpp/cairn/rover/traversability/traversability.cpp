#include "cairn/rover/traversability/traversability.hpp"

#include "cairn/rover/traversability/tilt_range.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

std::array<TiltLimits, 2> plane_and_crest_limits(const Rover& rover, bool is_turning, double forgiven_deg) {
  return {TiltLimits::of(rover, is_turning, forgiven_deg),
          TiltLimits::of(rover, is_turning, forgiven_deg + crest_allowance_deg)};
}

/// A visitor that stops at the first fault, and keeps its kind.
auto keep_first(Hazard& hazard) {
  return [&hazard](const Fault& fault) {
    hazard = fault.hazard;
    return false;
  };
}

}  // namespace

Traversability::Traversability(const Surface& surface, double forgiven_deg)
    : surface_(&surface),
      footprint_(surface.rover()),
      limits_{plane_and_crest_limits(surface.rover(), false, forgiven_deg),
              plane_and_crest_limits(surface.rover(), true, forgiven_deg)} {}

Box Traversability::box_m(Cell cell, Vec2 origin) const {
  const Vec2 low_m = (as_vector(cell) - origin) * surface_->cell_m();
  return Segment{low_m, low_m + surface_->cell_m()}.bounds();
}

template <class Visit>
bool Traversability::visit_rough_cells(const Motion& motion, double reach_m, Visit visit) const {
  const Grid<std::uint8_t>& easy = surface_->easy();
  return Sweep(motion.start.point, motion.end.point, 2 * reach_m, surface_->cell_m()).all_cells(easy, [&](Cell cell) {
    return easy.value_or(cell, 0) != 0 || visit(cell);
  });
}

template <class Visit>
bool Traversability::visit_obstacle(Cell cell, Visit& visit) const {
  const Hazard hazard = surface_->hazard(cell);
  return hazard == Hazard::none ||
         visit(Fault{hazard, hazard == Hazard::step ? std::optional(surface_->step_m(cell)) : std::nullopt});
}

template <class Visit>
bool Traversability::visit_tilts(const Motion& motion, Cell cell, Visit& visit) const {
  if (std::isnan(surface_->gradient(cell).x)) return true;
  const auto visit_on = [&](Gradient gradient, const TiltLimits& limits) {
    const TiltRange range = tilt_during(motion, gradient);
    const auto visit_one = [&](Tilt tilt) {
      const Hazard hazard = limits.check(tilt);
      return hazard == Hazard::none ||
             visit(Fault{hazard == Hazard::side_tilt && motion.is_turn ? Hazard::turn_tilt : hazard,
                         to_degrees(slope_rad(tilt.pitch + tilt.side))});
    };
    return visit_one({range.pitch.high, 0}) && visit_one({range.pitch.low, 0}) && visit_one({0, range.side});
  };
  const auto& [plane, crest] = limits_[motion.is_turn ? 1 : 0];
  return visit_on(surface_->gradient(cell), plane) && visit_on(surface_->crest_gradient(cell), crest);
}

template <class Visit>
bool Traversability::visit_faults(const Motion& motion, double margin_m, Visit visit) const {
  const double side_m = footprint_.half_width_m() + margin_m;
  const Vec2 centre = motion.start.point;
  if (!visit_rough_cells(motion, side_m,
                         [&](Cell cell) { return visit_obstacle(cell, visit) && visit_tilts(motion, cell, visit); })) {
    return false;
  }
  std::optional<std::size_t> zone = surface_->keepout().zone_near(centre, motion.end.point, side_m);
  if (motion.is_turn) {
    const bool corners_clear = visit_rough_cells(motion, footprint_.radius_m() + margin_m, [&](Cell cell) {
      return surface_->hazard(cell) == Hazard::none ||
             footprint_.gap_m(motion, box_m(cell, centre)) > margin_m - Sweep::graze_m || visit_obstacle(cell, visit);
    });
    if (!corners_clear) return false;
    if (!zone) zone = zone_beside(motion, margin_m - Sweep::graze_m).zone;
  }
  return !zone || visit(Fault{.hazard = Hazard::zone, .zone = zone});
}

Hazard Traversability::check(const Motion& motion, double margin_m) const {
  Hazard hazard = Hazard::none;
  visit_faults(motion, margin_m, keep_first(hazard));
  return hazard;
}

std::vector<Fault> Traversability::faults(const Motion& motion, double margin_m) const {
  std::vector<Fault> found;
  visit_faults(motion, margin_m, [&](const Fault& fault) {
    found.push_back(fault);
    return true;
  });
  return found;
}

bool Traversability::allows(const Corner& corner, double margin_m) const {
  const double radius_m = rover().min_turn_radius_m;
  if (corner.is_straight() || is_open(corner.point, corner.tangent_m(radius_m) + margin_m)) return true;
  return std::ranges::all_of(corner.motions(radius_m, surface_->cell_m()),
                             [&](const Motion& motion) { return check(motion, margin_m) == Hazard::none; });
}

bool Traversability::is_open(Vec2 point, double reach_m) const {
  const double radius_m = reach_m + footprint_.radius_m();
  const Vec2 reach = Vec2{radius_m, radius_m} / surface_->cell_m();
  const Grid<std::uint8_t>& easy = surface_->easy();
  if (!easy.size().box().contains(point - reach) || !easy.size().box().contains(point + reach)) return false;
  const Cell first = cell_at(point - reach);
  const Cell last = cell_at(point + reach);
  if (!easy.contains(last)) return false;
  for (int row = first.row; row <= last.row; ++row) {
    for (int col = first.col; col <= last.col; ++col) {
      if (easy[{col, row}] == 0) return false;
    }
  }
  return !surface_->keepout().zone_near(point, point, radius_m);
}

Hazard Traversability::tilt_hazard(const Motion& motion, Cell cell) const {
  Hazard hazard = Hazard::none;
  auto visit = keep_first(hazard);
  visit_tilts(motion, cell, visit);
  return hazard;
}

Keepout::Nearest Traversability::zone_beside(const Motion& turn, double range_m) const {
  const Vec2 centre_m = turn.start.point * surface_->cell_m();
  return surface_->keepout().nearest({centre_m, centre_m}, footprint_.radius_m(), range_m, [&](const Segment& side_m) {
    return footprint_.gap_m(turn, Segment{side_m.from - centre_m, side_m.to - centre_m});
  });
}

Margin Traversability::turn_margin(const Motion& turn, double range_m) const {
  Margin least{range_m};
  visit_rough_cells(turn, footprint_.radius_m() + range_m, [&](Cell cell) {
    const Box cell_m = box_m(cell, turn.start.point);
    const double side_gap_m = distance(Vec2{}, cell_m) - footprint_.half_width_m();
    if (side_gap_m - footprint_.overhang_m() >= least.width_m) return true;
    if (const Hazard obstacle = surface_->hazard(cell); obstacle != Hazard::none) {
      least.narrow_to({std::min(side_gap_m, footprint_.gap_m(turn, cell_m)), obstacle});
    } else if (const Hazard tilt = tilt_hazard(turn, cell); tilt != Hazard::none) {
      least.narrow_to({side_gap_m, tilt});
    }
    return true;
  });
  least.narrow_to({zone_beside(turn, least.width_m).gap_m, Hazard::zone});
  return least;
}

Margin Traversability::margin(const Motion& motion, double range_m) const {
  return motion.is_turn ? turn_margin(motion, range_m) : margins_along(motion, 1, range_m).front();
}

std::vector<Margin> Traversability::margins_along(const Motion& run, int parts, double range_m) const {
  std::vector<Margin> margins(static_cast<std::size_t>(parts), Margin{range_m});
  const double half_width_m = footprint_.half_width_m();
  const double reach_m = half_width_m + range_m;
  const double half_cell_m = norm(surface_->cell_m()) / 2;
  const Vec2 part_m = (run.end.point - run.start.point) * surface_->cell_m() / parts;
  const double parts_per_m = part_m == Vec2{} ? 0 : 1 / norm(part_m);

  visit_rough_cells(run, reach_m, [&](Cell cell) {
    const Hazard hazard = surface_->hazard(cell) != Hazard::none ? surface_->hazard(cell) : tilt_hazard(run, cell);
    if (hazard == Hazard::none) return true;
    const Box cell_m = box_m(cell, run.start.point);
    const double abreast = dot(cell_m.centre(), part_m) * parts_per_m * parts_per_m;
    const auto part_at = [&](double offset_m) {
      return static_cast<int>(std::clamp(abreast + offset_m * parts_per_m, 0.0, parts - 1.0));
    };
    for (int part = part_at(-reach_m - half_cell_m), last = part_at(reach_m + half_cell_m); part <= last; ++part) {
      Margin& margin = margins[static_cast<std::size_t>(part)];
      const Segment line_m{part_m * part, part_m * (part + 1)};
      if (distance(cell_m.centre(), line_m) - half_cell_m - half_width_m >= margin.width_m) continue;
      margin.narrow_to({distance(line_m, cell_m) - half_width_m, hazard});
    }
    return true;
  });

  const Keepout& keepout = surface_->keepout();
  if (!keepout.zone_near(run.start.point, run.end.point, reach_m)) return margins;
  for (int part = 0; Margin& margin : margins) {
    const Motion piece = run.part(1.0 * part / parts, (part + 1.0) / parts);
    const double gap_m = keepout.gap_m(piece.start.point, piece.end.point, reach_m);
    if (gap_m < reach_m) margin.narrow_to({gap_m - half_width_m, Hazard::zone});
    ++part;
  }
  return margins;
}

}  // namespace cairn
