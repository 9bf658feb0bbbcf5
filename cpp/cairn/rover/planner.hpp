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

  [[nodiscard]] const MoveGraph& graph() const { return graph_; }
  Job<> set_rover(Rover rover);
  Job<> set_zones(std::vector<Zone> zones);

  /// The cheapest route through the waypoints. Throws `off_terrain`, `undrivable_waypoint` or `no_route`.
  Job<Route> plan(std::vector<Waypoint> waypoints, PlanOptions options = {});
  /// Of the last plan, if it found no route.
  [[nodiscard]] const std::optional<Blockage>& blockage() const { return blockage_; }

  /// The graph of the `points` model, which lasts until the rover changes.
  Job<PointGraph> point_graph();

 private:
  /// A waypoint as one plan meets it.
  struct Call {
    Waypoint waypoint;
    std::size_t index = 0;
    Berth berth;
  };

  struct KnownLeg {
    Model model = Model::surface;
    Berth from;
    Berth to;
    double cost = 0;
    std::vector<Node> nodes;
    std::vector<Vec2> corners;
  };

  explicit Planner(MoveGraph graph) : graph_(std::move(graph)) {}

  static Job<std::vector<Call>> calls_for(const RouteModel& model, std::vector<Waypoint> waypoints,
                                          const PlanOptions& options);
  Job<std::vector<Call>> in_best_order(const RouteModel& model, std::vector<Call> calls, Finish finish);
  /// Nothing if there is no way.
  Job<std::optional<KnownLeg>> leg_between(const RouteModel& model, Berth from, Berth to, Model kind);
  Job<Route> drive(const RouteModel& model, std::vector<Call> calls, Model kind);
  Job<Error> refusal(const RouteModel& model, const Call& from, const Call& to, std::size_t leg, Model kind);
  /// Searches again with one rule lifted at a time, to name the setting that is in the way.
  [[nodiscard]] Job<std::string> why_blocked(Node from, Node to) const;
  void forget_legs();

  MoveGraph graph_;
  LegSearch search_;
  Shortcuts shortcuts_;
  /// Those of the last route, and of any plans since that did not end.
  std::vector<KnownLeg> legs_;
  std::optional<Blockage> blockage_;
  /// Of a terrain model, where the site's own are missing or otherwise thinned.
  std::unique_ptr<Nodes> own_nodes_;
  std::unique_ptr<NeighbourGraph> neighbours_;
  const Nodes* neighbours_of_ = nullptr;
};

/// The one that `options` asks for, or else the one that suits the site.
Model model_for(const Site& site, const PlanOptions& options);

}  // namespace cairn
