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

/// Plans routes on one site, one job at a time. It reuses its graph and searches until the rover or the costs change. A
/// cancelled job leaves it unchanged.
class Planner {
 public:
  /// `site` must outlive the planner.
  static Job<Planner> create(const Site& site, Rover rover);

  Planner(Planner&& other) noexcept;
  Planner& operator=(Planner&& other) noexcept;
  ~Planner();

  /// The graph of legal moves. It avoids the zones of the latest `plan`, `prepare` or `set_zones`, and has the soft
  /// zones and the radio of the latest `plan` or `prepare`.
  [[nodiscard]] const MoveGraph& graph() const;
  Job<> set_rover(Rover rover);
  /// Every later plan avoids these zones, as well as those in its own options.
  Job<> set_zones(std::vector<Zone> zones);
  /// Makes the graph what a plan with these options would, for checking, exporting or a reach map.
  Job<> prepare(PlanOptions options);

  /// The cheapest route through the waypoints. Throws `off_terrain`, `undrivable_waypoint` or `no_route`.
  Job<Route> plan(std::vector<Waypoint> waypoints, PlanOptions options = {});
  /// What blocked the last plan, if it found no route.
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
