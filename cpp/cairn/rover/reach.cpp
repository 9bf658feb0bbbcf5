#include "cairn/rover/reach.hpp"

#include "cairn/base/contours.hpp"
#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"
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

/// The costs of a whole tree, and the times along it. As a route does, it drives straight from its start and to its
/// end, and not by way of their cells' centres.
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
      reach_.cost[cell] = static_cast<float>(cost_at(node));
      reach_.reachable_m2 += cell_m.x * cell_m.y;
      reach_.max_cost = std::max<double>(reach_.max_cost, reach_.cost[cell]);
      reach_.max_time_s = std::max<double>(reach_.max_time_s, times_s[node]);
    });
  }

  /// Once the grids are filled.
  [[nodiscard]] std::optional<Reach::Arrival> arrival_at(const Waypoint& waypoint) const {
    const double max_snap_m = std::min(snap_limit_m(waypoint, graph_.surface().rover()), max_arrival_radius_m);
    const std::optional<Vec2> point = locate(graph_.surface().site(), waypoint.position, max_snap_m);
    const std::optional<Anchor> anchor = point ? snap(graph_, *point, max_snap_m, false) : std::nullopt;
    if (!anchor || !tree_.is_settled(anchor->node)) return std::nullopt;
    return Reach::Arrival{
        cost_at(anchor->node) + anchor->cost_in,
        time_s_to(anchor->point, height_at(heights_m(), anchor->point), tree_.parent_of(anchor->node))};
  }

 private:
  [[nodiscard]] const Grid<float>& heights_m() const { return graph_.surface().site().height_m; }
  [[nodiscard]] double cost_at(Node node) const { return before_.cost + start_.cost_out + tree_.cost_to(node); }

  [[nodiscard]] double time_s_at(Node node) const {
    return time_s_to(centre_of(graph_.size().cell_of(node)), heights_m().values()[node], tree_.parent_of(node));
  }

  [[nodiscard]] double time_s_to(Vec2 point, double height_m, Node by_way_of) const {
    if (by_way_of == start_.node)
      return before_.time_s + pace_.drive_s(start_.point, point, height_m - height_at(heights_m(), start_.point));
    const Cell cell = graph_.size().cell_of(by_way_of);
    return reach_.time_s[cell] + pace_.drive_s(centre_of(cell), point, height_m - heights_m()[cell]);
  }

  const MoveGraph& graph_;
  Pace pace_;
  const PathSearch& tree_;
  Anchor start_;
  Reach::Arrival before_;
  Reach& reach_;
};

Reach::Arrival taken_by(const Excursion& drive, const MoveGraph& graph) {
  const Grid<float>& heights_m = graph.surface().site().height_m;
  Reach::Arrival taken{drive.cost};
  for (std::size_t index = 1; index < drive.vertices.size(); ++index) {
    const Vec2 from = drive.vertices[index - 1].point;
    const Vec2 to = drive.vertices[index].point;
    taken.time_s += graph.pace().drive_s(from, to, height_at(heights_m, to) - height_at(heights_m, from));
  }
  return taken;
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
    throw bad_setting("step", "step is {:g}, and the map goes up to {:.0f}. It must be at least {:g}.", step, most,
                      std::ceil(most / most_contours));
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
        "The reach map takes no account of min_turn_radius_m, so a steered rover may need more.");
  }
  if (graph.pace().turn_s(180) > 0 || rover.stop_s > 0) {
    reach.warnings.emplace_back("The reach map's times leave out turns and stops, so a route takes a little longer.");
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
  ReachTree whole(graph, tree, start, way_out ? taken_by(way_out->drive, graph) : Reach::Arrival{}, reach);
  co_await whole.fill_grids();
  for (const Waypoint& waypoint : mission.waypoints) {
    const bool is_origin = waypoint.position == origin.position;
    reach.waypoints.push_back(is_origin ? Reach::Arrival{} : whole.arrival_at(waypoint));
  }
  co_await add_contours(reach, graph.surface().site().frame, options.step);
  warn_of_limits(reach, graph);
  co_return reach;
}

}  // namespace cairn
