#include "cairn/obstacles/routes.hpp"

#include <numbers>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/obstacles/settings.hpp"

namespace cairn::obstacles {
namespace {

struct CountingGraph : CostGraph {
  using CostGraph::CostGraph;

  template <class Visit>
  void for_each_edge(Node node, Visit visit) const {
    if (node != goal) ++expansions;
    CostGraph::for_each_edge(node, visit);
  }

  Node goal = 0;
  mutable std::size_t expansions = 0;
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
                         [](double height) { return std::isfinite(height) ? 0 : 1; });
  measure();
}

void World::measure() {
  height_range_m_ = {};
  for (const double height : height_m_.values()) {
    if (std::isfinite(height)) height_range_m_.include(height);
  }
}

void World::add_obstacles(const Mask& mask, std::optional<double> penalty_m) {
  if (mask.size() != size()) {
    throw Error(ErrorCode::bad_setting, "The mask has {} rows of {} cells, but the grid has {} rows of {}.",
                mask.size().rows, mask.size().cols, size().rows, size().cols);
  }
  if (penalty_m) check_range("obstacle_penalty", *penalty_m, penalties_m);
  for (std::size_t index = 0; index < size().cell_count(); ++index) {
    if (mask.values()[index] == 0) continue;
    if (penalty_m) {
      height_m_.values()[index] = height_range_m_.high + *penalty_m;
    } else {
      blocked_.values()[index] = 1;
    }
  }
  if (penalty_m) measure();
}

CostGraph::CostGraph(const World& world, const Objective& objective)
    : world_(&world),
      size_(world.size()),
      corners_(world.rules().corners),
      model_(objective.model),
      weight_(objective.weight),
      straight_m_(world.rules().pixel_size_m),
      diagonal_m_(straight_m_ * std::numbers::sqrt2),
      lowest_m_(world.height_range_m().low),
      // On level ground whatever is divided by this is zero.
      relief_m_(world.height_range_m().size() > 0 ? world.height_range_m().size() : 1) {
  if (model_ == CostModel::slope_uphill) least_cost_per_gain_m_ = straight_m_ * weight_ / relief_m_;
  if (model_ == CostModel::energy) least_cost_per_gain_m_ = weight_;
}

Job<std::optional<GridRoute>> find_route(PathSearch& search, const World& world, Objective objective, Endpoints ends) {
  if (!are_connected(world.blocked(), ends, world.rules().corners)) co_return std::nullopt;
  CountingGraph graph(world, objective);
  graph.goal = graph.node_at(ends.goal);
  const Path path = (co_await search.find(graph, graph.node_at(ends.start), graph.goal)).value();
  GridRoute route{.cost = path.costs.back(), .expansions = graph.expansions};
  for (const Node node : path.nodes) route.cells.push_back(world.size().cell_of(node));
  co_return route;
}

bool touches(std::span<const Cell> route, const Mask& mask) {
  return std::ranges::any_of(route, [&](Cell cell) { return mask[cell] != 0; });
}

}  // namespace cairn::obstacles
