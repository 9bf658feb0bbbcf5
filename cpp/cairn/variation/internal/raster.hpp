#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cairn/variation/planner.hpp"

namespace cairn::variation {

/// A square lattice along the axes of a map, from its origin.
struct Lattice {
  double step_m = 0;
  Vec2 offset_m;
  Place place;
};

/// The points of a lattice at which a robot fits, row by row from the bottom, and the ways between them.
class Raster {
 public:
  struct Hop {
    std::size_t to = 0;
    double length_m = 0;
  };

  /// With `start_m`, at which the robot fits, that is the only start.
  Raster(GridPlanner& planner, const Lattice& lattice, std::optional<Vec2> start_m);

  [[nodiscard]] std::size_t goal_count() const { return goal_count_; }
  [[nodiscard]] std::vector<std::size_t> starts() const;
  [[nodiscard]] Vec2 position_m(std::size_t point) const { return points_[point].position_m; }

  /// To every other point whose way has such a length. The planner is left with the tree.
  Job<std::vector<Hop>> hops_within(std::size_t from, Interval length_m);

  /// The start and so many other points, each within `radius_m` of the one before, whose route has such a length; or
  /// nothing. It prefers even legs, and then the points that earlier tours used least.
  Job<std::vector<Vec2>> tour(std::size_t from, std::size_t goals, double radius_m, Interval length_m);

 private:
  struct Point {
    Vec2 position_m;
    Cell cell;
    /// No way from here to another point is longer.
    double farthest_m = std::numeric_limits<double>::infinity();
    /// No way between two points that are joined to this one is longer.
    std::optional<double> longest_leg_m;
    int visits = 0;
  };

  struct Tour {
    std::vector<std::size_t> points;
    std::size_t goals = 0;
    double radius_m = 0;
    Interval length_m;
    /// How many more hops the search may weigh.
    std::ptrdiff_t budget = 0;
  };

  [[nodiscard]] bool is_goal_for(std::size_t from, std::size_t to) const;
  Job<std::vector<Hop>> hops_near(std::size_t from, double radius_m);
  Job<> bound_legs(std::size_t from);
  Job<bool> extend(Tour& tour, double so_far_m);

  GridPlanner& planner_;
  double step_m_;
  /// The goals, then any start of its own.
  std::vector<Point> points_;
  std::size_t goal_count_ = 0;
  std::map<std::pair<std::size_t, double>, std::vector<Hop>> near_hops_;
  std::size_t kept_hops_ = 0;
};

}  // namespace cairn::variation
