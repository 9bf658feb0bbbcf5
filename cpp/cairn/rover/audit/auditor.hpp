#pragma once

#include <vector>

#include "cairn/rover/audit/violation_log.hpp"

namespace cairn {

/// Finds where a route breaks the rules that the `surface` model plans by, and where it is narrow. It forgives what
/// rounding coordinates for a file can do: a centimetre on each side, and a twentieth of a degree.
class Auditor {
 public:
  explicit Auditor(const Surface& surface) : surface_(surface), violations_(surface) {}

  // Each takes the next part of the route, and gives its margin.
  /// `ends_m` is how far along the route the run begins, and then each of its equal parts ends.
  std::vector<double> inspect(const Motion& run, std::span<const double> ends_m);
  /// The corner onto `run`, which is inspected next.
  double inspect(const Corner& corner, const Motion& run, double distance_m);

  /// Gives the route its violations and narrow stretches, with a warning of those.
  void finish(Route& route) &&;

 private:
  double inspect(const Traversability& ground, const Motion& motion, Margin margin, Interval along_m);
  /// The largest turning radius at which arcs fit both this corner and the one before.
  [[nodiscard]] double fitting_radius_m(const Corner& corner, double next_run_m) const;

  const Surface& surface_;
  ViolationLog violations_;
  std::vector<Narrow> narrow_;
  /// Zero at the start.
  double last_run_m_ = 0;
  /// The last corner's tangent length, for a radius of 1.
  double last_tangent_ = 0;
};

}  // namespace cairn
