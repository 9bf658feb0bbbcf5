#include "cairn/rover/planner.hpp"

#include "cairn/rover/planning/grid/surface_model.hpp"
#include "cairn/rover/planning/mission_planner.hpp"
#include "cairn/rover/planning/points/point_graph_cache.hpp"
#include "cairn/rover/planning/points/points_model.hpp"

namespace cairn {
namespace {

std::vector<Zone> all_of(std::vector<Zone> zones, const std::vector<Zone>& more) {
  if (zones == more) return zones;
  const std::size_t own_count = zones.size();
  for (const Zone& zone : more) {
    if (std::ranges::count(std::span(zones).first(own_count), zone) == 0) zones.push_back(zone);
  }
  return zones;
}

}  // namespace

struct Planner::State {
  MoveGraph graph;
  std::vector<Zone> standing_zones;
  std::optional<Blockage> blockage;
  PointGraphCache point_graphs;
  SurfaceModel::Memory memory;
  /// By model.
  std::array<KnownLegs, 2> known_legs;

  void forget_legs() {
    memory.forget();
    known_legs = {};
  }

  Job<> avoid(std::vector<Zone> zones) {
    if (zones == graph.surface().keepout().zones()) co_return;
    forget_legs();
    co_await graph.avoid(std::move(zones));
  }

  Job<PointGraph> point_graph() { return point_graphs.graph_for(graph.surface().site(), graph.surface().rover()); }

  Job<std::unique_ptr<RouteModel>> model_of(Model kind) {
    if (kind == Model::surface) co_return std::make_unique<SurfaceModel>(graph, memory);
    co_return std::make_unique<PointsModel>(co_await point_graph(), graph, memory.search);
  }
};

Model model_for(const Site& site, const PlanOptions& options) {
  return options.model.value_or(has_stored_edges(site) ? Model::points : Model::surface);
}

Planner::Planner(MoveGraph graph) : state_(std::make_unique<State>(State{std::move(graph)})) {}
Planner::Planner(Planner&& other) noexcept = default;
Planner& Planner::operator=(Planner&& other) noexcept = default;
Planner::~Planner() = default;

Job<Planner> Planner::create(const Site& site, Rover rover) {
  Surface surface = co_await Surface::assess(site, rover);
  Planner planner(co_await MoveGraph::build(std::move(surface)));
  co_await planner.prepare({});
  co_return planner;
}

const MoveGraph& Planner::graph() const { return state_->graph; }
const std::optional<Blockage>& Planner::blockage() const { return state_->blockage; }
Job<PointGraph> Planner::point_graph() { return state_->point_graph(); }

Job<> Planner::set_rover(Rover rover) {
  if (rover == graph().surface().rover()) co_return;
  state_->forget_legs();
  co_await state_->graph.set_rover(rover);
}

Job<> Planner::set_zones(std::vector<Zone> zones) {
  co_await state_->avoid(zones);
  state_->standing_zones = std::move(zones);
}

Job<> Planner::prepare(PlanOptions options) {
  MoveGraph& graph = state_->graph;
  GroundCost cost = graph.ground_cost();
  const bool is_same_cost = cost.is_for(options.soft_zones, options.radio);
  if (!is_same_cost)
    cost = co_await graph.ground_cost().with(graph.surface().site(), options.soft_zones, options.radio);
  co_await state_->avoid(all_of(options.zones, state_->standing_zones));
  // A radio that is only measured leaves the legs as they are.
  if (cost.factors() != graph.ground_cost().factors()) state_->forget_legs();
  graph.set_ground_cost(std::move(cost));
}

Job<Route> Planner::plan(std::vector<Waypoint> waypoints, PlanOptions options) {
  State& state = *state_;
  state.blockage.reset();
  co_await prepare(options);
  try {
    const Model kind = model_for(graph().surface().site(), options);
    const std::unique_ptr<RouteModel> model = co_await state.model_of(kind);
    co_return co_await plan_mission(graph(), *model, state.known_legs.at(static_cast<std::size_t>(kind)),
                                    std::move(waypoints), options, state.blockage);
  } catch (const std::bad_alloc&) {
    // Either may have been left half written.
    state.memory = {};
    state.point_graphs = {};
    throw;
  }
}

}  // namespace cairn
