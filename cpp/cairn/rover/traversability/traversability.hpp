#pragma once

#include <array>
#include <optional>
#include <vector>

#include "cairn/rover/traversability/surface.hpp"
#include "cairn/rover/vehicle/corner.hpp"
#include "cairn/rover/vehicle/footprint.hpp"

namespace cairn {

/// One limit that a motion breaks, in one place.
struct Fault {
  Hazard hazard = Hazard::none;
  /// Of a tilt in degrees, and of a step in metres.
  std::optional<double> value;
  std::optional<std::size_t> zone;
};

/// How far the rover's centre can stray from a motion, at the same headings, before it breaks a limit or enters a zone.
struct Margin {
  /// Negative where it already does.
  double width_m = 0;
  /// What it would meet. None if nothing is within the range that was searched, which is then the width.
  Hazard hazard = Hazard::none;

  void narrow_to(const Margin& other) { *this = other.width_m < width_m ? other : *this; }
};

/// Says whether a motion is legal. Planning, thinning, checking and simulation all ask here. The grid search asks
/// `MoveGraph`, which holds these same answers for its sixteen moves.
///
/// On a run, every cell that the rover's width touches must be clear and within its tilt limits. In a turn that holds
/// at every heading passed, and the corners must also clear whatever stands in their way.
class Traversability {
 public:
  /// `surface` must outlive this. Tilts may pass their limits by `forgiven_deg`.
  explicit Traversability(const Surface& surface, double forgiven_deg = 0);

  [[nodiscard]] const Surface& surface() const { return *surface_; }
  [[nodiscard]] const Rover& rover() const { return surface_->rover(); }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }
  [[nodiscard]] Motion run(Vec2 from, Vec2 to, bool is_reversed = false) const {
    return Motion::run(from, to, surface_->cell_m(), is_reversed);
  }

  /// The first thing found within `margin_m` of a motion that would stop the rover.
  [[nodiscard]] Hazard check(const Motion& motion, double margin_m) const;
  /// With the margin that the rover needs.
  [[nodiscard]] bool allows(const Motion& motion) const { return check(motion, rover().min_margin_m) == Hazard::none; }
  /// All of a corner's motions, at the rover's turning radius. Whether the runs are long enough for that is not asked.
  [[nodiscard]] bool allows(const Corner& corner, double margin_m) const;
  [[nodiscard]] bool allows(const Corner& corner) const { return allows(corner, rover().min_margin_m); }

  /// All that `check` could find.
  [[nodiscard]] std::vector<Fault> faults(const Motion& motion, double margin_m) const;

  [[nodiscard]] Margin margin(const Motion& motion, double range_m) const;
  /// Of each of a run's equal parts. It is quicker than asking for them one by one.
  [[nodiscard]] std::vector<Margin> margins_along(const Motion& run, int parts, double range_m) const;

  /// True only if every pose within `reach_m` of a point is legal. It is quick, and may be false even so.
  [[nodiscard]] bool is_open(Vec2 point, double reach_m) const;

 private:
  // Each calls `visit` for one fault after another, and returns false as soon as that does.
  template <class Visit>
  bool visit_faults(const Motion& motion, double margin_m, Visit visit) const;
  template <class Visit>
  bool visit_obstacle(Cell cell, Visit& visit) const;
  template <class Visit>
  bool visit_tilts(const Motion& motion, Cell cell, Visit& visit) const;

  [[nodiscard]] Hazard tilt_hazard(const Motion& motion, Cell cell) const;
  [[nodiscard]] Margin turn_margin(const Motion& turn, double range_m) const;
  [[nodiscard]] Keepout::Nearest zone_beside(const Motion& turn, double range_m) const;
  /// Visits the cells within `reach_m` of a motion's centre line on which the rover cannot face every way.
  template <class Visit>
  bool visit_rough_cells(const Motion& motion, double reach_m, Visit visit) const;
  /// In metres from `origin`, a point of the grid.
  [[nodiscard]] Box box_m(Cell cell, Vec2 origin) const;

  const Surface* surface_;
  Footprint footprint_;
  /// On a run, then in a turn. For each: of the plane, then of the crest.
  std::array<std::array<TiltLimits, 2>, 2> limits_;
};

}  // namespace cairn
