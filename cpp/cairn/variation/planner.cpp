#include "cairn/variation/planner.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "cairn/files/ros_map.hpp"
#include "cairn/floorplan/regions.hpp"
#include "cairn/search/steps.hpp"
#include "cairn/variation/internal/corner_graph.hpp"

namespace cairn::variation {
namespace {

/// Expanding one cell in a search is about as much work as looking for corners in this many.
constexpr std::uint64_t cells_per_expansion = 32;

Node node_of(GridSize size, Cell cell) { return static_cast<Node>(size.index_of(cell)); }

/// The cells on the map's edge are never open, so every neighbour exists.
struct OpenCells {
  const Grid<std::uint8_t>& open;

  [[nodiscard]] std::size_t node_count() const { return open.values().size(); }
  [[nodiscard]] double least_cost(Node from, Node to) const {
    const auto cols = static_cast<Node>(open.size().cols);
    return octile({static_cast<int>(to % cols - from % cols), static_cast<int>(to / cols - from / cols)});
  }

  template <class Visit>
  void for_each_edge(Node node, Visit visit) const {
    const auto row = static_cast<Node>(open.size().cols);
    for (const Node next : {node - 1, node + 1, node - row, node + row}) {
      if (open.values()[next] != 0) visit(next, 1.0);
    }
    for (const Node next : {node - row - 1, node - row + 1, node + row - 1, node + row + 1}) {
      if (open.values()[next] != 0) visit(next, diagonal);
    }
  }
};

/// For a search of everything near, in which the order does not matter. A closed cell is one that costs too much.
struct Surroundings : OpenCells {
  Steps<eight_neighbours> steps{open.size()};

  static double bucket_width() { return 1; }

  template <class Visit>
  [[gnu::always_inline]] void for_each_edge(Node node, Visit visit) const {
    static constexpr std::array<std::array<double, 2>, 2> costs{{{HUGE_VAL, 1}, {HUGE_VAL, diagonal}}};
    steps.for_each(node, 0xFF, visit, [is_open = open.values().data()](std::size_t step, std::size_t next) {
      return costs[step / 4][is_open[next]];
    });
  }
};

/// Without the nodes from which no path could reach `goal` at a total of `most_cost`.
struct WithinBudget : OpenCells {
  const PathSearch& search;
  Node goal;
  double most_cost;

  template <class Visit>
  void for_each_edge(Node node, Visit visit) const {
    if (search.cost_to(node) + least_cost(node, goal) <= most_cost) OpenCells::for_each_edge(node, visit);
  }
};

/// For each cell, how many rows away the nearest in its column is that is not free.
Grid<int> column_clearances(const Grid<std::uint8_t>& states) {
  const GridSize size = states.size();
  Grid<int> clearances(size);
  size.for_each_near({}, {size.cols, size.rows}, [&](Cell cell) {
    if (states[cell] == ros_map::free) clearances[cell] = clearances.value_or(cell - Cell{0, 1}, 0) + 1;
  });
  for (int row = size.rows - 1; row >= 0; --row) {
    for (Cell cell{0, row}; cell.col < size.cols; ++cell.col) {
      clearances[cell] = std::min(clearances[cell], clearances.value_or(cell + Cell{0, 1}, 0) + 1);
    }
  }
  return clearances;
}

/// Exact, and linear in the cells whatever the radius: each column shuts a stretch of each row near its walls.
Grid<std::uint8_t> inflate(const Grid<std::uint8_t>& states, int radius) {
  const Grid<int> clearances = column_clearances(states);
  const auto half_chord = [&](double rows) {
    return rows > radius ? -1 : static_cast<int>(std::sqrt(1.0 * radius * radius - rows * rows));
  };
  const GridSize size = states.size();
  Grid<std::uint8_t> open(size, 1);
  for (int row = 0; row < size.rows; ++row) {
    for (const auto& [first, step] : {std::pair{0, 1}, std::pair{size.cols - 1, -1}}) {
      int reach = radius;
      for (Cell cell{first, row}; size.contains(cell); cell.col += step) {
        reach = std::max(reach - 1, half_chord(clearances[cell]));
        if (reach >= 0) open[cell] = 0;
      }
    }
  }
  return open;
}

Leg corners_along(const Path& path, GridSize size) {
  Leg leg;
  for (const Node node : path.nodes) {
    const Cell cell = size.cell_of(node);
    if (leg.size() >= 2 && step_towards(leg[leg.size() - 2], leg.back()) == cell - leg.back()) leg.pop_back();
    leg.push_back(cell);
  }
  return leg;
}

}  // namespace

std::vector<Cell> cells_along(const Leg& leg) {
  std::vector<Cell> cells{leg.front()};
  for (const Cell corner : leg) {
    while (cells.back() != corner) cells.push_back(cells.back() + step_towards(cells.back(), corner));
  }
  return cells;
}

double Route::length_m() const {
  double cells = 0;
  for (const Leg& leg : legs) {
    for (std::size_t next = 1; next < leg.size(); ++next) cells += norm(as_vector(leg[next] - leg[next - 1]));
  }
  return cells * frame.cell_m;
}

std::vector<Vec2> Route::corners_m() const {
  std::vector<Vec2> corners;
  for (const Leg& leg : legs) {
    if (!corners.empty()) corners.pop_back();
    for (const Cell cell : leg) corners.push_back(frame.to_world(centre_of(cell)));
  }
  return corners;
}

std::optional<double> most_diagonal_steps(Interval length_m, double cell_m) {
  // Some mix of so many steps would fit all but the narrowest interval.
  constexpr int most_tried = 100'000;
  const double most = std::floor(length_m.high / cell_m / std::numbers::sqrt2);
  for (int fewer = 0; fewer <= most; ++fewer) {
    const double diagonals = most - fewer;
    const double straights = std::floor(length_m.high / cell_m - diagonals * std::numbers::sqrt2);
    if (fewer == most_tried || (straights + diagonals * std::numbers::sqrt2) * cell_m >= length_m.low) return diagonals;
  }
  return std::nullopt;
}

GridPlanner::GridPlanner(std::shared_ptr<const OccupancyMap> map, double robot_diameter_m)
    : map_(std::move(map)),
      robot_diameter_m_(robot_diameter_m),
      radius_cells_(static_cast<int>(std::clamp(std::ceil(robot_diameter_m / 2 / map_->frame.cell_m), 1.0, 1e6))),
      open_(inflate(map_->states, radius_cells_)),
      regions_(regions_of(open_.size(), [&](Cell cell) { return is_open(cell); })) {}

std::optional<Cell> GridPlanner::open_cell_at(Vec2 point_m) const {
  const std::optional<Cell> cell = map_->frame.cell_under(point_m);
  return cell && is_open(*cell) ? cell : std::nullopt;
}

bool GridPlanner::are_still_joined(Cell a, Cell b) {
  // Floods from `a` by whole runs of a row, which are closed for as long as this takes.
  using Run = std::span<std::uint8_t>;
  std::vector<Run> runs;
  const Run cells = open_.values();
  const auto flood_run_at = [&](Run::iterator seed) {
    constexpr std::uint8_t shut = 0;
    const auto first = std::find(std::reverse_iterator(seed), cells.rend(), shut).base();
    std::ranges::fill(runs.emplace_back(first, std::find(seed, cells.end(), shut)), shut);
  };
  flood_run_at(cells.begin() + (&open_[a] - cells.data()));
  for (std::size_t next = 0; next < runs.size() && is_open(b); ++next) {
    for (const int row_offset : {-open_.size().cols, open_.size().cols}) {
      auto beside = cells.begin() + (runs[next].data() - cells.data() + row_offset - 1);
      const auto end = beside + std::ssize(runs[next]) + 2;
      while ((beside = std::find(beside, end, std::uint8_t{1})) != end) flood_run_at(beside);
    }
  }
  const bool is_reached = !is_open(b);
  for (const Run run : runs) std::ranges::fill(run, 1);
  return is_reached;
}

void GridPlanner::begin_tree(Cell root) {
  if (root_ == root) return;
  search_.begin_tree(open_.values().size(), node_of(open_.size(), root));
  root_ = root;
  explored_ = -1;
}

Job<std::optional<Leg>> GridPlanner::leg(Cell from, Cell to) {
  begin_tree(from);
  const OpenCells graph{open_};
  const Node goal = node_of(open_.size(), to);
  const std::size_t before = search_.expansions();
  co_await search_.grow_to(graph, goal);
  expansions_ += search_.expansions() - before;
  if (!search_.is_settled(goal)) co_return std::nullopt;
  const bool is_explored = search_.cost_to(goal) <= explored_;
  co_return corners_along(is_explored ? search_.retrace(graph, goal) : search_.path_to(goal), open_.size());
}

Job<Route> GridPlanner::route(std::vector<Vec2> stops_m) {
  Route route{map_->frame, robot_diameter_m_, std::move(stops_m)};
  for (std::size_t next = 1; next < route.stops_m.size(); ++next) {
    const Cell from = open_cell_at(route.stops_m[next - 1]).value();
    route.legs.push_back((co_await leg(from, open_cell_at(route.stops_m[next]).value())).value());
  }
  co_return route;
}

GridPlanner::Budget GridPlanner::budget_for(const std::vector<Vec2>& stops_m, double most_m) const {
  Budget budget{.spare = most_m / map_->frame.cell_m};
  for (const Vec2 stop_m : stops_m) {
    const Cell stop = open_cell_at(stop_m).value();
    if (!budget.stops.empty()) {
      if (!are_joined(budget.stops.back(), stop)) return {.spare = -1};
      budget.spare -= octile(stop - budget.stops.back());
    }
    budget.stops.push_back(stop);
  }
  return budget;
}

Job<std::optional<Path>> GridPlanner::path_within(Cell from, Cell to, double most_cost) {
  // This tree is pruned by the budget, so no other search can reuse it.
  forget_tree();
  const Node goal = node_of(open_.size(), to);
  const WithinBudget graph{{open_}, search_, goal, most_cost};
  std::optional<Path> path = co_await search_.find(graph, node_of(open_.size(), from), goal);
  expansions_ += search_.expansions();
  co_return path;
}

Job<std::optional<Route>> GridPlanner::route_within(std::vector<Vec2> stops_m, double most_m) {
  Budget budget = budget_for(stops_m, most_m);
  Route route{map_->frame, robot_diameter_m_, std::move(stops_m)};
  for (std::size_t next = 1; next < budget.stops.size() && budget.spare >= 0; ++next) {
    const double most_cost = budget.spare + octile(budget.stops[next] - budget.stops[next - 1]);
    const std::optional<Path> path = co_await path_within(budget.stops[next - 1], budget.stops[next], most_cost);
    if (!path) co_return std::nullopt;
    budget.spare = most_cost - path->costs.back();
    route.legs.push_back(corners_along(*path, open_.size()));
  }
  if (budget.spare < 0) co_return std::nullopt;
  co_return route;
}

Job<std::optional<double>> GridPlanner::cost_within(Cell from, Cell to, double most_cost) {
  // The corners are looked for only once searching the cells has been as much work as that will be.
  if (!corners_ && (expansions_ - expansions_at_change_) * cells_per_expansion < open_.values().size()) {
    const std::optional<Path> path = co_await path_within(from, to, most_cost);
    co_return path ? std::optional(path->costs.back()) : std::nullopt;
  }
  if (!corners_) corners_ = std::make_shared<CornerGraph>(open_);
  const std::size_t before = corners_->expansions();
  const std::optional<double> cost = co_await corners_->length(from, to, most_cost);
  expansions_ += corners_->expansions() - before;
  co_return cost;
}

Job<std::optional<double>> GridPlanner::length_within(std::vector<Vec2> stops_m, Interval wanted_m) {
  const Budget budget = budget_for(stops_m, wanted_m.high);
  if (budget.spare < 0) co_return std::nullopt;
  const std::vector<Cell>& stops = budget.stops;
  // Bounds on the way from each stop to the last.
  std::vector<Interval> rests(stops.size(), {0, 0});
  for (std::size_t next = stops.size() - 1; next > 0; --next) {
    const Interval leg = corners_ ? corners_->bounds(stops[next - 1], stops[next])
                                  : Interval{octile(stops[next] - stops[next - 1]), HUGE_VAL};
    rests[next - 1] = {rests[next].low + leg.low, rests[next].high + leg.high};
  }
  const double cell_m = map_->frame.cell_m;
  const Interval wanted{wanted_m.low / cell_m, wanted_m.high / cell_m};
  double total = 0;
  for (std::size_t at = 0; total + rests[at].low <= wanted.high && total + rests[at].high >= wanted.low; ++at) {
    if (at + 1 == stops.size()) co_return std::optional(total * cell_m);
    const std::optional<double> cost =
        co_await cost_within(stops[at], stops[at + 1], wanted.high - total - rests[at + 1].low);
    if (!cost) break;
    total += *cost;
  }
  co_return std::nullopt;
}

Job<> GridPlanner::explore(Cell from, double reach_m) {
  begin_tree(from);
  const Surroundings graph{{open_}};
  const double reach = reach_m / map_->frame.cell_m + 1;
  const std::size_t before = search_.expansions();
  co_await search_.grow_within(graph, reach);
  expansions_ += search_.expansions() - before;
  explored_ = std::max(explored_, reach);
}

std::optional<double> GridPlanner::explored_m(Cell to) const {
  const Node node = node_of(open_.size(), to);
  return search_.is_settled(node) ? std::optional(search_.cost_to(node) * map_->frame.cell_m) : std::nullopt;
}

GridPlanner::BlockedCells::BlockedCells(GridPlanner& planner, std::vector<Cell> cells)
    : planner_(planner), cells_(std::move(cells)) {
  std::erase_if(cells_, [&](Cell cell) { return !planner.is_open(cell); });
  set(0);
}

void GridPlanner::BlockedCells::set(std::uint8_t is_open) {
  for (const Cell cell : cells_) planner_.open_[cell] = is_open;
  planner_.forget_tree();
  if (cells_.empty()) return;
  planner_.corners_.reset();
  planner_.expansions_at_change_ = planner_.expansions_;
}

}  // namespace cairn::variation
