#include "cairn/rover/audit/placed_route.hpp"

#include "cairn/base/text.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/traversability/traversability.hpp"
#include "cairn/rover/vehicle/compass.hpp"

namespace cairn {
namespace {

/// A point up to this far off the terrain is reported as a violation. One further off is taken for a mistake in the
/// file.
constexpr double stray_margin_m = 5000;
constexpr double max_route_cells = 2e6;
/// A receiver that stands still repeats its position, give or take rounding.
constexpr double least_move_m = 0.001;
/// The cosine of 179 degrees.
constexpr double doubling_back_cosine = -0.99985;

// Most formats cannot say where a rover reverses.
void infer_gears(PlacedRoute& placed, const Traversability& ground) {
  std::optional<Approach> approach = placed.start;
  for (std::size_t index = 1; index < placed.vertices.size(); ++index) {
    Vertex& vertex = placed.vertices[index];
    const auto run = [&] { return ground.run(placed.vertices[index - 1].point, vertex.point, vertex.is_reversed); };
    vertex.is_reversed = approach && approach->is_reversed;
    if (approach && dot(approach->heading, run().start.heading) < doubling_back_cosine) {
      const bool turns_instead =
          ground.rover().min_turn_radius_m == 0 && ground.allows(Motion::full_turn(run().start.point));
      vertex.is_reversed = !vertex.is_reversed && !turns_instead;
    }
    approach = run().approach();
  }
}

}  // namespace

Job<PlacedRoute> place_route(const MoveGraph& graph, std::vector<Waypoint> points, std::optional<double> heading_deg) {
  if (points.size() < 2) {
    throw Error(ErrorCode::bad_waypoints, "A route to check needs at least two points; given: {}.", points.size());
  }
  const Surface& surface = graph.surface();
  PlacedRoute placed{.end = points.back(), .end_index = points.size() - 1};
  double cells = 0;
  co_await for_each_index("Placing the route", static_cast<int>(points.size()), [&](int number) {
    Waypoint& given = points[static_cast<std::size_t>(number)];
    const std::optional<Vec2> point = locate(surface.site(), given.position, stray_margin_m);
    if (!point) throw explain_unreachable(graph, given, static_cast<std::size_t>(number));
    const Vec2 move = number > 0 ? *point - placed.vertices.back().point : Vec2{};
    if (number > 0 && norm(move * surface.cell_m()) < least_move_m) {
      placed.points.back().must_stop = placed.points.back().must_stop || given.must_stop;
      return;
    }
    cells += norm(move);
    if (cells > max_route_cells) {
      throw Error(ErrorCode::too_large, "The route is longer than {} cells.", with_thousands(max_route_cells));
    }
    placed.vertices.push_back({*point, number > 0 && given.is_reversed});
    placed.points.push_back(std::move(given));
  });
  placed.start = approach_at(surface.site().frame, placed.vertices.front().point, heading_deg);
  if (surface.rover().allow_reverse && std::ranges::none_of(placed.vertices, &Vertex::is_reversed)) {
    infer_gears(placed, Traversability(surface));
  }
  co_return placed;
}

}  // namespace cairn
