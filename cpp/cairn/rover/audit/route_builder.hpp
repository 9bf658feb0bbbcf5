#pragma once

#include <vector>

#include "cairn/rover/audit/auditor.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

struct Stretch;

/// Measures and audits a route as it grows, whoever planned it.
class RouteBuilder {
 public:
  /// `start` is in grid coordinates, as all points here are.
  RouteBuilder(const Surface& surface, Vec2 start);

  /// Marks the latest point as where the route meets a waypoint, which ends a leg unless it is the start.
  void add_stop(const Waypoint& waypoint, std::size_t index, double snap_m, double leg_cost = 0);
  Job<> drive(std::vector<Vec2> corners);
  Route finish() &&;

 private:
  void drive_to(Vec2 corner);
  void add_stretch(const Stretch& stretch);
  void add_point(Vec2 corner);
  void raise(double Measures::* measure, double value_deg, Vec2 point);
  void warn_of_turns();
  void set_acceptance_radius(Stop& stop) const;

  const Surface& surface_;
  Auditor auditor_;
  std::vector<Vec2> corners_;
  Measures leg_;
  Route route_;
};

}  // namespace cairn
