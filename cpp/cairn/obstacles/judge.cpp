#include "cairn/obstacles/judge.hpp"

#include "cairn/base/error.hpp"
#include "cairn/obstacles/percentile.hpp"

namespace cairn::obstacles {
namespace {

/// From each cell of `from` to the nearest of `to`.
std::vector<double> nearest_distances(std::span<const Cell> from, std::span<const Cell> to) {
  std::vector<Cell> by_col(to.begin(), to.end());
  std::ranges::sort(by_col);
  std::vector<double> distances;
  for (const Cell cell : from) {
    int least_square = std::numeric_limits<int>::max();
    const auto look_through = [&](auto next, const auto& end) {
      for (; next != end && (next->col - cell.col) * (next->col - cell.col) < least_square; ++next) {
        const Cell offset = *next - cell;
        least_square = std::min(least_square, offset.col * offset.col + offset.row * offset.row);
      }
    };
    const auto nearby = std::ranges::lower_bound(by_col, cell);
    look_through(nearby, by_col.end());
    look_through(std::reverse_iterator(nearby), by_col.rend());
    distances.push_back(std::sqrt(least_square));
  }
  return distances;
}

std::string cell_text(Cell cell) { return fmt::format("{},{}", cell.row, cell.col); }

struct Fault {
  std::string reason;
  std::optional<Cell> cell;
};

Fault wrong_ends(Endpoints given, Endpoints wanted) {
  const auto transposed = [](Cell cell) { return Cell{cell.row, cell.col}; };
  const bool is_transposed = transposed(given.start) == wanted.start && transposed(given.goal) == wanted.goal;
  return {fmt::format("It goes from {} to {}, and not from {} to {}.{}", cell_text(given.start), cell_text(given.goal),
                      cell_text(wanted.start), cell_text(wanted.goal),
                      is_transposed ? " Give the row before the column." : ""),
          given.start == wanted.start ? given.goal : given.start};
}

/// Why the route does not join the endpoints by steps between neighbours.
std::optional<Fault> find_break(const Course& course, std::span<const Cell> route) {
  if (route.size() < 2) return Fault{"It has fewer than two cells."};
  if (route.front() != course.ends.start || route.back() != course.ends.goal) {
    return wrong_ends({route.front(), route.back()}, course.ends);
  }
  for (std::size_t step = 1; step < route.size(); ++step) {
    const Cell from = route[step - 1];
    const Cell to = route[step];
    if (!course.mask.contains(to)) return Fault{fmt::format("{} is off the grid.", cell_text(to)), from};
    if (from == to) return Fault{fmt::format("It stays at {} for a step.", cell_text(to)), from};
    if (std::max(std::abs(to.col - from.col), std::abs(to.row - from.row)) != 1) {
      return Fault{fmt::format("{} is not a neighbour of {}.", cell_text(to), cell_text(from)), from};
    }
  }
  return std::nullopt;
}

std::optional<Fault> find_forbidden_step(const World& world, std::span<const Cell> route) {
  const auto found = std::ranges::adjacent_find(
      route, [&](Cell from, Cell to) { return !can_step(world.blocked(), from, to, world.rules().corners); });
  if (found == route.end()) return std::nullopt;
  const Cell to = *std::next(found);
  return Fault{fmt::format("It {} an obstacle at {}.", world.blocked()[to] != 0 ? "enters" : "cuts the corner of",
                           cell_text(to)),
               to};
}

double cost_of(std::span<const Cell> route, const CostGraph& graph) {
  double cost = 0;
  for (std::size_t step = 1; step < route.size(); ++step) cost += graph.step_cost(route[step - 1], route[step]);
  return cost;
}

}  // namespace

Separation separation(std::span<const Cell> route, std::span<const Cell> reference) {
  const std::vector<double> there = nearest_distances(route, reference);
  const std::vector<double> back = nearest_distances(reference, route);
  return {(mean(there) + mean(back)) / 2 / static_cast<double>(reference.size()),
          std::max(percentile(there, 95), percentile(back, 95))};
}

std::string_view status_name(RouteStatus status) {
  constexpr auto names =
      std::to_array<std::string_view>({"ok", "missing", "unreadable", "disconnected", "forbidden_step"});
  return names.at(static_cast<std::size_t>(status));
}

Outcome judge(const Course& course, const Problem& problem, std::span<const Cell> route,
              std::span<const Cell> reference) {
  World world(course.height_m, problem.rules);
  if (problem.has_obstacles) world.add_obstacles(course.mask, problem.penalty_m);
  const CostGraph graph(world, problem.objective);

  Outcome outcome{.status = RouteStatus::disconnected};
  outcome.violates = problem.has_obstacles &&
                     std::ranges::any_of(route, [&](Cell cell) { return course.mask.value_or(cell, 0) != 0; });
  if (!reference.empty()) outcome.reference_cost = cost_of(reference, graph);
  std::optional<Fault> fault = find_break(course, route);
  if (!fault) {
    fault = find_forbidden_step(world, route);
    outcome.status = fault ? RouteStatus::forbidden_step : RouteStatus::ok;
    outcome.violates = outcome.violates || fault.has_value();
  }
  if (fault) {
    outcome.reason = std::move(fault->reason);
    outcome.fault = fault->cell;
  } else {
    outcome.cost = cost_of(route, graph);
    if (!reference.empty()) outcome.path = separation(route, reference);
  }
  return outcome;
}

void require_connected(const Course& course, std::span<const Cell> route) {
  if (const auto fault = find_break(course, route)) throw Error(ErrorCode::corrupt_file, "{}", fault->reason);
}

}  // namespace cairn::obstacles
