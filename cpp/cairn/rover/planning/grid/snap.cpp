#include "cairn/rover/planning/grid/snap.hpp"

#include <algorithm>
#include <set>

#include "cairn/rover/planning/grid/straight.hpp"

namespace cairn {
namespace {

/// Ground from which the rover cannot get this far is a pocket: the top of a boulder, or a gap between bushes.
constexpr double pocket_radius_m = 5;

enum class Direction : std::uint8_t { outward, inward };

/// Whether the rover can drive between `start` and somewhere more than `radius_m` from `origin`.
bool gets_away(const MoveGraph& graph, Vec2 origin, Cell start, Direction direction, double radius_m) {
  std::set<Cell> seen{start};
  for (std::vector<Cell> open{start}; !open.empty();) {
    const Cell cell = open.back();
    open.pop_back();
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const Cell next = direction == Direction::outward ? cell + moves[move] : cell - moves[move];
      if (!graph.allows(direction == Direction::outward ? cell : next, move) || !seen.insert(next).second) continue;
      if (norm((centre_of(next) - origin) * graph.surface().cell_m()) > radius_m) return true;
      open.push_back(next);
    }
  }
  return false;
}

/// Nearest first. The waypoint itself comes first, once for each neighbouring centre that the rover can reach from it.
std::vector<Anchor> candidates(const MoveGraph& graph, Vec2 point, double max_snap_m) {
  const Surface& surface = graph.surface();
  const Cell reach = cell_at(Vec2{max_snap_m, max_snap_m} / surface.cell_m()) + Cell{2, 2};
  const auto distance_m = [&](Cell cell) { return norm((centre_of(cell) - point) * surface.cell_m()); };
  const double height_m = height_at(surface.site().height_m, point);
  std::vector<Anchor> found;
  graph.size().for_each_near(cell_at(point), reach, [&](Cell cell) {
    if (graph.headings_in(cell) == 0) return;
    const Vec2 centre = centre_of(cell);
    // Closer than this is rounding, and would only put a stub with a random heading on the route.
    if (distance_m(cell) < 0.02) {
      found.push_back({centre, cell, 0});
      return;
    }
    if (norm(centre - point) < 1.5 && can_drive(surface, point, centre) && can_drive(surface, centre, point)) {
      found.push_back({point, cell, 0});
    }
    // Height counts too, or a waypoint at the foot of a cliff could snap to its top.
    const double rise_m = std::isnan(height_m) ? 0 : surface.site().height_m[cell] - height_m;
    if (norm({distance_m(cell), rise_m}) <= max_snap_m) found.push_back({centre, cell, distance_m(cell)});
  });
  std::ranges::stable_sort(found, {},
                           [&](const Anchor& anchor) { return std::pair(anchor.snap_m, distance_m(anchor.cell)); });
  return found;
}

}  // namespace

std::optional<Anchor> snap(const MoveGraph& graph, Vec2 grid_point, double max_snap_m) {
  const std::vector<Anchor> anchors = candidates(graph, grid_point, max_snap_m);
  const auto can_go = [&](const Anchor& anchor, Direction direction, double radius_m) {
    return gets_away(graph, anchor.point, anchor.cell, direction, radius_m);
  };
  for (const Anchor& anchor : anchors) {
    if (can_go(anchor, Direction::outward, pocket_radius_m) && can_go(anchor, Direction::inward, pocket_radius_m)) {
      return anchor;
    }
  }
  // A pocket or a one-way slope will do if there is nothing better: the search decides whether it is enough.
  for (const Anchor& anchor : anchors) {
    if (can_go(anchor, Direction::outward, 0) || can_go(anchor, Direction::inward, 0)) return anchor;
  }
  return std::nullopt;
}

}  // namespace cairn
