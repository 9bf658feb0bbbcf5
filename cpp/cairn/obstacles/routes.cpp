#include "cairn/obstacles/routes.hpp"

#include <numbers>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/obstacles/settings.hpp"

namespace cairn::obstacles {
namespace {

struct ReversedGraph : CostGraph {
  [[gnu::always_inline]] void for_each_edge(Node node, auto visit) const { for_each_step<true>(node, visit); }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the search is a template.
  [[nodiscard]] double least_cost(Node first, Node last) const { return CostGraph::least_cost(last, first); }
};

}  // namespace

const Objective& objective_named(std::string_view name) {
  const std::string plain = lowercase(name) == "slope" ? "slope_uphill" : replace_all(lowercase(name), "-", "_");
  const auto found = std::ranges::find(objectives, plain, &Objective::name);
  if (found != objectives.end()) return *found;
  throw Error(ErrorCode::bad_setting, "objective is {}; it must be elevation, slope_uphill, energy or distance.",
              excerpt(name));
}

World::World(Grid<double> height_m, Rules rules) : height_m_(std::move(height_m)), blocked_(size()), rules_(rules) {
  check_range("pixel_size_m", rules.pixel_size_m, pixel_sizes_m);
  std::ranges::transform(height_m_.values(), blocked_.values().begin(),
                         [](double height) { return std::abs(height) < HUGE_VAL ? 0 : 1; });
  measure();
  find_open_steps();
}

void World::measure() {
  height_range_m_ = {};
  // By column, since a compiler may not reorder one running minimum into a vector of them.
  std::vector<double> lows(static_cast<std::size_t>(size().cols), HUGE_VAL);
  std::vector<double> highs(lows.size(), -HUGE_VAL);
  for (int row = 0; row < size().rows; ++row) {
    for (std::size_t col = 0; const double height_m : height_m_.row(row)) {
      const double finite_or_nan = height_m + 0 * height_m;
      lows[col] = std::min(lows[col], finite_or_nan);
      highs[col] = std::max(highs[col], finite_or_nan);
      ++col;
    }
  }
  if (!lows.empty()) height_range_m_ = {std::ranges::min(lows), std::ranges::max(highs)};
}

void World::add_obstacles(const Mask& mask, std::optional<double> penalty_m) {
  if (mask.size() != size()) {
    throw Error(ErrorCode::bad_setting, "The mask has {} rows of {} cells, but the grid has {} rows of {}.",
                mask.size().rows, mask.size().cols, size().rows, size().cols);
  }
  if (penalty_m) check_range("obstacle_penalty", *penalty_m, penalties_m);
  if (penalty_m) {
    const double raised_m = height_range_m_.high + *penalty_m;
    std::ranges::transform(
        mask.values(), height_m_.values(), height_m_.values().begin(),
        [&](std::uint8_t is_obstacle, double height_m) { return is_obstacle != 0 ? raised_m : height_m; });
    measure();
  } else {
    std::ranges::transform(
        mask.values(), blocked_.values(), blocked_.values().begin(),
        [](std::uint8_t is_obstacle, std::uint8_t is_blocked) { return (is_obstacle | is_blocked) != 0; });
    find_open_steps();
  }
}

CostGraph::CostGraph(const World& world, const Objective& objective)
    : world_(&world),
      height_m_(world.height_m().values()),
      open_steps_(world.open_steps().values()),
      size_(world.size()),
      steps_(size_),
      model_(objective.model),
      weight_(objective.weight),
      straight_m_(world.rules().pixel_size_m),
      diagonal_m_(straight_m_ * std::numbers::sqrt2),
      lowest_m_(world.height_range_m().low),
      // On level ground whatever is divided by this is zero.
      relief_m_(world.height_range_m().size() > 0 ? world.height_range_m().size() : 1) {
  const auto rate_for = [&](double run_m) {
    return Rate{run_m, model_ == CostModel::energy ? weight_ : run_m * weight_ / relief_m_};
  };
  rates_ = {rate_for(straight_m_), rate_for(diagonal_m_)};
  if (model_ != CostModel::elevation) least_cost_per_gain_m_ = rates_[0].per_burden_m;
}

Job<std::optional<GridRoute>> find_route(PathSearch& search, const World& world, Objective objective, Endpoints ends) {
  if (world.blocked()[ends.start] != 0 || world.blocked()[ends.goal] != 0) co_return std::nullopt;
  if (ends.start == ends.goal) co_return GridRoute{.cells = {ends.start}};
  const CostGraph graph(world, objective);
  const Node start = graph.node_at(ends.start);
  const Node goal = graph.node_at(ends.goal);
  std::vector<Node> nodes;
  // Only the cost of height has no useful bound.
  if (objective.model == CostModel::elevation) {
    const ReversedGraph reversed{graph};
    nodes = co_await search.meet(graph, reversed, start, goal);
  } else if (std::optional<Path> path = co_await search.find(graph, start, goal)) {
    nodes = std::move(path->nodes);
  }
  if (nodes.empty()) co_return std::nullopt;
  GridRoute route{.cells = {ends.start}, .expansions = search.expansions()};
  for (const Node node : std::span(nodes).subspan(1)) {
    route.cost += graph.step_cost(route.cells.back(), world.size().cell_of(node));
    route.cells.push_back(world.size().cell_of(node));
  }
  co_return route;
}

bool touches(std::span<const Cell> route, const Mask& mask) {
  return std::ranges::any_of(route, [&](Cell cell) { return mask[cell] != 0; });
}

}  // namespace cairn::obstacles
