#include "cairn/rover/planning/escape.hpp"

#include "cairn/base/text.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/grid/pockets.hpp"
#include "cairn/rover/planning/grid/snap.hpp"
#include "cairn/rover/planning/grid/surface_model.hpp"
#include "cairn/rover/vehicle/compass.hpp"

namespace cairn {
namespace {

/// A fence has no inside, and to lift one would let the rover cross it.
std::vector<std::size_t> zones_around(const Surface& surface, Vec2 point) {
  std::vector<std::size_t> found = surface.keepout().zones_near(point, surface.rover().width_m / 2);
  std::erase_if(found, [&](std::size_t zone) { return surface.keepout().zones()[zone].is_fence; });
  return found;
}

std::string areas_of(const std::vector<std::size_t>& zones, const Keepout& keepout) {
  std::vector<std::string> names(zones.size());
  std::ranges::transform(zones, names.begin(), [&](std::size_t zone) { return keepout.area_of(zone); });
  return list_some(names);
}

/// The moves of `open`, and one more node that every exit leads to.
struct ExitGraph {
  const MoveGraph& open;
  const MoveGraph& closed;

  [[nodiscard]] Node outside() const { return static_cast<Node>(open.node_count()); }
  [[nodiscard]] std::size_t node_count() const { return open.node_count() + 1; }
  [[nodiscard]] static double least_cost(Node /*from*/, Node /*to*/) { return 0; }

  void for_each_edge(Node from, auto visit) const {
    if (from == outside()) return;
    if (is_exit(from)) visit(outside(), 0);
    open.for_each_edge(from, visit);
  }

  /// The rover is clear of every zone whichever way it faces, and can drive on.
  [[nodiscard]] bool is_exit(Node node) const {
    if (closed.moves_from().values()[node] == 0) return false;
    const Rover& rover = closed.surface().rover();
    const Vec2 point = centre_of(closed.size().cell_of(node));
    return !closed.surface().keepout().zone_near(point, point, Footprint(rover).radius_m() + rover.min_margin_m) &&
           pocket_within(closed, node, Direction::outward, point, pocket_radius_m).empty();
  }
};

/// Without some of its zones, and with no cost but length and margin.
Job<MoveGraph> opened(MoveGraph graph, std::vector<std::size_t> lifted) {
  std::vector<Zone> kept;
  for (std::size_t index = 0; const Zone& zone : graph.surface().keepout().zones()) {
    if (std::ranges::count(lifted, index++) == 0) kept.push_back(zone);
  }
  co_await graph.avoid(std::move(kept));
  Rover rover = graph.surface().rover();
  rover.slope_multiplier = rover.downhill_multiplier = 0;
  co_await graph.set_rover(rover);
  graph.set_ground_cost({});
  co_return graph;
}

}  // namespace

Job<std::optional<WayOut>> find_way_out(const MoveGraph& graph, Waypoint rover_at, std::optional<double> heading_deg) {
  const Surface& surface = graph.surface();
  const std::optional<Vec2> point = locate(surface.site(), rover_at.position, 0);
  WayOut way{.zones = point ? zones_around(surface, *point) : std::vector<std::size_t>()};
  if (way.zones.empty()) co_return std::nullopt;

  const MoveGraph open = co_await opened(graph, way.zones);
  SurfaceModel::Memory memory;
  SurfaceModel model(open, memory);
  way.start = model.anchor_for(rover_at, 0, false);
  const ExitGraph exits{open, graph};
  const std::optional<Path> path = co_await memory.search.scratch().find(exits, way.start.node, exits.outside());
  LegOutcome outcome = Impasse{};
  std::optional<Approach> approach = approach_at(surface.site().frame, way.start.point, heading_deg);
  if (path) {
    const Node exit = path->nodes[path->nodes.size() - 2];
    way.drive.end = anchor_on(graph, centre_of(graph.size().cell_of(exit)), exit);
    outcome = co_await model.find_leg(
        {way.start, way.drive.end, way.start.can_turn ? std::nullopt : approach, {}, !way.drive.end.can_turn}, false);
  }
  if (!std::holds_alternative<LegPath>(outcome)) {
    throw Error(ErrorCode::undrivable_waypoint,
                "The rover, at {}, is in {}, and has no safe way out. Move one or the other.",
                describe(rover_at.position), areas_of(way.zones, surface.keepout()))
        .at_waypoint(0);
  }
  way.drive.vertices = std::move(std::get<LegPath>(outcome).vertices);
  way.drive.cost = graph.cost_along(way.drive.vertices);
  way.drive.approach = approach_after(way.drive.vertices, surface.cell_m(), approach);
  co_return way;
}

std::string way_out_warning(const WayOut& way, const Keepout& keepout, double length_m) {
  const std::string moved =
      way.start.snap_m > 0 ? fmt::format(", from drivable ground {:.1f} m away", way.start.snap_m) : "";
  return fmt::format("The rover is in {}. Its first {} lead out by the shortest safe way{}.",
                     areas_of(way.zones, keepout), describe_distance(length_m), moved);
}

}  // namespace cairn
