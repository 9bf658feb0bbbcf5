#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cairn/obstacles/mask.hpp"
#include "cairn/search/path_search.hpp"
#include "cairn/search/steps.hpp"

namespace cairn::obstacles {

enum class CostModel : std::uint8_t { elevation, slope_uphill, energy, distance };

struct Objective {
  CostModel model;
  std::string_view name;
  /// Its name in a scene's files.
  std::string_view solver;
  double weight;
};

inline constexpr auto objectives = std::to_array<Objective>({
    {CostModel::elevation, "elevation", "astar_elevation", 62.4},
    {CostModel::slope_uphill, "slope_uphill", "astar_slope", 8886.2},
    {CostModel::energy, "energy", "astar_energy", 1125.3},
    {CostModel::distance, "distance", "astar_distance", 0},
});

/// Those that every scene is solved for.
inline constexpr auto scene_objectives = std::span(objectives).first<3>();

/// Also takes PASSAGE's "slope".
const Objective& objective_named(std::string_view name);

inline constexpr double passage_pixel_size_m = 30;

/// How a route may move, whatever it costs.
struct Rules {
  double pixel_size_m = passage_pixel_size_m;
  Corners corners = Corners::cut;
};

/// The ground that routes are found on: heights, and cells that may not be entered.
class World {
 public:
  /// Cells with no height are blocked.
  World(Grid<double> height_m, Rules rules);

  /// Blocks the mask's cells or, given a penalty, sets them that far above the highest ground.
  void add_obstacles(const Mask& mask, std::optional<double> penalty_m = {});

  [[nodiscard]] GridSize size() const { return height_m_.size(); }
  [[nodiscard]] const Grid<double>& height_m() const { return height_m_; }
  /// Over the whole grid, blocked cells included.
  [[nodiscard]] Interval height_range_m() const { return height_range_m_; }
  [[nodiscard]] const Mask& blocked() const { return blocked_; }
  [[nodiscard]] Rules rules() const { return rules_; }
  [[nodiscard]] const Grid<std::uint8_t>& open_steps() const { return open_steps_; }

 private:
  void measure();
  void find_open_steps() { open_steps_ = open_steps_among(blocked_, rules_.corners == Corners::cut); }

  Grid<double> height_m_;
  Interval height_range_m_;
  Mask blocked_;
  Grid<std::uint8_t> open_steps_;
  Rules rules_;
};

/// A world's cells, each joined to its eight neighbours at the costs of one objective.
class CostGraph {
 public:
  /// `world` must outlive the graph.
  CostGraph(const World& world, const Objective& objective);

  [[nodiscard]] std::size_t node_count() const { return size_.cell_count(); }
  [[nodiscard]] Node node_at(Cell cell) const { return static_cast<Node>(size_.index_of(cell)); }

  /// Between neighbours, evaluated in PASSAGE's order so that the sum is the same to the last bit.
  [[nodiscard]] double step_cost(Cell from, Cell to) const {
    const double run_m = from.col != to.col && from.row != to.row ? diagonal_m_ : straight_m_;
    const double height_m = world_->height_m()[to];
    const double gain_m = std::max(0.0, height_m - world_->height_m()[from]);
    switch (model_) {
      case CostModel::elevation:
        return run_m * (1 + weight_ * ((height_m - lowest_m_) / relief_m_));
      case CostModel::slope_uphill:
        return run_m * (1 + weight_ * (gain_m / relief_m_));
      case CostModel::energy:
        return run_m + weight_ * gain_m;
      default:
        return run_m;
    }
  }

  /// On ground that is not level, most steps cost several times their length.
  [[nodiscard]] double bucket_width() const { return model_ == CostModel::distance ? straight_m_ : 6 * straight_m_; }
  /// Its earlier name, which programs may still use.
  [[nodiscard]] double grain() const { return bucket_width(); }

  template <class Visit>
  [[gnu::always_inline]] void for_each_edge(Node node, Visit visit) const {
    for_each_step<false>(node, visit);
  }

  /// At `step_cost` but for rounding, with no division. Between open cells a step is allowed both ways or neither.
  template <bool is_reversed, class Visit>
  [[gnu::always_inline]] void for_each_step(Node node, Visit& visit) const {
    const double here_m = height_m_[node];
    const auto each_at = [&](auto burden_m) __attribute__((always_inline)) {
      steps_.for_each(node, open_steps_[node], visit,
                      [&, height_m = height_m_.data(), rates = rates_](std::size_t step, std::size_t next) {
                        const auto [run_m, per_burden_m] = rates[step / 4];
                        return run_m + per_burden_m * (is_reversed ? burden_m(height_m[next], here_m)
                                                                   : burden_m(here_m, height_m[next]));
                      });
    };
    if (model_ == CostModel::elevation) {
      each_at([lowest_m = lowest_m_](double /*from_m*/, double to_m) { return to_m - lowest_m; });
    } else {
      each_at([](double from_m, double to_m) { return greater(from_m, to_m) - from_m; });
    }
  }

  /// The shortest way over open ground, and the climb that no way avoids.
  [[nodiscard]] double least_cost(Node from, Node to) const {
    const Cell offset = size_.cell_of(to) - size_.cell_of(from);
    const auto [diagonals, steps] = std::minmax({std::abs(offset.col), std::abs(offset.row)});
    return diagonals * diagonal_m_ + (steps - diagonals) * straight_m_ +
           least_cost_per_gain_m_ * greater(0.0, height_m_[to] - height_m_[from]);
  }

 private:
  /// The two parts of a step's cost: one for its length, and one for each metre of height or of climb.
  struct Rate {
    double run_m = 0;
    double per_burden_m = 0;
  };

  const World* world_;
  std::span<const double> height_m_;
  std::span<const std::uint8_t> open_steps_;
  GridSize size_;
  Steps<eight_neighbours> steps_;
  CostModel model_;
  double weight_;
  double straight_m_;
  double diagonal_m_;
  double lowest_m_;
  double relief_m_;
  double least_cost_per_gain_m_ = 0;
  /// Straight, then diagonal.
  std::array<Rate, 2> rates_;
};

struct GridRoute {
  /// From the start to the goal.
  std::vector<Cell> cells;
  double cost = 0;
  /// How often the search followed the edges of a cell, from either end.
  std::size_t expansions = 0;
};

/// The cheapest route, or nothing if there is none. The endpoints must be on the grid.
Job<std::optional<GridRoute>> find_route(PathSearch& search, const World& world, Objective objective, Endpoints ends);

/// Whether a route has a cell in the mask. Its cells must be on the grid.
bool touches(std::span<const Cell> route, const Mask& mask);

}  // namespace cairn::obstacles
