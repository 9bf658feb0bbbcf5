#include "cairn/floorplan/internal/solid.hpp"

#include <algorithm>

namespace cairn::floorplan {
namespace {

/// Points nearer than this to a plane lie in it.
constexpr double tolerance_m = 1e-6;

double dot3(Point3 a, Point3 b) { return dot(a.ground, b.ground) + a.z * b.z; }
Point3 cross3(Point3 a, Point3 b) { return {left_of(b.ground * a.z - a.ground * b.z), cross(a.ground, b.ground)}; }

double height_over(const HalfSpace& plane, Point3 point) {
  const double height = dot3(plane.normal, point) - plane.offset;
  return std::abs(height) < tolerance_m ? 0 : height;
}

/// Orders the corners of a convex face.
Face face_through(Face corners, Point3 normal) {
  Point3 centre;
  for (const Point3 corner : corners) centre = centre + corner * (1.0 / static_cast<double>(corners.size()));
  const Point3 across = corners.front() - centre;
  const Point3 along = cross3(normal, across);
  std::ranges::stable_sort(corners, {}, [&](Point3 corner) {
    const Vec2 offset{dot3(corner - centre, across), dot3(corner - centre, along)};
    // Rises with the angle, without a call to atan2.
    const double turn = 1 - offset.x / (std::abs(offset.x) + std::abs(offset.y) + 1e-300);
    return offset.y < 0 ? -turn : turn;
  });
  return corners;
}

/// Empty if nothing is inside.
Solid clip(const Solid& solid, const HalfSpace& plane) {
  Interval heights;
  for (const Face& face : solid) {
    for (const Point3 corner : face) heights.include(height_over(plane, corner));
  }
  if (heights.low >= 0) return {};
  if (heights.high <= 0) return solid;

  Solid kept;
  Face cut;
  for (const Face& face : solid) {
    Face rest;
    const auto keep_in_plane = [&](Point3 corner) {
      rest.push_back(corner);
      if (std::ranges::find(cut, corner) == cut.end()) cut.push_back(corner);
    };
    for_each_edge_of(face, [&](Point3 from, Point3 to) {
      double low = height_over(plane, from);
      double high = height_over(plane, to);
      if (low < 0) rest.push_back(from);
      if (low == 0) keep_in_plane(from);
      if (low * high >= 0) return;
      // From the inner end, so that both faces of the edge get the very same point.
      if (low > 0) {
        std::swap(from, to);
        std::swap(low, high);
      }
      keep_in_plane(from + (to - from) * (low / (low - high)));
    });
    if (rest.size() >= 3) kept.push_back(std::move(rest));
  }
  if (cut.size() >= 3) kept.push_back(face_through(std::move(cut), plane.normal));
  return kept;
}

bool is_convex(const Polygon& counter_clockwise) {
  bool convex = true;
  for_each_edge_of(counter_clockwise, [&](Vec2 from, Vec2 to) {
    const auto is_on_left = [&](Vec2 point) { return cross(to - from, point - from) > -1e-12; };
    convex = convex && std::ranges::all_of(counter_clockwise, is_on_left);
  });
  return convex;
}

/// The x of each corner, and of each crossing of two edges.
std::vector<double> strip_borders(const Polygon& outline) {
  std::vector<double> borders;
  for_each_edge_of(outline, [&](Vec2 a, Vec2 b) {
    borders.push_back(a.x);
    for_each_edge_of(outline, [&](Vec2 c, Vec2 d) {
      const double side_of_a = cross(d - c, a - c);
      const double side_of_b = cross(d - c, b - c);
      if (side_of_a * side_of_b < 0 && cross(b - a, c - a) * cross(b - a, d - a) < 0) {
        borders.push_back(lerp(a, b, side_of_a / (side_of_a - side_of_b)).x);
      }
    });
  });
  std::ranges::sort(borders);
  borders.erase(std::ranges::unique(borders, [](double a, double b) { return b - a < tolerance_m; }).begin(),
                borders.end());
  return borders;
}

void add_trapezoids(const Polygon& outline, Interval strip, std::vector<Polygon>& parts) {
  const double middle = (strip.low + strip.high) / 2;
  std::vector<std::pair<Vec2, Vec2>> edges;
  for_each_edge_of(outline, [&](Vec2 from, Vec2 to) {
    if ((from.x < middle) == (to.x < middle)) return;
    const auto at = [&](double x) { return Vec2{x, from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x)}; };
    edges.emplace_back(at(strip.low), at(strip.high));
  });
  std::ranges::stable_sort(edges, {}, [](const auto& edge) { return edge.first.y + edge.second.y; });
  for (std::size_t index = 1; index < edges.size(); index += 2) {
    const auto [low_left, low_right] = edges[index - 1];
    const auto [high_left, high_right] = edges[index];
    Polygon part{low_left, low_right};
    if (high_right.y - low_right.y > tolerance_m) part.push_back(high_right);
    if (high_left.y - low_left.y > tolerance_m) part.push_back(high_left);
    if (part.size() >= 3) parts.push_back(std::move(part));
  }
}

}  // namespace

std::optional<std::vector<Polygon>> convex_parts(Polygon outline, std::size_t limit) {
  if (signed_area(outline) < 0) std::ranges::reverse(outline);
  outline.erase(std::ranges::unique(outline).begin(), outline.end());
  if (outline.front() == outline.back()) outline.pop_back();
  if (outline.size() >= 3 && is_convex(outline)) return std::vector<Polygon>{outline};
  std::vector<Polygon> parts;
  const std::vector<double> borders = strip_borders(outline);
  for (std::size_t index = 1; index < borders.size(); ++index) {
    add_trapezoids(outline, {borders[index - 1], borders[index]}, parts);
    if (parts.size() > limit) return std::nullopt;
  }
  return parts;
}

Solid extrude(const Polygon& footprint, double height) {
  Solid solid(2);
  for_each_edge_of(footprint, [&](Vec2 from, Vec2 to) {
    solid[0].push_back({from, 0});
    solid[1].push_back({from, height});
    solid.push_back({{from, 0}, {to, 0}, {to, height}, {from, height}});
  });
  std::ranges::reverse(solid[0]);
  return solid;
}

std::vector<Solid> subtract(const Solid& solid, const std::vector<HalfSpace>& region) {
  std::vector<Solid> pieces;
  Solid inside = solid;
  for (const HalfSpace& plane : region) {
    Solid outside = clip(inside, {plane.normal * -1, -plane.offset});
    inside = clip(inside, plane);
    if (inside.empty()) return {solid};
    if (!outside.empty()) pieces.push_back(std::move(outside));
  }
  return pieces;
}

std::optional<Point3> normal_of(Point3 a, Point3 b, Point3 c) {
  const Point3 normal = cross3(b - a, c - a);
  const double length = std::sqrt(dot3(normal, normal));
  return length > 0 ? std::optional(normal * (1 / length)) : std::nullopt;
}

}  // namespace cairn::floorplan
