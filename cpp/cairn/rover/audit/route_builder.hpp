#pragma once

#include <vector>

#include "cairn/rover/audit/auditor.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// Measures and audits a route as it grows, whoever planned it.
class RouteBuilder {
 public:
  /// `start` is in grid coordinates. Without an `approach`, the rover begins facing along the route.
  RouteBuilder(const Surface& surface, Vec2 start, std::optional<Approach> approach);

  /// Marks the latest point as where the route meets a waypoint, which ends a leg unless it is the start.
  void add_stop(const Waypoint& waypoint, std::size_t index, double snap_m, double leg_cost = 0);
  Job<> drive(std::vector<Vertex> vertices);
  Route finish() &&;

 private:
  void drive_to(const Vertex& vertex);
  void take_corner(const Corner& corner, const Motion& run);
  void add_sample(const Motion& part);
  void add_point(const Vertex& vertex);
  void raise(double Measures::* measure, double value_deg, Vec2 point);
  void narrow_to(double margin_m);
  [[nodiscard]] Motion run_to(std::size_t point) const;
  void fill_unknown_heights();
  void set_acceptance_radius(Stop& stop) const;
  void warn_of_start();

  const Surface& surface_;
  Traversability ground_;
  Auditor auditor_;
  std::vector<Vertex> vertices_;
  std::optional<Approach> approach_;
  bool has_start_heading_;
  Measures leg_;
  Route route_;
};

}  // namespace cairn
