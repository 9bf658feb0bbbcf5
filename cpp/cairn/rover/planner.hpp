#pragma once

#include <optional>
#include <vector>

#include "cairn/rover/move_graph.hpp"
#include "cairn/rover/route.hpp"
#include "cairn/rover/snap.hpp"
#include "cairn/rover/thin.hpp"

namespace cairn {

/// Plans for one rover on one site, as often as needed, but one job at a time.
class Planner {
 public:
  /// `site` must outlive the planner.
  static Job<Planner> create(const Site& site, Rover rover);

  [[nodiscard]] const MoveGraph& graph() const { return graph_; }

  /// The cheapest route through the waypoints in order. Throws `off_terrain`, `undrivable_waypoint` or `no_route`.
  Job<Route> plan(std::vector<Waypoint> waypoints);

 private:
  explicit Planner(MoveGraph graph) : graph_(std::move(graph)) {}

  [[nodiscard]] Anchor anchor_for(const Waypoint& waypoint, std::size_t index) const;
  Job<std::optional<Track>> search(Anchor from, Anchor to);
  /// Searches again with one rule lifted at a time, to name the setting that is in the way.
  [[nodiscard]] Job<std::string> why_blocked(Anchor from, Anchor to) const;

  MoveGraph graph_;
  PathSearch search_;
};

}  // namespace cairn
