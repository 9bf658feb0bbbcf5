#include "cairn/rover/planning/points/point_graph.hpp"

namespace cairn {

PointGraph::PointGraph(const Nodes& nodes, const NeighbourGraph* neighbours, const Rover& rover)
    : nodes_(nodes),
      neighbours_(neighbours),
      max_slope_rad_(to_radians(rover.max_slope_deg)),
      multipliers_{rover.downhill_multiplier, rover.slope_multiplier},
      least_costs_per_m_{multipliers_[0] / max_slope_rad_, multipliers_[1] / max_slope_rad_},
      z_scale_(rover.z_scale) {
  if (neighbours != nullptr) return;
  for (Node from = 0; from < node_count(); ++from) {
    for_each_edge(from, [&](Node to, double weight) {
      const double length_m = norm(offset_m(from, to));
      if (weight < cost_per_m_ * length_m) cost_per_m_ = weight / length_m;
    });
  }
}

Node PointGraph::nearest_to(Vec2 crs_point) const {
  const Vec2 scale{nodes_.metres_per_unit[0], nodes_.metres_per_unit[1]};
  Rank nearest{HUGE_VAL, 0};
  for (Node node = 0; const Point3& point : nodes_.points) {
    const Vec2 offset = (Vec2{point[0], point[1]} - crs_point) * scale;
    if (dot(offset, offset) < nearest.first) [[unlikely]]
      nearest = {dot(offset, offset), node};
    ++node;
  }
  return nearest.second;
}

}  // namespace cairn
