#include "cairn/rover/export/fence/shape.hpp"

#include <algorithm>

#include "cairn/rover/vehicle/segment.hpp"

namespace cairn::fence {

bool contains(std::span<const Vec2> polygon, Vec2 point) {
  bool is_inside = false;
  for (Vec2 from = polygon.back(); const Vec2 to : polygon) {
    const bool spans_its_row = (from.y > point.y) != (to.y > point.y);
    if (spans_its_row && (cross(to - from, point - from) > 0) == (to.y > from.y)) is_inside = !is_inside;
    from = to;
  }
  return is_inside;
}

void wind(std::vector<Vec2>& polygon, bool is_clockwise) {
  double twice_area = 0;
  for (std::size_t index = 2; index < polygon.size(); ++index) {
    twice_area += cross(polygon[index - 1] - polygon[0], polygon[index] - polygon[0]);
  }
  if ((twice_area < 0) != is_clockwise) std::ranges::reverse(polygon);
}

double gap_to_side_m(std::span<const Vec2> line_m, Vec2 from, Vec2 to, double range_m) {
  const Vec2 middle = lerp(from, to, 0.5);
  const Vec2 half{std::abs(to.x - from.x) / 2, std::abs(to.y - from.y) / 2};
  double least_m = range_m;
  for (Vec2 start = line_m.front(); const Vec2 end : line_m) {
    const Vec2 apart = lerp(start, end, 0.5) - middle;
    const bool could_be_nearer = std::abs(apart.x) < half.x + std::abs(end.x - start.x) / 2 + least_m &&
                                 std::abs(apart.y) < half.y + std::abs(end.y - start.y) / 2 + least_m;
    if (could_be_nearer) least_m = std::min(least_m, distance(Segment{from, to}, Segment{start, end}));
    start = end;
  }
  return least_m;
}

double clearance_m(std::span<const Vec2> route_m, const Shape& shape) {
  if (shape.is_circle()) {
    const Vec2 centre = shape.corners_m.front();
    if (!shape.is_inclusion) return gap_to_side_m(route_m, centre, centre, HUGE_VAL) - shape.radius_m;
    const auto reach_m = [&](Vec2 point) { return norm(point - centre); };
    return shape.radius_m - reach_m(std::ranges::max(route_m, {}, reach_m));
  }
  if (contains(shape.corners_m, route_m.front()) != shape.is_inclusion) return 0;
  double least_m = HUGE_VAL;
  for (Vec2 from = shape.corners_m.back(); const Vec2 to : shape.corners_m) {
    least_m = gap_to_side_m(route_m, from, to, least_m);
    from = to;
  }
  return least_m;
}

}  // namespace cairn::fence
