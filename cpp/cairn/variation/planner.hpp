#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cairn/search/path_search.hpp"
#include "cairn/variation/map.hpp"

namespace cairn::variation {

class CornerGraph;

/// The cells at which a path starts, turns and ends.
using Leg = std::vector<Cell>;

/// Every cell of it.
std::vector<Cell> cells_along(const Leg& leg);

/// A robot's shortest way through its stops, from cell centre to cell centre.
struct Route {
  MapFrame frame;
  double robot_diameter_m = 0;
  /// The start, then each goal.
  std::vector<Vec2> stops_m;
  std::vector<Leg> legs;

  [[nodiscard]] double length_m() const;
  /// Where it starts, turns, stops and ends.
  [[nodiscard]] std::vector<Vec2> corners_m() const;
};

/// A route is made of straight and diagonal steps, so it cannot have just any length. This is the most diagonal steps
/// that one of such a length can have, or nothing if none has such a length.
std::optional<double> most_diagonal_steps(Interval length_m, double cell_m);

/// Shortest paths over eight neighbours, for a round robot on one map. A cell is open if no cell within the robot's
/// radius (rounded up to whole cells) is occupied, unknown or off the map.
class GridPlanner {
 public:
  GridPlanner(std::shared_ptr<const OccupancyMap> map, double robot_diameter_m);

  [[nodiscard]] const OccupancyMap& map() const { return *map_; }
  [[nodiscard]] double robot_diameter_m() const { return robot_diameter_m_; }
  [[nodiscard]] int radius_cells() const { return radius_cells_; }

  [[nodiscard]] bool is_open(Cell cell) const { return open_[cell] != 0; }
  /// Nothing unless the robot fits there.
  [[nodiscard]] std::optional<Cell> open_cell_at(Vec2 point_m) const;
  /// Of open cells, on the bare map.
  [[nodiscard]] bool are_joined(Cell a, Cell b) const { return regions_[a] == regions_[b]; }
  /// Of open cells, past any that are blocked. It is far less work than a search that finds no way.
  [[nodiscard]] bool are_still_joined(Cell a, Cell b);

  /// Between open cells. Searches that start where the last one did go on with its tree.
  Job<std::optional<Leg>> leg(Cell from, Cell to);
  /// Through stops that are open and joined.
  Job<Route> route(std::vector<Vec2> stops_m);
  /// Through open stops. Gives up as soon as it is plain that there is no route so short.
  Job<std::optional<Route>> route_within(std::vector<Vec2> stops_m, double most_m);
  /// The length that `route_within` would give, to nine figures, if it is among those wanted. Over many calls it is far
  /// less work.
  Job<std::optional<double>> length_within(std::vector<Vec2> stops_m, Interval wanted_m);

  /// Finds the way to every cell within `reach_m` at once. `explored_m` then gives each length, and `leg` each path.
  Job<> explore(Cell from, double reach_m);
  [[nodiscard]] std::optional<double> explored_m(Cell to) const;

  /// Which of several shortest paths a tree holds depends on what was asked of it before.
  void forget_tree() { root_.reset(); }

  /// How many cells and corners all its searches have expanded.
  [[nodiscard]] std::uint64_t expansions() const { return expansions_; }

  /// Closes open cells for as long as it lives.
  class BlockedCells {
   public:
    BlockedCells(GridPlanner& planner, std::vector<Cell> cells);
    BlockedCells(const BlockedCells&) = delete;
    BlockedCells& operator=(const BlockedCells&) = delete;
    ~BlockedCells() { set(1); }

   private:
    void set(std::uint8_t is_open);

    GridPlanner& planner_;
    std::vector<Cell> cells_;
  };
  /// Its earlier name, which programs may still use.
  using Closure = BlockedCells;

 private:
  /// The cells of some stops, and how much longer than over open ground a route through them may be, in cells.
  struct Budget {
    std::vector<Cell> stops;
    double spare = 0;
  };

  void begin_tree(Cell root);
  /// Its `spare` is negative if it is plain without a search that there is no route so short.
  [[nodiscard]] Budget budget_for(const std::vector<Vec2>& stops_m, double most_m) const;
  Job<std::optional<Path>> path_within(Cell from, Cell to, double most_cost);
  Job<std::optional<double>> cost_within(Cell from, Cell to, double most_cost);

  std::shared_ptr<const OccupancyMap> map_;
  double robot_diameter_m_;
  int radius_cells_;
  Grid<std::uint8_t> open_;
  Grid<std::uint32_t> regions_;
  PathSearch search_;
  std::optional<Cell> root_;
  /// In cells. The tree holds all that is this near its root.
  double explored_ = -1;
  std::shared_ptr<CornerGraph> corners_;
  std::uint64_t expansions_ = 0;
  /// What that count was when cells were last closed or opened.
  std::uint64_t expansions_at_change_ = 0;
};

}  // namespace cairn::variation
