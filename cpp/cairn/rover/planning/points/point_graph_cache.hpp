#pragma once

#include <memory>

#include "cairn/rover/planning/points/point_graph.hpp"

namespace cairn {

/// Keeps one site's nodes and their neighbours for as long as the rover's settings leave them as they are.
class PointGraphCache {
 public:
  /// The graph lasts until this is asked about another rover.
  Job<PointGraph> graph_for(const Site& site, Rover rover);

 private:
  /// Of a terrain model, where the site's own are missing or otherwise thinned.
  std::unique_ptr<Nodes> own_nodes_;
  std::unique_ptr<NeighbourGraph> neighbours_;
  const Nodes* neighbours_of_ = nullptr;
};

}  // namespace cairn
