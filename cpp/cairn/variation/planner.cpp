#include "cairn/variation/planner.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "cairn/files/ros_map.hpp"
#include "cairn/floorplan/regions.hpp"
#include "cairn/search/steps.hpp"

namespace cairn::variation {
namespace {

/// The root of two to 32 binary places, so that costs add up without rounding and equal paths tie exactly.
constexpr double diagonal = static_cast<double>(static_cast<std::int64_t>(std::numbers::sqrt2 * 0x1p32)) / 0x1p32;

double octile(Cell offset) {
  const int across = std::abs(offset.col);
  const int down = std::abs(offset.row);
  return std::abs(across - down) + diagonal * std::min(across, down);
}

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

Cell step_towards(Cell from, Cell to) {
  return {std::clamp(to.col - from.col, -1, 1), std::clamp(to.row - from.row, -1, 1)};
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
  co_await search_.grow_to(graph, goal);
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

Job<std::optional<Route>> GridPlanner::route_within(std::vector<Vec2> stops_m, double most_m) {
  std::vector<Cell> stops;
  double spare = most_m / map_->frame.cell_m;
  for (const Vec2 stop_m : stops_m) {
    stops.push_back(open_cell_at(stop_m).value());
    if (!are_joined(stops.front(), stops.back())) co_return std::nullopt;
    if (stops.size() > 1) spare -= octile(stops.back() - stops[stops.size() - 2]);
  }
  Route route{map_->frame, robot_diameter_m_, std::move(stops_m)};
  // The trees below are pruned by the budget, so no other search can reuse them.
  forget_tree();
  for (std::size_t next = 1; next < stops.size() && spare >= 0; ++next) {
    const Node goal = node_of(open_.size(), stops[next]);
    const WithinBudget graph{{open_}, search_, goal, spare + octile(stops[next] - stops[next - 1])};
    const std::optional<Path> path = co_await search_.find(graph, node_of(open_.size(), stops[next - 1]), goal);
    if (!path) co_return std::nullopt;
    spare = graph.most_cost - path->costs.back();
    route.legs.push_back(corners_along(*path, open_.size()));
  }
  if (spare < 0) co_return std::nullopt;
  co_return route;
}

Job<> GridPlanner::explore(Cell from, double reach_m) {
  begin_tree(from);
  const Surroundings graph{{open_}};
  const double reach = reach_m / map_->frame.cell_m + 1;
  co_await search_.grow_within(graph, reach);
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
}

}  // namespace cairn::variation
