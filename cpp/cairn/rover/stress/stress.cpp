#include "cairn/rover/stress/stress.hpp"

#include <numbers>
#include <ranges>

#include "cairn/base/setting_checks.hpp"
#include "cairn/base/text.hpp"
#include "cairn/obstacles/draw.hpp"
#include "cairn/obstacles/field.hpp"
#include "cairn/rover/planning/grid/snap.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

using obstacles::Mask;

/// The rover's moves, less those in which it would touch an obstacle. Few cells are ever asked about, so that is worked
/// out on demand.
class ObstructedGraph {
 public:
  ObstructedGraph(const MoveGraph& graph, const Mask& mask) : graph_(graph), mask_(mask) {
    for (const auto& [offset, sweeping] : graph.moves_sweeping()) moves_sweeping_.emplace_back(offset, sweeping);
  }

  [[nodiscard]] std::size_t node_count() const { return graph_.node_count(); }
  [[nodiscard]] double bucket_width() const { return graph_.bucket_width(); }
  [[nodiscard]] double least_cost(Node from, Node to) const { return graph_.least_cost(from, to); }

  template <class Visit>
  [[gnu::always_inline]] void for_each_edge(Node from, Visit visit) const {
    const Cell cell = graph_.size().cell_of(from);
    MoveSet lost = 0;
    for (const auto& [offset, sweeping] : moves_sweeping_) lost |= mask_.value_or(cell + offset, 0) * sweeping;
    graph_.for_each_edge(from, visit, static_cast<MoveSet>(~lost));
  }

 private:
  const MoveGraph& graph_;
  const Mask& mask_;
  std::vector<std::pair<Cell, MoveSet>> moves_sweeping_;
};

/// The search's path through the stops. It is not thinned, since that would blur small detours.
struct Tour {
  /// Empty for a leg with no route.
  std::vector<std::vector<Node>> legs;
  double length_m = 0;
  double cost = 0;
  std::vector<StressTrial::Cut> cuts;
};

double length_m(const MoveGraph& graph, const std::vector<Node>& nodes) {
  const std::span<const float> height_m = graph.surface().site().height_m.values();
  double sum_m = 0;
  for (std::size_t step = 1; step < nodes.size(); ++step) {
    const Cell move = graph.size().cell_of(nodes[step]) - graph.size().cell_of(nodes[step - 1]);
    const double rise_m = double{height_m[nodes[step]]} - height_m[nodes[step - 1]];
    sum_m += norm({norm(as_vector(move) * graph.surface().cell_m()), rise_m});
  }
  return sum_m;
}

class TrialRunner {
 public:
  TrialRunner(const MoveGraph& graph, std::vector<Cell> stops) : graph_(graph), stops_(std::move(stops)) {}

  Job<> plan() { plan_ = co_await tour_among(Mask()); }

  /// Adds 1 to the heat wherever the trial's route goes, if it has one.
  Job<StressTrial> run(Stress& stress, int number) {
    steps_done_ = 0;
    const Mask mask = co_await stress_field(graph_, stops_, stress.options, number);
    ++steps_done_;
    const Tour tour = co_await tour_among(mask);
    const auto covered = static_cast<double>(std::ranges::count(mask.values(), 1));
    StressTrial trial{covered / static_cast<double>(mask.values().size()), tour.cuts};
    if (!trial.cuts.empty()) co_return trial;
    if (plan_.cost > 0) {
      trial.detour = tour.length_m / plan_.length_m - 1;
      trial.extra_cost = tour.cost / plan_.cost - 1;
    }
    for (const std::size_t index : corridor_of(tour, stress.corridor_m)) ++stress.heat.values()[index];
    co_return trial;
  }

  /// Of the trial that is running, whose steps are its field and then each leg.
  [[nodiscard]] double share_done() const { return steps_done_ / static_cast<double>(stops_.size()); }

 private:
  Job<Tour> tour_among(const Mask& mask) {
    const ObstructedGraph obstructed(graph_, mask);
    Tour tour;
    for (std::size_t leg = 0; leg + 1 < stops_.size(); ++leg) {
      const std::optional<Path> path =
          co_await search_.find(obstructed, graph_.node_at(stops_[leg]), graph_.node_at(stops_[leg + 1]));
      tour.legs.push_back(path ? path->nodes : std::vector<Node>());
      tour.length_m += length_m(graph_, tour.legs.back());
      tour.cost += path ? path->costs.back() : 0;
      if (!path) tour.cuts.push_back({leg, last_reached_on(plan_.legs.at(leg))});
      ++steps_done_;
    }
    co_return tour;
  }

  /// The last place on the planned leg that can still be reached. Call it after a search from the leg's first node.
  [[nodiscard]] Position last_reached_on(const std::vector<Node>& planned) const {
    const auto backwards = planned | std::views::reverse;
    const auto last = std::ranges::find_if(backwards, [&](Node node) { return search_.is_settled(node); });
    return graph_.surface().site().frame.position_of(centre_of(graph_.size().cell_of(*last)));
  }

  /// The index of each cell, once.
  [[nodiscard]] std::vector<std::size_t> corridor_of(const Tour& tour, double width_m) const {
    const GridSize size = graph_.size();
    std::vector<std::size_t> indices;
    for (const std::vector<Node>& nodes : tour.legs) {
      for (std::size_t step = 1; step < nodes.size(); ++step) {
        const Sweep sweep(centre_of(size.cell_of(nodes[step - 1])), centre_of(size.cell_of(nodes[step])), width_m,
                          graph_.surface().cell_m());
        sweep.for_each_cell([&](Cell cell) {
          if (size.contains(cell)) indices.push_back(size.index_of(cell));
        });
      }
    }
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
    return indices;
  }

  const MoveGraph& graph_;
  std::vector<Cell> stops_;
  PathSearch search_;
  Tour plan_;
  int steps_done_ = 0;
};

/// The cells at which the plan's searches began and ended.
std::vector<Cell> stops_of(const MoveGraph& graph, const Route& plan) {
  const Surface& surface = graph.surface();
  std::vector<Cell> stops;
  for (const Stop& stop : plan.stops) {
    // The way out of a zone is no part of the graph.
    const double from_m = std::max(plan.points[stop.point].distance_m, plan.escape ? plan.escape->length_m : 0);
    const RoutePoint& start = *std::ranges::lower_bound(plan.points, from_m, {}, &RoutePoint::distance_m);
    const Vec2 point = surface.site().frame.grid_point_of(start.position).value();
    stops.push_back(graph.size().cell_of(snap(graph, point, norm(surface.cell_m()), false).value().node));
  }
  return stops;
}

void warn_of_limits(Stress& stress, double cell_m) {
  const StressOptions& options = stress.options;
  if (cell_m > options.max_size_m) {
    stress.warnings.push_back(fmt::format("The cells are {} wide, so each obstacle blocks more ground than its size.",
                                          describe_distance(cell_m)));
  }
  const auto sparse = std::ranges::count_if(
      stress.trials, [&](const StressTrial& trial) { return trial.coverage < options.coverage / 2; });
  if (10 * sparse > options.trials) {
    stress.warnings.push_back(fmt::format(
        "In {} trials the obstacles covered less than half of what was asked: they are large for this site.", sparse));
  }
}

}  // namespace

void validate(const StressOptions& options) {
  require_range("trials", options.trials, stress_trial_counts);
  require_range("coverage", options.coverage, {0, 0.5});
  require_range("min_size_m", options.min_size_m, {0.01, 10'000});
  require_range("max_size_m", options.max_size_m, {0.01, 10'000});
  require_order("min_size_m", options.min_size_m, "max_size_m", options.max_size_m);
}

Job<Mask> stress_field(const MoveGraph& graph, std::vector<Cell> stops, StressOptions options, int trial) {
  // A rock on a waypoint says nothing about the ways between them.
  std::vector<Cell> kept_clear;
  for (const auto& [offset, sweeping] : graph.moves_sweeping()) {
    for (const Cell stop : stops) kept_clear.push_back(stop + offset);
  }
  Random random = Random(options.seed).fork(static_cast<std::uint64_t>(trial));
  const auto draw_shape = [&] {
    const auto semi_axis_m = [&] { return random.uniform(options.min_size_m, options.max_size_m) / 2; };
    return obstacles::Superellipse{obstacles::draw_cell(graph.size(), random),
                                   {semi_axis_m(), semi_axis_m()},
                                   random.uniform(0, 2 * std::numbers::pi),
                                   obstacles::draw_exponent({}, random)};
  };
  Job<obstacles::Field> placing = obstacles::place({.size = graph.size(),
                                                    .cell_size = graph.surface().cell_m(),
                                                    .ratio_target = options.coverage,
                                                    .max_rounds = graph.node_count(),
                                                    .endpoints = std::move(kept_clear),
                                                    .draw_shape = draw_shape});
  co_return (co_await placing).mask;
}

Job<Stress> stress_test(Planner& planner, std::vector<Waypoint> waypoints, PlanOptions plan_options,
                        StressOptions options) {
  validate(options);
  const MoveGraph& graph = planner.graph();
  Stress stress{.options = options, .heat = Grid<float>(graph.size())};
  if (model_for(graph.surface().site(), plan_options) != Model::surface) {
    stress.warnings.emplace_back("The stress test uses the surface model, since only that knows the rover's width.");
  }
  if (graph.surface().rover().min_turn_radius_m > 0) {
    stress.warnings.emplace_back("The trials take no account of min_turn_radius_m, so a steered rover may fare worse.");
  }
  plan_options.model = Model::surface;
  stress.plan = co_await planner.plan(waypoints, plan_options);
  if (std::ranges::any_of(stress.plan.stops, [](const Stop& stop) { return stop.search.has_value(); })) {
    stress.warnings.emplace_back("The trials go from centre to centre, and leave the searches out.");
  }

  // Wide enough to see on a picture of the whole site.
  const double cell_m = std::max(graph.surface().cell_m().x, graph.surface().cell_m().y);
  const double corridor_cells = std::max({2.0, graph.size().cols / 400.0, graph.size().rows / 400.0});
  stress.corridor_m = std::max(graph.surface().rover().width_m, corridor_cells * cell_m);

  TrialRunner runner(graph, stops_of(graph, stress.plan));
  co_await runner.plan();
  float uncut = 0;
  for (int number = 0; number < options.trials; ++number) {
    Job<StressTrial> running = runner.run(stress, number);
    while (!running.step({})) {
      co_yield Progress{"Replanning among obstacles", (number + runner.share_done()) / options.trials};
    }
    if (stress.trials.emplace_back(running.finish()).cuts.empty()) ++uncut;
  }
  for (float& visits : stress.heat.values()) visits /= std::max(uncut, 1.0F);
  if (uncut == 0)
    stress.warnings.emplace_back("Every trial was cut, so the heat map shows only where. Lower the coverage.");
  warn_of_limits(stress, cell_m);
  co_return stress;
}

}  // namespace cairn
