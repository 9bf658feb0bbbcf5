// Zones as plain lists of positions: Mission Planner's .poly and .fen, and a table of points with radii.
#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {

ZoneList read_corner_list(std::string_view text, FrameKind frame, const Box& terrain_bounds) {
  // It shares the extension .poly, and puts longitude first.
  if (trim(text).ends_with("\nEND")) {
    throw Error(ErrorCode::bad_waypoints, "This is an Osmosis polygon. Open it in JOSM, and save it as GeoJSON.");
  }
  std::vector<Attributes> rows;
  const auto [points, warnings] = read_text(text, frame, terrain_bounds, &rows);
  ZoneList list{.warnings = warnings};
  if (std::ranges::any_of(points, [](const Waypoint& point) { return point.arrival_radius_m.has_value(); })) {
    for (const Waypoint& point : points) {
      list.zones.push_back({point.label, {{point.position}}, point.arrival_radius_m.value_or(0)});
      at("Circle", list.zones.size(), [&] { apply_attributes(rows.at(list.zones.size() - 1), list.zones.back()); });
    }
    return list;
  }

  // A .fen is the point to return to, and then the closed ring to stay in.
  const auto closes = [&](const Waypoint& first) { return first.position == points.back().position; };
  const bool is_old_fence = points.size() > 4 && closes(points[1]) &&
                            std::ranges::count(points, points[0].position, &Waypoint::position) == 1;
  if (is_old_fence) {
    list.warnings.emplace_back("This was read as a .fen file: a return point, and then the area to stay inside.");
  }
  std::vector<Position> ring;
  std::size_t next = is_old_fence ? 1 : 0;
  const auto end_ring = [&] {
    const std::size_t first = next - ring.size();
    Zone& zone = list.zones.emplace_back(Zone{.rings = {std::exchange(ring, {})}, .is_keep_in = is_old_fence});
    at("Zone", list.zones.size(), [&] { apply_attributes(rows.at(first), zone); });
  };
  while (next < points.size()) {
    ring.push_back(points[next++].position);
    if (ring.size() > 3 && ring.back() == ring.front()) end_ring();
  }
  if (ring.size() >= 3 && lowercase(trim(text).substr(0, 20)).starts_with("#saved by")) end_ring();
  // Anything else that is left open may well be a list of waypoints, given by mistake.
  if (ring.size() >= 3 || (!ring.empty() && !list.zones.empty())) {
    throw Error(
        ErrorCode::bad_waypoints,
        "The last {} positions do not close. If they are a zone's corners, repeat the first of them at the end.",
        ring.size());
  }
  return list;
}

}  // namespace cairn::waypoint_formats
