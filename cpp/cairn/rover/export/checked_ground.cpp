#include "cairn/rover/export/checked_ground.hpp"

#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

/// A route that has been through a file is no longer exactly on its line, so these match what a check forgives.
constexpr double forgiven_m = 0.01;
constexpr double forgiven_rad = 0.01;

bool can_face(const Surface& surface, Cell cell, Vec2 heading) {
  const Vec2 aside = Vec2{-heading.y, heading.x} * forgiven_rad;
  return std::ranges::any_of(std::array{heading, heading + aside, heading - aside},
                             [&](Vec2 near) { return surface.hazard(cell, near / norm(near)) == Hazard::none; });
}

}  // namespace

CheckedGround::CheckedGround(const Exportable& subject)
    : kinds(drivability_grid(subject.graph)),
      width_m(subject.graph.surface().rover().width_m - 2 * forgiven_m),
      is_driven(kinds.size()) {
  if (subject.route == nullptr) return;
  const Surface& surface = subject.graph.surface();
  const std::vector<RoutePoint>& points = subject.route->points;
  for (std::size_t index = 1; index < points.size(); ++index) {
    const std::optional<Vec2> start = surface.site().frame.grid_point_of(points[index - 1].position);
    const std::optional<Vec2> end = surface.site().frame.grid_point_of(points[index].position);
    // A run that long is nowhere near the terrain.
    if (!start || !end || !(norm(*start) + norm(*end) < 1e6) || *start == *end) continue;
    const Vec2 run_m = (*end - *start) * surface.cell_m();
    const Vec2 facing = run_m / (points[index].is_reversed ? -norm(run_m) : norm(run_m));
    const int count = static_cast<int>(std::ceil(norm(*end - *start)));
    for (int piece = 0; piece < count; ++piece) {
      const Vec2 from = lerp(*start, *end, 1.0 * piece / count);
      const Vec2 to = lerp(*start, *end, (piece + 1.0) / count);
      const Sweep sweep(from, to, width_m, surface.cell_m());
      if (!sweep.all_cells([&](Cell cell) { return can_face(surface, cell, facing); }) ||
          surface.keepout().zone_near(from, to, width_m / 2)) {
        continue;
      }
      pieces.emplace_back(from, to);
      sweep.for_each_cell([&](Cell cell) { is_driven[cell] = 1; });
    }
  }
}

}  // namespace cairn
