#pragma once

#include <vector>

#include "cairn/rover/audit/auditor.hpp"
#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// Measures, times and audits a route as it grows, whoever planned it.
class RouteBuilder {
 public:
  /// `start` is in grid coordinates. Without an `approach`, the rover begins facing along the route.
  RouteBuilder(const MoveGraph& graph, Vec2 start, std::optional<Approach> approach);

  Job<> drive(std::vector<Vertex> vertices);
  /// Marks the latest point as where the route meets a waypoint.
  void add_stop(const Waypoint& waypoint, std::size_t index, double snap_m);
  /// At the latest stop, which is a target.
  void stay(double wait_s);
  /// Work at a target leaves the rover facing no known way, so it is allowed the time for half a turn.
  void leave_target();

  // Each marks the latest point as the end of that.
  void end_escape() { route_.escape = {.length_m = route_.points.back().distance_m}; }
  void end_search(Search search);
  /// The leg to the latest stop.
  void end_leg(double cost);

  /// Since the start.
  [[nodiscard]] double time_s() const { return route_.measures.time_s + leg_time_s(); }
  Route finish() &&;

 private:
  void drive_to(const Vertex& vertex);
  void take_corner(const Corner& corner, const Motion& run);
  void add_sample(const Motion& part);
  void add_point(const Vertex& vertex);
  void raise(double Measures::* measure, double value_deg, Vec2 point);
  void narrow_to(double margin_m);
  [[nodiscard]] double leg_time_s() const { return paced_m_ / route_.rover.speed_m_s + standing_s_; }
  [[nodiscard]] Motion run_to(std::size_t point) const;
  void fill_unknown_heights();
  void set_acceptance_radius(Stop& stop) const;
  void warn_of_start();

  const Surface& surface_;
  const GroundCost& ground_cost_;
  Pace pace_;
  Traversability ground_;
  Auditor auditor_;
  std::vector<Vertex> vertices_;
  /// Where each of the profile's samples is.
  std::vector<Vec2> samples_;
  std::optional<Approach> approach_;
  bool has_start_heading_;
  Measures leg_;
  /// The leg's time so far: as the length of firm, level ground that would take as long to drive, and at rest.
  double paced_m_ = 0;
  double standing_s_ = 0;
  bool is_corner_timed_ = false;
  Route route_;
};

}  // namespace cairn
