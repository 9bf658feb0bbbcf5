#pragma once

#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/base/json.hpp"
#include "cairn/base/random.hpp"
#include "cairn/files/pgm.hpp"
#include "support/files.hpp"

namespace cairn::test {

/// A map that checks configurations by brute force, and shares no code with the planner.
class Yard {
 public:
  static constexpr double cell_m = 0.1;
  static constexpr GridSize size{90, 70};
  static constexpr double unreachable = std::numeric_limits<double>::infinity();

  /// Open ground with scattered walls.
  explicit Yard(std::uint64_t seed, int wall_count = 7, double yaw_rad = 0) : yaw_rad_(yaw_rad) {
    Random random(seed);
    for (int wall = 0; wall < wall_count; ++wall) {
      const Cell centre{random.below(size.cols), random.below(size.rows)};
      add_wall(centre, wall % 2 == 0 ? Cell{random.below(15), 0} : Cell{0, random.below(15)});
    }
  }

  void add_wall(Cell centre, Cell reach) {
    size.for_each_near(centre, reach, [&](Cell cell) { greys_[cell] = 0; });
  }

  /// yard.yaml, with its bottom left corner at (-2, 1).
  [[nodiscard]] Files files() const {
    return {{"yard.yaml", fmt::format("image: yard.pgm\nresolution: {}\norigin: [-2, 1, {}]", cell_m, yaw_rad_)},
            {"yard.pgm", pgm_bytes(greys_)}};
  }

  static Vec2 position_of(const Json& pose) { return {pose["position"]["x"], pose["position"]["y"]}; }

  /// The shortest way through the stops, by Dijkstra's method.
  [[nodiscard]] double length_m(const std::vector<Vec2>& stops_m, double diameter_m) const {
    const int radius = static_cast<int>(std::ceil(diameter_m / 2 / cell_m));
    Grid<char> open(size);
    size.for_each_near({}, {size.cols, size.rows}, [&](Cell cell) { open[cell] = fits(cell, radius) ? 1 : 0; });
    double total_m = 0;
    for (std::size_t next = 1; next < stops_m.size(); ++next) {
      total_m += cell_m * distance(open, cell_of(stops_m[next - 1]), cell_of(stops_m[next]));
    }
    return total_m;
  }

  /// Paints a box or a disc in. Returns false if it meets a wall, the map's edge or an earlier obstacle.
  bool add_obstacle(const Json& spawn_pose, Vec2 size_m, bool is_disc) {
    const double yaw_rad = spawn_pose["orientation"]["yaw"];
    const Vec2 centre_m = position_of(spawn_pose);
    const auto covers = [&](const Shape& shape, Vec2 point_m) {
      const Vec2 inner = turned(point_m - shape.centre_m, -shape.yaw_rad) / (shape.size_m / 2);
      return shape.is_disc ? norm(inner) < 1 : std::max(std::abs(inner.x), std::abs(inner.y)) < 1;
    };
    const Shape shape{centre_m, size_m, yaw_rad, is_disc};
    bool is_clear = true;
    GridSize{101, 101}.for_each_near({}, {101, 101}, [&](Cell step) {
      const Vec2 point_m = centre_m + as_vector(step - Cell{50, 50}) * (norm(size_m) / 100);
      if (!covers(shape, point_m)) return;
      const Cell cell = cell_of(point_m);
      is_clear = is_clear && greys_.value_or(cell, 0) != 0;
      for (const Shape& other : shapes_) is_clear = is_clear && !covers(other, point_m);
      if (is_clear) greys_[cell] = 1;
    });
    shapes_.push_back(shape);
    return is_clear;
  }

 private:
  struct Shape {
    Vec2 centre_m;
    Vec2 size_m;
    double yaw_rad;
    bool is_disc;
  };

  static Vec2 turned(Vec2 v, double rad) {
    return {v.x * std::cos(rad) - v.y * std::sin(rad), v.x * std::sin(rad) + v.y * std::cos(rad)};
  }

  [[nodiscard]] Cell cell_of(Vec2 point_m) const {
    const Vec2 cells = turned(point_m - Vec2{-2, 1}, -yaw_rad_) / cell_m;
    return cell_at({cells.x, size.rows - cells.y});
  }

  [[nodiscard]] bool fits(Cell cell, int radius) const {
    for (int row = -radius; row <= radius; ++row) {
      for (int col = -radius; col <= radius; ++col) {
        if (row * row + col * col <= radius * radius && greys_.value_or(cell + Cell{col, row}, 0) < 254) return false;
      }
    }
    return true;
  }

  static double distance(Grid<char> open, Cell from, Cell to) {
    std::set<std::pair<double, Cell>> queue{{0, from}};
    while (!queue.empty()) {
      const auto [cost, cell] = queue.extract(queue.begin()).value();
      if (open.value_or(cell, 0) == 0) continue;
      if (cell == to) return cost;
      open[cell] = 0;
      size.for_each_near(cell, {1, 1}, [&](Cell next) {
        // NOLINTNEXTLINE(modernize-type-traits): no type trait is used here.
        if (open[next] != 0) queue.emplace(cost + norm(as_vector(next - cell)), next);
      });
    }
    return unreachable;
  }

  Grid<std::uint8_t> greys_{size, 254};
  double yaw_rad_;
  std::vector<Shape> shapes_;
};

/// The start, then the goals.
inline std::vector<Vec2> stops_of(const Json& configuration) {
  const Json& parameters = configuration["parameters"];
  std::vector<Vec2> stops{Yard::position_of(parameters["start_pose"])};
  if (parameters.contains("goal_pose")) stops.push_back(Yard::position_of(parameters["goal_pose"]));
  for (const Json& goal : parameters.value("goal_poses", Json::array())) stops.push_back(Yard::position_of(goal));
  return stops;
}

}  // namespace cairn::test
