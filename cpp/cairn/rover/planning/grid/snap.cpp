#include "cairn/rover/planning/grid/snap.hpp"

#include <algorithm>

#include "cairn/rover/planning/grid/pockets.hpp"
#include "cairn/rover/traversability/traversability.hpp"

namespace cairn {
namespace {

/// A steered rover cannot turn round at a stop, so it needs a straight way in and out.
bool can_drive_through(const Traversability& ground, Vec2 point) {
  const Vec2 cell_m = ground.surface().cell_m();
  const double half_m = ground.rover().min_turn_radius_m + ground.rover().length_m;
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Vec2 half = heading_of(move, cell_m) * half_m / cell_m;
    if (ground.check(ground.run(point - half, point + half),
                     ground.rover().min_margin_m + ground.footprint().overhang_m()) == Hazard::none)
      return true;
  }
  return false;
}

/// Nearest first. The waypoint itself comes first, once for each neighbouring centre that the rover can reach from it.
std::vector<Anchor> candidates(const MoveGraph& graph, Vec2 point, double max_snap_m) {
  const Surface& surface = graph.surface();
  const Traversability ground(surface);
  const auto can_drive = [&](Vec2 from, Vec2 to) { return ground.allows(ground.run(from, to)); };
  const Cell reach = cell_at(Vec2{max_snap_m, max_snap_m} / surface.cell_m()) + Cell{2, 2};
  const auto distance_m = [&](Cell cell) { return norm((centre_of(cell) - point) * surface.cell_m()); };
  const double height_m = height_at(surface.site().height_m, point);
  std::vector<Anchor> found;
  graph.size().for_each_near(cell_at(point), reach, [&](Cell cell) {
    if (graph.headings_in(cell) == 0) return;
    const Vec2 centre = centre_of(cell);
    // Closer than this is rounding, and would only put a stub with a random heading on the route.
    if (distance_m(cell) < 0.02) {
      found.push_back({centre, 0, graph.node_at(cell)});
      return;
    }
    if (norm(centre - point) < 1.5 && can_drive(point, centre) && can_drive(centre, point)) {
      found.push_back({point, 0, graph.node_at(cell)});
    }
    // Height counts too, or a waypoint at the foot of a cliff could snap to its top.
    const double rise_m = std::isnan(height_m) ? 0 : surface.site().height_m[cell] - height_m;
    if (norm({distance_m(cell), rise_m}) <= max_snap_m)
      found.push_back({centre, distance_m(cell), graph.node_at(cell)});
  });
  std::ranges::stable_sort(found, {}, [&](const Anchor& anchor) {
    return std::pair(anchor.snap_m, distance_m(graph.size().cell_of(anchor.node)));
  });
  return found;
}

}  // namespace

Anchor anchor_on(const MoveGraph& graph, Vec2 grid_point, Node node) {
  const Traversability ground(graph.surface());
  const Vec2 centre = centre_of(graph.size().cell_of(node));
  return {.point = grid_point,
          .node = node,
          .cost_out = graph.drive_cost(grid_point, centre),
          .cost_in = graph.drive_cost(centre, grid_point),
          .can_turn = ground.rover().min_turn_radius_m == 0 && ground.allows(Motion::full_turn(grid_point))};
}

std::optional<Anchor> snap(const MoveGraph& graph, Vec2 grid_point, double max_snap_m, bool is_passed_through) {
  const Traversability ground(graph.surface());
  const bool turns_on_the_spot = ground.rover().min_turn_radius_m == 0;
  const auto can_turn = [&](const Anchor& anchor) { return ground.allows(Motion::full_turn(anchor.point)); };
  const auto can_go = [&](const Anchor& anchor, Direction direction, double radius_m) {
    return pocket_within(graph, anchor.node, direction, anchor.point, radius_m).empty();
  };
  const auto is_joined = [&](const Anchor& anchor) {
    return can_go(anchor, Direction::outward, pocket_radius_m) && can_go(anchor, Direction::inward, pocket_radius_m);
  };

  const std::vector<Anchor> anchors = candidates(graph, grid_point, max_snap_m);
  auto best = std::ranges::find_if(anchors, [&](const Anchor& anchor) {
    return is_passed_through && (turns_on_the_spot ? can_turn(anchor) : can_drive_through(ground, anchor.point)) &&
           is_joined(anchor);
  });
  if (best == anchors.end()) best = std::ranges::find_if(anchors, is_joined);
  // A pocket or a one-way slope will do if there is nothing better: the search decides whether it is enough.
  if (best == anchors.end()) {
    best = std::ranges::find_if(anchors, [&](const Anchor& anchor) {
      return can_go(anchor, Direction::outward, 0) || can_go(anchor, Direction::inward, 0);
    });
  }
  if (best == anchors.end()) return std::nullopt;
  Anchor anchor = anchor_on(graph, best->point, best->node);
  anchor.snap_m = best->snap_m;
  return anchor;
}

}  // namespace cairn
