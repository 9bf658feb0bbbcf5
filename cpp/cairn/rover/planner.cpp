#include "cairn/rover/planner.hpp"

#include "cairn/base/detailed_error.hpp"
#include "cairn/rover/audit/route_builder.hpp"
#include "cairn/rover/planning/best_order.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/grid/surface_model.hpp"
#include "cairn/rover/planning/leg_chain.hpp"
#include "cairn/rover/planning/points/point_graph_cache.hpp"
#include "cairn/rover/planning/points/points_model.hpp"
#include "cairn/rover/planning/progress.hpp"
#include "cairn/rover/vehicle/compass.hpp"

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

Job<Route> measure(const Surface& surface, const std::vector<Visit>& visits, const std::vector<LegPath>& legs,
                   std::optional<Approach> start) {
  RouteBuilder builder(surface, visits.front().anchor.point, start);
  for (std::size_t number = 0; number < visits.size(); ++number) {
    const Visit& visit = visits[number];
    if (number > 0) co_await as_part(builder.drive(legs[number - 1].vertices), share_of(number - 1, legs.size()));
    builder.add_stop(visit.waypoint, visit.index, visit.anchor.snap_m, number > 0 ? legs[number - 1].cost : 0);
  }
  co_return std::move(builder).finish();
}

}  // namespace

struct Planner::State {
  MoveGraph graph;
  std::vector<Zone> standing_zones;
  std::optional<Blockage> blockage;
  PointGraphCache point_graphs;
  LegSearch search;
  Shortcuts shortcuts;
  /// By model.
  std::array<LegChain, 2> legs;
  std::array<PathCosts, 2> path_costs;

  void forget_legs() {
    search.forget();
    shortcuts = {};
    legs = {};
    path_costs = {};
  }

  Job<> avoid(std::vector<Zone> zones) {
    if (zones == graph.surface().keepout().zones()) co_return;
    forget_legs();
    co_await graph.avoid(std::move(zones));
  }

  Job<PointGraph> point_graph() { return point_graphs.graph_for(graph.surface().site(), graph.surface().rover()); }

  Job<std::unique_ptr<RouteModel>> model_of(Model kind) {
    if (kind == Model::surface) co_return std::make_unique<SurfaceModel>(graph, search, shortcuts);
    co_return std::make_unique<PointsModel>(co_await point_graph(), graph, search);
  }

  Job<DetailedError> refusal(RouteModel& model, const std::vector<Visit>& visits, const LegChain::Failure& failure) {
    const Visit& from = visits[failure.leg];
    const Visit& to = visits[failure.leg + 1];
    Blockage found = co_await model.blockage_of(failure.request, failure.impasse);
    const std::string cause = co_await model.cause_of(failure.request, failure.impasse, found);
    found.from = from.index;
    found.to = to.index;
    blockage = std::move(found);
    const std::string summary =
        fmt::format("There is no route for leg {}, from {} to {}: {}", failure.leg + 1,
                    waypoint_name(from.waypoint, from.index), waypoint_name(to.waypoint, to.index), cause);
    co_return DetailedError(Error(ErrorCode::no_route, "{} {}", summary, describe(*blockage)).at_leg(failure.leg),
                            {.summary = summary});
  }

  Job<Route> plan(std::vector<Waypoint> waypoints, const PlanOptions& options) {
    const Surface& surface = graph.surface();
    const Model kind = model_for(surface.site(), options);
    const std::unique_ptr<RouteModel> model = co_await model_of(kind);
    std::vector<Visit> visits = co_await visits_for(*model, std::move(waypoints), options);
    const std::optional<Approach> start =
        approach_at(surface.site().frame, visits.front().anchor.point, options.heading_deg);
    LegChain& chain = legs.at(static_cast<std::size_t>(kind));
    const bool is_ordered = options.order == Order::best;
    // An order takes many searches, which would each have a bar of their own.
    const auto shown = [&]<class Result>(Job<Result> job, Interval share) {
      return is_ordered ? as_stage(std::move(job), "Finding the best order", share) : std::move(job);
    };
    OrderMethod order_method = OrderMethod::given;
    if (is_ordered) {
      PathCosts& known = path_costs.at(static_cast<std::size_t>(kind));
      const bool is_exact = co_await shown(find_best_order(*model, chain, known, visits, options), {0, 0.75});
      order_method = is_exact ? OrderMethod::exact : OrderMethod::heuristic;
    }

    const LegChain::Outcome outcome = co_await shown(chain.find(*model, visits, start, surface.cell_m()), {0.75, 0.95});
    if (const auto* failure = std::get_if<LegChain::Failure>(&outcome))
      throw co_await refusal(*model, visits, *failure);
    const auto& paths = std::get<std::vector<LegPath>>(outcome);

    Route route = co_await shown(measure(surface, visits, paths, start), {0.95, 1});
    const std::vector<std::string> snaps = snap_warnings(*model, visits);
    route.warnings.insert(route.warnings.begin(), snaps.begin(), snaps.end());
    route.order_method = order_method;
    const std::size_t targets = visits.size() - (options.finish == Finish::start ? 2 : 1);
    if (is_ordered && targets > most_targets_ordered_exactly) {
      route.warnings.push_back(
          fmt::format("With more than {} targets the order comes from a heuristic, and may not be the cheapest.",
                      most_targets_ordered_exactly));
    }
    model->annotate(route, paths);
    co_return route;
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
  co_return Planner(co_await MoveGraph::build(std::move(surface)));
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

Job<Route> Planner::plan(std::vector<Waypoint> waypoints, PlanOptions options) {
  state_->blockage.reset();
  co_await state_->avoid(all_of(options.zones, state_->standing_zones));
  try {
    co_return co_await state_->plan(std::move(waypoints), options);
  } catch (const std::bad_alloc&) {
    // Either may have been left half written.
    state_->search = LegSearch();
    state_->point_graphs = {};
    throw;
  }
}

}  // namespace cairn
