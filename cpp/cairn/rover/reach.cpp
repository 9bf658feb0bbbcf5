#include "cairn/rover/reach.hpp"

#include "cairn/base/contours.hpp"
#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/rover/audit/route_builder.hpp"
#include "cairn/rover/planning/escape.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/grid/snap.hpp"
#include "cairn/rover/planning/grid/surface_model.hpp"

namespace cairn {
namespace {

constexpr double usual_contour_count = 8;
constexpr double most_contours = 100;
/// A larger site is thinned to this for its contours.
constexpr double most_contoured_cells = 400'000;

Waypoint origin_of(const Mission& mission, const ReachOptions& options) {
  if (const std::optional<Position> from = options.from ? options.from : mission.options.from)
    return {*from, "Present position"};
  const auto start = std::ranges::find(mission.waypoints, false, &Waypoint::is_skipped);
  if (start != mission.waypoints.end()) return *start;
  throw Error(ErrorCode::bad_usage, "A reach map needs a position to start from (--from).");
}

/// The costs of a whole tree, and the times along it.
class ReachTree {
 public:
  /// `before` is what it took to get to `start`.
  ReachTree(const MoveGraph& graph, const PathSearch& tree, const Anchor& start, Reach::Arrival before, Reach& reach)
      : graph_(graph), pace_(graph.pace()), tree_(tree), start_(start), before_(before), reach_(reach) {}

  Job<> fill_grids() {
    const Vec2 cell_m = graph_.surface().cell_m();
    const std::span<float> times_s = reach_.time_s.values();
    std::vector<Node> untimed;
    co_await for_each_cell("Timing the reach", graph_.size(), [&](Cell cell) {
      const Node node = graph_.node_at(cell);
      if (!tree_.is_settled(node)) return;
      for (Node next = node; std::isnan(times_s[next]); next = tree_.parent_of(next)) {
        untimed.push_back(next);
        if (next == start_.node) break;
      }
      for (; !untimed.empty(); untimed.pop_back())
        times_s[untimed.back()] = static_cast<float>(time_s_at(untimed.back()));
      reach_.cost[cell] = static_cast<float>(before_.cost + start_.cost_out + tree_.cost_to(node));
      reach_.reachable_m2 += cell_m.x * cell_m.y;
      reach_.max_cost = std::max<double>(reach_.max_cost, reach_.cost[cell]);
      reach_.max_time_s = std::max<double>(reach_.max_time_s, times_s[node]);
    });
  }

 private:
  [[nodiscard]] const Grid<float>& heights_m() const { return graph_.surface().site().height_m; }

  /// A route is straightened, so this may cut the corner at the node before.
  [[nodiscard]] double time_s_at(Node node) const {
    const Cell cell = graph_.size().cell_of(node);
    const auto straight_from = [&](Node before) {
      const Cell from = graph_.size().cell_of(before);
      if (before != start_.node)
        return reach_.time_s[from] +
               pace_.drive_s(centre_of(from), centre_of(cell), heights_m()[cell] - heights_m()[from]);
      const double rise_m = heights_m()[cell] - height_at(heights_m(), start_.point);
      return before_.time_s + pace_.drive_s(start_.point, centre_of(cell), rise_m);
    };
    const Node parent = tree_.parent_of(node);
    return std::min(straight_from(parent), straight_from(tree_.parent_of(parent)));
  }

  const MoveGraph& graph_;
  Pace pace_;
  const PathSearch& tree_;
  Anchor start_;
  Reach::Arrival before_;
  Reach& reach_;
};

Job<double> driving_time_s(std::vector<Vertex> vertices, std::optional<Approach> approach, const MoveGraph& graph) {
  RouteBuilder builder(graph, vertices.front().point, approach);
  co_await builder.drive(std::move(vertices));
  co_return builder.time_s();
}

/// By a leg of its own, since the tree knows nothing of turns, and a straightened route can be much the quicker.
Job<std::optional<Reach::Arrival>> arrival_at(const Waypoint& waypoint, LegRequest request, const Reach& reach,
                                              const MoveGraph& graph, SurfaceModel& model) {
  const double max_snap_m = std::min(snap_limit_m(waypoint, graph.surface().rover()), max_arrival_radius_m);
  const std::optional<Vec2> point = locate(graph.surface().site(), waypoint.position, max_snap_m);
  const std::optional<Anchor> anchor = point ? snap(graph, *point, max_snap_m, false) : std::nullopt;
  if (!anchor || std::isnan(reach.cost.values()[anchor->node])) co_return std::nullopt;
  if (anchor->point == request.from.point) co_return Reach::Arrival{};
  request.to = *anchor;
  const LegOutcome outcome = co_await model.find_leg(request, false);
  const auto* leg = std::get_if<LegPath>(&outcome);
  if (leg == nullptr) co_return std::nullopt;
  co_return Reach::Arrival{leg->cost, co_await driving_time_s(leg->vertices, request.approach, graph)};
}

/// One, two or five times a power of ten. For time, of minutes once it is more than half of one.
double usual_step(double most, ReachOptions::By by) {
  const double least = most / usual_contour_count;
  for (double power = by == ReachOptions::By::time && least > 20 ? 6 : 1;; power *= 10) {
    for (const double factor : {1, 2, 5}) {
      if (factor * power >= least) return factor * power;
    }
  }
}

Job<> add_contours(Reach& reach, const Frame& frame, std::optional<double> asked_step) {
  const bool is_time = reach.by == ReachOptions::By::time;
  const double most = is_time ? reach.max_time_s : reach.max_cost;
  const double step = asked_step.value_or(usual_step(most, reach.by));
  if (!(step > 0 && most / step <= most_contours)) {
    throw bad_setting(
        "step",
        "The step between contours is {0:g}{3}, and the map goes up to {1:.0f}{3}. It must be at least {2:g}{3}.", step,
        most, std::ceil(most / most_contours), is_time ? " s" : "");
  }
  const Grid<float>& whole = is_time ? reach.time_s : reach.cost;
  const int stride =
      static_cast<int>(std::ceil(std::sqrt(static_cast<double>(whole.values().size()) / most_contoured_cells)));
  const Cell offset{stride / 2, stride / 2};
  Grid<float> values({whole.size().cols / stride, whole.size().rows / stride});
  co_await for_each_cell("", values.size(), [&](Cell cell) { values[cell] = whole[cell * stride + offset]; });
  co_await for_each_index("Drawing contours", static_cast<int>(most / step), [&](int index) {
    Reach::Contour& contour = reach.contours.emplace_back(Reach::Contour{(index + 1) * step});
    for (const std::vector<Vec2>& points : contours_of(values, contour.level, 0.3)) {
      std::vector<Position>& line = contour.lines.emplace_back();
      for (const Vec2 point : points)
        line.push_back(frame.position_of((point - centre_of({})) * stride + centre_of(offset)));
    }
  });
}

void warn_of_limits(Reach& reach, const MoveGraph& graph) {
  const Rover& rover = graph.surface().rover();
  for (const auto* more : {&graph.surface().keepout().warnings(), &graph.ground_cost().soft().warnings})
    reach.warnings.insert(reach.warnings.end(), more->begin(), more->end());
  if (rover.min_turn_radius_m > 0) {
    reach.warnings.emplace_back(
        "The reach map takes no account of min_turn_radius_m, except at waypoints, so a steered rover may need more.");
  }
  if (graph.pace().turn_s(180) > 0 || rover.stop_s > 0) {
    reach.warnings.emplace_back(
        "Except at waypoints, the reach map leaves out turns and stops, so a route takes a little longer.");
  }
}

}  // namespace

Job<Reach> find_reach(const MoveGraph& graph, Mission mission) {
  const ReachOptions options = mission.reach.value_or(ReachOptions{});
  const Waypoint origin = origin_of(mission, options);
  validate(origin, 0, graph.surface().rover());
  Reach reach{origin.position, options.by, Grid<float>(graph.size(), NAN), Grid<float>(graph.size(), NAN)};
  SurfaceModel::Memory memory;
  SurfaceModel model(graph, memory);

  const std::optional<WayOut> way_out = co_await find_way_out(graph, origin, std::nullopt);
  const Anchor start = way_out ? way_out->drive.end : model.anchor_for(origin, 0, false);
  if (way_out) {
    const double out_m = length_m(way_out->drive.vertices, graph.surface().cell_m());
    reach.warnings.push_back(way_out_warning(*way_out, graph.surface().keepout(), out_m));
  } else if (start.snap_m > 0) {
    reach.warnings.push_back(
        fmt::format("The reach map starts {:.1f} m from its position, on the nearest drivable ground.", start.snap_m));
  }

  PathSearch& tree = model.begin_tree(start.node);
  co_await tree.grow_within(graph);
  Reach::Arrival before;
  if (way_out) before = {way_out->drive.cost, co_await driving_time_s(way_out->drive.vertices, std::nullopt, graph)};
  co_await ReachTree(graph, tree, start, before, reach).fill_grids();
  const LegRequest request{.from = start,
                           .approach = way_out && !start.can_turn ? way_out->drive.approach : std::nullopt};
  for (const Waypoint& waypoint : mission.waypoints) {
    std::optional<Reach::Arrival> arrival = Reach::Arrival{};
    if (waypoint.position != origin.position) {
      arrival = co_await arrival_at(waypoint, request, reach, graph, model);
      if (arrival) arrival = {before.cost + arrival->cost, before.time_s + arrival->time_s};
    }
    reach.waypoints.push_back(arrival);
  }
  co_await add_contours(reach, graph.surface().site().frame, options.step);
  warn_of_limits(reach, graph);
  co_return reach;
}

}  // namespace cairn
