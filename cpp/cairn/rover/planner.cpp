#include "cairn/rover/planner.hpp"

#include "cairn/rover/audit/route_builder.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/grid/surface_model.hpp"
#include "cairn/rover/planning/points/points_model.hpp"
#include "cairn/terrain/nodes.hpp"

namespace cairn {
namespace {

bool has_stored_edges(const Site& site) { return site.nodes && !site.nodes->edges.first.empty(); }

void warn_of_points_model(const Site& site, const Rover& rover, Route& route) {
  if (rover.z_scale > 1) {
    route.warnings.push_back(fmt::format(
        "z_scale is {:g}. Above 1 the search can overestimate, so the route may not be optimal.", rover.z_scale));
  }
  const auto weighting = [](const Rover& each) {
    return std::tuple(each.thinning(), each.k_neighbors, each.max_slope_deg, each.slope_multiplier,
                      each.downhill_multiplier);
  };
  if (has_stored_edges(site) && weighting(rover) != weighting({})) {
    route.warnings.emplace_back(
        "The graph keeps the edges and weights that it was built with, whatever the rover's settings.");
  }
  if (!route.violations.empty()) {
    route.warnings.push_back(fmt::format(
        "The points model limits only the slope along an edge. Places where this route breaks the rover's limits: {}.",
        route.violations.size()));
  }
}

/// The search has grown from one berth to the other.
double cost_between(const PathSearch& search, const Berth& from, const Berth& to) {
  if (from.point == to.point) return 0;
  return search.is_settled(to.node) ? from.cost_out + search.cost_to(to.node) + to.cost_in : HUGE_VAL;
}

}  // namespace

Model model_for(const Site& site, const PlanOptions& options) {
  return options.model.value_or(has_stored_edges(site) ? Model::points : Model::surface);
}

Job<Planner> Planner::create(const Site& site, Rover rover) {
  Surface surface = co_await Surface::assess(site, rover);
  co_return Planner(co_await MoveGraph::build(std::move(surface)));
}

Job<> Planner::set_rover(Rover rover) {
  if (rover == graph_.surface().rover()) co_return;
  Planner fresh = co_await create(graph_.surface().site(), rover);
  co_await fresh.set_zones(graph_.surface().keepout().zones());
  graph_ = std::move(fresh.graph_);
  forget_legs();
}

Job<> Planner::set_zones(std::vector<Zone> zones) {
  if (zones == graph_.surface().keepout().zones()) co_return;
  forget_legs();
  co_await graph_.avoid(std::move(zones));
}

void Planner::forget_legs() {
  search_.forget();
  shortcuts_ = {};
  legs_.clear();
}

Job<PointGraph> Planner::point_graph() {
  const Site& site = graph_.surface().site();
  const Rover rover = graph_.surface().rover();
  if (has_stored_edges(site)) co_return PointGraph(site.nodes.value(), nullptr, rover);

  const Nodes* nodes = site.nodes && site.nodes->thinning == rover.thinning() ? &*site.nodes : nullptr;
  if (nodes == nullptr && site.facts.points) {
    throw Error(ErrorCode::bad_usage,
                "This site has no nodes for the points model at cell_m {:g} and points_per_cell {:g}. Open the survey "
                "itself, or build the site from it again with that model (--model points).",
                rover.cell_m, rover.points_per_cell);
  }
  if (nodes == nullptr && !(own_nodes_ && own_nodes_->thinning == rover.thinning())) {
    neighbours_.reset();
    own_nodes_ = std::make_unique<Nodes>(co_await nodes_of_cells(site, rover.thinning()));
  }
  if (nodes == nullptr) nodes = own_nodes_.get();

  const auto k = static_cast<std::size_t>(rover.k_neighbors);
  if (!neighbours_ || neighbours_of_ != nodes || neighbours_->k() != k) {
    neighbours_.reset();
    neighbours_ =
        std::make_unique<NeighbourGraph>(co_await NeighbourGraph::build(nodes->points, nodes->metres_per_unit, k));
    neighbours_of_ = nodes;
  }
  co_return PointGraph(*nodes, neighbours_.get(), rover);
}

Job<std::vector<Planner::Call>> Planner::calls_for(const RouteModel& model, std::vector<Waypoint> waypoints,
                                                   const PlanOptions& options) {
  std::vector<Call> calls;
  for (std::size_t index = 0; index < waypoints.size(); ++index) {
    validate(waypoints[index], index);
    // The present position takes the start's place, and must not take a target's.
    if (!waypoints[index].is_skipped || (index == 0 && options.from)) calls.push_back({waypoints[index], index});
  }
  if (!calls.empty() && options.finish == Finish::start && (calls.size() > 1 || options.from))
    calls.push_back(calls.front());
  if (calls.size() < 2) {
    throw Error(ErrorCode::bad_waypoints, "A route needs a start and at least one target; waypoints given: {}{}.",
                waypoints.size(), calls.size() < waypoints.size() ? ", counting those skipped" : "");
  }
  if (options.from) calls.front().waypoint = {*options.from, "Present position"};
  co_await for_each_index("Placing waypoints", static_cast<int>(calls.size()), [&](int number) {
    Call& call = calls[static_cast<std::size_t>(number)];
    call.berth = model.berth_for(call.waypoint, call.index);
  });
  co_return calls;
}

Job<std::vector<Planner::Call>> Planner::in_best_order(const RouteModel& model, std::vector<Call> calls,
                                                       Finish finish) {
  // A return is the last call already. It takes the start's column, since nothing else goes there.
  const int count = static_cast<int>(calls.size()) - (finish == Finish::start ? 1 : 0);
  const auto arrival = [&](std::size_t place) -> const Call& { return place == 0 ? calls.back() : calls[place]; };
  if (std::cmp_greater(count - 1, max_targets_ordered)) {
    throw Error(ErrorCode::too_large, "The best order is for up to {} targets, and there are {}.", max_targets_ordered,
                count - 1);
  }
  Grid<double> costs({count, count});
  PathSearch& search = search_.scratch();
  for (int from = 0; from < count - (finish == Finish::last ? 1 : 0); ++from) {
    const Berth start = calls[static_cast<std::size_t>(from)].berth;
    search.plant(model.node_count(), start.node);
    for (int to = finish == Finish::start ? 0 : 1; to < count; ++to) {
      const Berth end = arrival(static_cast<std::size_t>(to)).berth;
      // The search's own progress would start again for every pair.
      Job<> growing = model.grow_to(search, end.node);
      while (!growing.step({})) co_yield Progress{"Comparing orders", (from + 1.0 * to / count) / count};
      growing.finish();
      costs[{to, from}] = cost_between(search, start, end);
    }
  }
  std::vector<Call> ordered;
  for (const std::size_t place : visiting_order(costs, finish))
    ordered.push_back(ordered.empty() ? calls.front() : arrival(place));
  co_return ordered;
}

Job<std::string> Planner::why_blocked(Node from, Node to) const {
  const Site& site = graph_.surface().site();
  const Rover rover = graph_.surface().rover();
  const std::vector<Zone> zones = graph_.surface().keepout().zones();
  Rover heedless = rover;
  if (!site.clutter.empty()) heedless.obstacle_min_points = 0;
  Rover agile = rover;
  agile.max_step_m = std::min(3 * rover.max_step_m, 1000.0);
  const std::array suspects{
      std::tuple{rover, std::vector<Zone>(), std::string("the no-go zones close every way.")},
      std::tuple{heedless, zones, "vegetation blocks every way. " + vegetation_advice(rover)},
      std::tuple{agile, zones,
                 fmt::format("every way crosses a ledge or rough ground past max_step_m ({:g} m).", rover.max_step_m)}};
  for (const auto& [relaxed, kept_zones, cause] : suspects) {
    if (relaxed == rover && kept_zones == zones) continue;
    Planner planner = co_await create(site, relaxed);
    co_await planner.set_zones(kept_zones);
    const std::optional<Path> path = co_await planner.search_.scratch().find(planner.graph_, from, to);
    if (path) co_return cause;
  }
  co_return "every way crosses a slope, step, obstacle or unknown ground that the rover's limits rule out.";
}

Job<Error> Planner::refusal(const RouteModel& model, const Call& from, const Call& to, std::size_t leg, Model kind) {
  Blockage blockage = co_await find_blockage(graph_.surface().site(), model, search_.from_start(), to.berth.point);
  std::string cause =
      "no chain of edges within max_slope_deg joins their nearest nodes. A node may be the top of a bush or a tree: "
      "move the waypoint a little, or drop that class (--ignore-classes).";
  if (kind == Model::surface) cause = co_await why_blocked(from.berth.node, to.berth.node);
  blockage.from = from.index;
  blockage.to = to.index;
  blockage_ = std::move(blockage);
  co_return Error(ErrorCode::no_route, "There is no route for leg {}, from {} to {}: {} {}", leg + 1,
                  waypoint_name(from.waypoint, from.index), waypoint_name(to.waypoint, to.index), cause,
                  describe(*blockage_))
      .at_leg(leg);
}

Job<std::optional<Planner::KnownLeg>> Planner::leg_between(const RouteModel& model, Berth from, Berth to, Model kind) {
  if (from.point == to.point) co_return KnownLeg{kind, from, to, 0, {from.node}};
  bool is_start_known = false;
  bool is_goal_known = false;
  for (const KnownLeg& leg : legs_) {
    if (leg.model != kind) continue;
    if (leg.from.is_at(from) && leg.to.is_at(to)) co_return leg;
    is_start_known = is_start_known || leg.from.is_at(from);
    is_goal_known = is_goal_known || leg.to.is_at(to);
  }
  std::optional<Path> path = co_await model.find(search_, from.node, to.node, is_goal_known && !is_start_known);
  if (!path) co_return std::nullopt;
  std::vector<Vec2> corners = co_await model.corners(from, to, *path, shortcuts_);
  const double cost = from.cost_out + path->costs.back() + to.cost_in;
  co_return legs_.emplace_back(KnownLeg{kind, from, to, cost, std::move(path->nodes), std::move(corners)});
}

Job<Route> Planner::drive(const RouteModel& model, std::vector<Call> calls, Model kind) {
  if (legs_.size() > 4 * calls.size() + 256) legs_.clear();
  RouteBuilder builder(graph_.surface(), calls.front().berth.point);
  builder.add_stop(calls.front().waypoint, calls.front().index, calls.front().berth.snap_m);
  std::vector<KnownLeg> driven;
  for (std::size_t number = 0; number + 1 < calls.size(); ++number) {
    const Call& to = calls[number + 1];
    std::optional<KnownLeg> leg = co_await leg_between(model, calls[number].berth, to.berth, kind);
    if (!leg) throw co_await refusal(model, calls[number], to, number, kind);
    co_await builder.drive(leg->corners);
    builder.add_stop(to.waypoint, to.index, to.berth.snap_m, leg->cost);
    driven.push_back(std::move(*leg));
  }

  Route route = std::move(builder).finish();
  if (kind == Model::points) std::ranges::transform(driven, std::back_inserter(route.node_paths), &KnownLeg::nodes);
  std::erase_if(legs_, [&](const KnownLeg& leg) { return leg.model == kind; });
  std::ranges::move(driven, std::back_inserter(legs_));
  std::vector<std::string> snaps;
  for (const Call& call : calls) {
    // A node is hardly ever just where the waypoint is.
    const bool is_notable =
        call.berth.snap_m > (kind == Model::points ? snap_limit_m(call.waypoint, graph_.surface().rover()) : 0);
    const std::string warning = fmt::format("The route meets {} {:.1f} m away, snapped to the nearest {}.",
                                            waypoint_name(call.waypoint, call.index), call.berth.snap_m,
                                            kind == Model::points ? "node" : "drivable ground");
    if (is_notable && std::ranges::count(snaps, warning) == 0) snaps.push_back(warning);
  }
  route.warnings.insert(route.warnings.begin(), snaps.begin(), snaps.end());
  co_return route;
}

Job<Route> Planner::plan(std::vector<Waypoint> waypoints, PlanOptions options) {
  blockage_.reset();
  co_await set_zones(options.zones);
  const Model kind = model_for(graph_.surface().site(), options);
  std::unique_ptr<RouteModel> model = std::make_unique<SurfaceModel>(graph_);
  if (kind == Model::points) model = std::make_unique<PointsModel>(co_await point_graph(), graph_);

  std::vector<Call> calls = co_await calls_for(*model, std::move(waypoints), options);
  const std::size_t targets = calls.size() - (options.finish == Finish::start ? 2 : 1);
  Route route;
  try {
    if (options.order == Order::best && targets > 1)
      calls = co_await in_best_order(*model, std::move(calls), options.finish);
    route = co_await drive(*model, std::move(calls), kind);
  } catch (const std::bad_alloc&) {
    // Either may have been left half written.
    search_ = LegSearch();
    neighbours_.reset();
    throw;
  }

  const bool is_heuristic = targets > most_targets_ordered_exactly;
  const bool has_exact_legs = kind == Model::surface || graph_.surface().rover().z_scale <= 1;
  if (options.order == Order::best)
    route.order_method = has_exact_legs && !is_heuristic ? OrderMethod::exact : OrderMethod::heuristic;
  if (options.order == Order::best && is_heuristic) {
    route.warnings.push_back(
        fmt::format("With more than {} targets the order comes from a heuristic, and may not be the cheapest.",
                    most_targets_ordered_exactly));
  }
  if (kind == Model::points) warn_of_points_model(graph_.surface().site(), graph_.surface().rover(), route);
  co_return route;
}

}  // namespace cairn
