#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/blockage.hpp"
#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/points/point_graph.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// Plans on one site, as often as needed, but one job at a time. It keeps what it has built for as long as that holds,
/// and a job that is cancelled leaves it as it was.
class Planner {
 public:
  /// `site` must outlive the planner.
  static Job<Planner> create(const Site& site, Rover rover);

  Planner(Planner&& other) noexcept;
  Planner& operator=(Planner&& other) noexcept;
  ~Planner();

  /// With the zones of the last plan, or those last set.
  [[nodiscard]] const MoveGraph& graph() const;
  Job<> set_rover(Rover rover);
  /// These hold for every plan, until they are set again.
  Job<> set_zones(std::vector<Zone> zones);

  /// The cheapest route through the waypoints. Throws `off_terrain`, `undrivable_waypoint` or `no_route`.
  Job<Route> plan(std::vector<Waypoint> waypoints, PlanOptions options = {});
  /// Of the last plan, if it found no route.
  [[nodiscard]] const std::optional<Blockage>& blockage() const;

  /// The graph of the `points` model, which lasts until the rover changes.
  Job<PointGraph> point_graph();

 private:
  struct State;

  explicit Planner(MoveGraph graph);

  std::unique_ptr<State> state_;
};

/// The one that `options` asks for, or else the one that suits the site.
Model model_for(const Site& site, const PlanOptions& options);

}  // namespace cairn
