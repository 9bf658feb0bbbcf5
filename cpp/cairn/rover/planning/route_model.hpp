#pragma once

#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/geo/position.hpp"
#include "cairn/rover/planning/grid/leg_search.hpp"
#include "cairn/rover/planning/grid/thin.hpp"
#include "cairn/rover/traversability/hazard.hpp"

namespace cairn {

/// Where the rover stands for a waypoint, and where the search takes over.
struct Berth {
  /// In grid coordinates.
  Vec2 point;
  double snap_m = 0;
  Node node = 0;
  /// Of driving from `point` to `node`, and back.
  double cost_out = 0;
  double cost_in = 0;

  [[nodiscard]] bool is_at(const Berth& other) const { return point == other.point && node == other.node; }
};

/// What the planner needs of a graph, be it of cells or of points.
class RouteModel {
 public:
  virtual ~RouteModel() = default;

  [[nodiscard]] virtual std::size_t node_count() const = 0;
  [[nodiscard]] virtual Vec2 grid_point_of(Node node) const = 0;
  /// Throws `off_terrain`, `undrivable_waypoint` or `bad_waypoints`.
  [[nodiscard]] virtual Berth berth_for(const Waypoint& waypoint, std::size_t index) const = 0;
  virtual Job<> grow_to(PathSearch& search, Node goal) const = 0;
  /// Where there is no path, `search.from_start()` is left holding all that can be reached.
  virtual Job<std::optional<Path>> find(LegSearch& search, Node start, Node goal, bool is_goal_fixed) const = 0;
  /// The points of the grid that the rover drives between, from one berth to the other.
  [[nodiscard]] virtual Job<std::vector<Vec2>> corners(Berth from, Berth to, const Path& path,
                                                       Shortcuts& shortcuts) const = 0;

  /// How many cells there may be between a node and the nearest that it is joined to.
  [[nodiscard]] virtual int node_spacing_cells() const = 0;
  /// Why the rover cannot go from a cell to the one beside it.
  [[nodiscard]] virtual Hazard barrier(Cell from, Cell to) const = 0;
};

}  // namespace cairn
