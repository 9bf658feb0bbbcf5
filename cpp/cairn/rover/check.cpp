#include "cairn/rover/check.hpp"

#include "cairn/base/text.hpp"
#include "cairn/rover/audit/route_builder.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/grid/straight.hpp"

namespace cairn {
namespace {

/// Nearer than this, a point off the terrain is a fault of the route. Farther, it is a slip in the file.
constexpr double stray_margin_m = 5000;
constexpr double max_route_cells = 2e6;
/// A receiver that stands still repeats its position, give or take rounding.
constexpr double least_move_m = 0.001;

}  // namespace

Job<Route> check_route(const MoveGraph& graph, std::vector<Waypoint> points) {
  if (points.size() < 2) {
    throw Error(ErrorCode::bad_waypoints, "A route to check needs at least two points; given: {}.", points.size());
  }
  const Surface& surface = graph.surface();
  std::vector<Vec2> corners;
  double cells = 0;
  double cost = 0;
  co_await for_each_index("Placing the route", static_cast<int>(points.size()), [&](int number) {
    const auto index = static_cast<std::size_t>(number);
    const std::optional<Vec2> point = locate(surface.site(), points[index].position, stray_margin_m);
    if (!point) throw explain_unreachable(graph, points[index], index);
    if (!corners.empty()) {
      if (norm((*point - corners.back()) * surface.cell_m()) < least_move_m) return;
      cells += norm(*point - corners.back());
      if (cells > max_route_cells) {
        throw Error(ErrorCode::too_large, "The route is longer than {} cells.", with_thousands(max_route_cells));
      }
      cost += drive_cost(surface, corners.back(), *point);
    }
    corners.push_back(*point);
  });

  RouteBuilder builder(surface, corners.front());
  builder.add_stop(points.front(), 0, 0);
  co_await builder.drive(corners);
  builder.add_stop(points.back(), points.size() - 1, 0, cost);
  co_return std::move(builder).finish();
}

}  // namespace cairn
