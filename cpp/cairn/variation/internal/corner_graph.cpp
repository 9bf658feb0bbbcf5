#include "cairn/variation/internal/corner_graph.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cairn::variation {
namespace {

constexpr std::size_t most_landmarks = 24;

/// Each is a quarter turn from the last.
constexpr std::array<Cell, 4> sides{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}};

/// Whether a wall beside the cell ends there, so that a path may have to turn round it.
bool is_at_wall_end(const Grid<std::uint8_t>& open, Cell cell) {
  return std::ranges::any_of(sides, [&](Cell side) {
    const Cell along{side.row, side.col};
    return open[cell + side] == 0 && (open[cell + side + along] != 0 || open[cell + side - along] != 0);
  });
}

}  // namespace

/// The corners, and then the start and the goal.
struct CornerGraph::Query {
  CornerGraph& graph;
  std::array<Cell, 2> ends;
  double most;

  [[nodiscard]] Node start() const { return static_cast<Node>(graph.corners_.size()); }
  [[nodiscard]] Node goal() const { return start() + 1; }
  [[nodiscard]] Cell cell_of(Node node) const { return node < start() ? graph.corners_[node] : ends[node - start()]; }

  [[nodiscard]] std::size_t node_count() const { return graph.corners_.size() + ends.size(); }
  [[nodiscard]] double least_cost(Node from, Node to) const { return octile(cell_of(to) - cell_of(from)); }

  template <class Visit>
  void for_each_edge(Node node, Visit visit) const {
    if (node == goal() || graph.search_.cost_to(node) + least_cost(node, goal()) > most) return;
    if (node == start()) {
      for (const Edge& edge : graph.edges_from(ends[0])) visit(edge.to, edge.length);
      return;
    }
    std::optional<std::vector<Edge>>& edges = graph.edges_[node];
    if (!edges) edges = graph.edges_from(cell_of(node));
    for (const Edge& edge : *edges) visit(edge.to, edge.length);
    visit(goal(), graph.lengths_to_goal_[node]);
  }
};

CornerGraph::CornerGraph(const Grid<std::uint8_t>& open) : kinds_(open.size(), closed), runs_(open.size()) {
  open.size().for_each_near({}, {open.size().cols, open.size().rows}, [&](Cell cell) {
    if (open[cell] == 0) return;
    kinds_[cell] = is_at_wall_end(open, cell) ? corner : plain;
    if (kinds_[cell] == corner) corners_.push_back(cell);
  });
  edges_.resize(corners_.size());
  measure_runs();
}

void CornerGraph::measure_runs() {
  const GridSize size = kinds_.size();
  const auto measure = [&](Cell cell, std::size_t first_side) {
    if (kinds_[cell] == closed) return;
    for (const std::size_t side : {first_side, first_side + 1}) {
      const Cell next = cell + sides[side];
      runs_[cell][side] = static_cast<std::uint8_t>(kinds_[next] == plain ? std::min(runs_[next][side] + 1, 255) : 1);
    }
  };
  // Runs to the left and up follow from the cells before, and the other two from the cells after.
  size.for_each_near({}, {size.cols, size.rows}, [&](Cell cell) {
    measure(cell, 0);
    measure(Cell{size.cols - 1, size.rows - 1} - cell, 2);
  });
}

int CornerGraph::run(Cell from, std::size_t side) const {
  int steps = runs_[from][side];
  while (steps % 255 == 0 && kinds_[from + sides[side] * steps] == plain)
    steps += runs_[from + sides[side] * steps][side];
  return steps;
}

bool CornerGraph::is_clear(Cell from, Cell to) const {
  while (from != to && kinds_[from] != closed) from = from + step_towards(from, to);
  return from == to;
}

Node CornerGraph::node_at(Cell corner_cell) const {
  const auto by_row = [](Cell cell) { return std::pair{cell.row, cell.col}; };
  return static_cast<Node>(std::ranges::lower_bound(corners_, by_row(corner_cell), {}, by_row) - corners_.begin());
}

std::vector<CornerGraph::Edge> CornerGraph::edges_from(Cell from) const {
  std::vector<Edge> edges;
  const auto add_if_corner = [&](Cell cell) {
    if (kinds_[cell] == corner) edges.push_back({node_at(cell), octile(cell - from)});
  };
  add_if_corner(from);
  for (std::size_t side = 0; side < sides.size(); ++side) {
    add_if_corner(from + sides[side] * run(from, side));
    // Walks the diagonal between two sides, and looks out along both, but never past where an earlier look ended.
    const std::size_t next_side = (side + 1) % sides.size();
    std::array looks{std::pair{side, run(from, side)}, std::pair{next_side, run(from, next_side)}};
    const Cell step = sides[side] + sides[next_side];
    Cell cell = from + step;
    for (; kinds_[cell] == plain; cell = cell + step) {
      for (auto& [towards, shortest_run] : looks) {
        const int steps = run(cell, towards);
        if (steps < shortest_run) add_if_corner(cell + sides[towards] * steps);
        shortest_run = std::min(shortest_run, steps);
      }
    }
    add_if_corner(cell);
  }
  return edges;
}

Interval CornerGraph::bounds(Cell from, Cell to) const {
  Interval length{octile(to - from), HUGE_VAL};
  if (landmarks_.empty()) return length;
  if (is_clear(from, to)) return {length.low, length.low};
  const std::array edges{edges_from(from), edges_from(to)};
  for (const std::vector<double>& landmark : landmarks_) {
    std::array ways{HUGE_VAL, HUGE_VAL};
    for (std::size_t end = 0; end < ways.size(); ++end) {
      for (const Edge& edge : edges[end]) ways[end] = std::min(ways[end], landmark[edge.to] + edge.length);
    }
    // The triangle inequality, both ways round.
    if (std::isinf(ways[0] + ways[1])) continue;
    length = length.within({std::abs(ways[0] - ways[1]), ways[0] + ways[1]});
  }
  return length;
}

Job<std::optional<double>> CornerGraph::length(Cell from, Cell to, double most) {
  if (is_clear(from, to)) co_return octile(to - from) <= most ? std::optional(octile(to - from)) : std::nullopt;
  lengths_to_goal_.assign(corners_.size(), HUGE_VAL);
  for (const Edge& edge : edges_from(to)) lengths_to_goal_[edge.to] = edge.length;
  Query query{*this, {from, to}, most};
  const std::optional<Path> path = co_await search_.find(query, query.start(), query.goal());
  expansions_ += search_.expansions();
  if (!path || path->costs.back() > most) co_return std::nullopt;

  // A landmark takes a search of all corners, so one is added each time that queries have been as much work.
  if (landmarks_.size() < most_landmarks && expansions_ > (2 * landmarks_.size() + 1) * corners_.size()) {
    query.most = HUGE_VAL;
    search_.begin_tree(query.node_count(), path->nodes[path->nodes.size() / 2]);
    co_await search_.grow_within(query);
    expansions_ += search_.expansions();
    std::vector<double>& lengths = landmarks_.emplace_back();
    for (Node node = 0; node < query.start(); ++node) lengths.push_back(search_.cost_to(node));
  }
  co_return path->costs.back();
}

}  // namespace cairn::variation
