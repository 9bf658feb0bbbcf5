#include "cairn/rover/export/fence/fit.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <queue>
#include <tuple>

#include "cairn/rover/vehicle/segment.hpp"

namespace cairn::fence {
namespace {

constexpr std::size_t header_bytes = 4;
constexpr std::size_t circle_bytes = 13;
constexpr std::size_t corner_bytes = 8;
/// Triangles would save little more, and take much more ground.
constexpr std::size_t fewest_corners = 4;
/// Coarsening leaves the route this much room, or nine tenths of what it had.
constexpr double ample_clearance_m = 3;

std::size_t bytes_of(const Shape& shape) {
  return shape.is_circle() ? circle_bytes : 2 + corner_bytes * shape.corners_m.size();
}

/// A polygon that loses one corner at a time, each time forbidding one more triangle of ground.
class Ring {
 public:
  Ring(const Shape& shape, std::span<const Vec2> route_m, double clearance_m)
      : corners_(shape.corners_m), route_m_(route_m), clearance_m_(clearance_m), count_(corners_.size()) {
    // What is forbidden then lies to the left of each side.
    wind(corners_, shape.is_inclusion);
    for (std::size_t index = 0; index < count_; ++index) {
      links_.push_back({(index + count_ - 1) % count_, (index + 1) % count_});
    }
  }

  /// The ground that simplifying at a corner would cost. Nothing where it cannot be done.
  [[nodiscard]] std::optional<double> area_m2(std::size_t corner) const {
    const std::optional<Step> step = step_at(corner);
    if (!step) return std::nullopt;
    const auto [first, second, third] = step->triangle;
    return std::abs(cross(second - first, third - first)) / 2;
  }

  /// Returns the corners whose cost has changed, or none if the route or another side is in the way.
  std::vector<std::size_t> simplify_at(std::size_t corner) {
    const Step step = step_at(corner).value();
    if (!is_clear(step)) return {};
    if (step.removed != corner) corners_[corner] = step.triangle[1];
    auto& [before, after, is_removed] = links_[step.removed];
    is_removed = true;
    links_[before].after = after;
    links_[after].before = before;
    --count_;
    return {links_[links_[before].before].before, links_[before].before, before, after};
  }

  [[nodiscard]] std::vector<Vec2> corners() const {
    std::vector<Vec2> kept;
    for (std::size_t index = 0; index < corners_.size(); ++index) {
      if (!links_[index].is_removed) kept.push_back(corners_[index]);
    }
    return kept;
  }

 private:
  struct Link {
    std::size_t before = 0;
    std::size_t after = 0;
    bool is_removed = false;
  };

  /// The triangle's first and last corners are the polygon's, `first` and `last`.
  struct Step {
    std::array<Vec2, 3> triangle;
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t removed = 0;
  };

  /// A dent is filled in. Two corners that jut out become one, where the sides beside them meet.
  [[nodiscard]] std::optional<Step> step_at(std::size_t corner) const {
    const auto [before, after, is_removed] = links_[corner];
    if (is_removed || count_ <= fewest_corners) return std::nullopt;
    const Vec2 here = corners_[corner];
    const Vec2 arriving = here - corners_[before];
    const Vec2 side = corners_[after] - here;
    if (cross(arriving, side) <= 0) return Step{{corners_[before], here, corners_[after]}, before, after, corner};
    const Vec2 leaving = corners_[links_[after].after] - corners_[after];
    if (cross(side, leaving) <= 0 || cross(arriving, leaving) <= 0) return std::nullopt;
    const Vec2 meeting = here + arriving * (cross(side, leaving) / cross(arriving, leaving));
    return Step{{here, meeting, corners_[after]}, corner, after, after};
  }

  [[nodiscard]] bool is_clear(const Step& step) const {
    const auto [first, middle, last] = step.triangle;
    Box bounds;
    for (const Vec2 corner : step.triangle) bounds.include(corner);
    // Nearly parallel sides meet a long way off.
    if (norm(bounds.size()) > 10 * norm(last - first) && step.removed == step.last) return false;
    if (contains(step.triangle, route_m_.front()) ||
        gap_to_side_m(route_m_, first, middle, clearance_m_) < clearance_m_ ||
        gap_to_side_m(route_m_, middle, last, clearance_m_) < clearance_m_ ||
        gap_to_side_m(route_m_, last, first, clearance_m_) < clearance_m_) {
      return false;
    }
    // Where a polygon overlaps itself, an autopilot takes the ground for outside.
    const std::size_t end = links_[step.first].before;
    for (std::size_t index = links_[step.last].after; index != end; index = links_[index].after) {
      const Vec2 from = corners_[index];
      const Vec2 to = corners_[links_[index].after];
      Box side;
      side.include(from);
      side.include(to);
      if (side.within(bounds).empty()) continue;
      const auto meets = [&](Vec2 start, Vec2 end) { return distance(Segment{from, to}, Segment{start, end}) == 0; };
      if (contains(step.triangle, from) || meets(first, middle) || meets(middle, last) || meets(last, first)) {
        return false;
      }
    }
    return true;
  }

  std::vector<Vec2> corners_;
  std::vector<Link> links_;
  std::span<const Vec2> route_m_;
  double clearance_m_;
  std::size_t count_;
};

double clearance_to_keep_m(std::span<const Vec2> route_m, const Shape& shape) {
  return std::min(0.9 * clearance_m(route_m, shape), ample_clearance_m);
}

/// Takes corners from all the polygons, always where that costs the least ground.
void simplify(std::vector<Shape>& shapes, std::span<const Vec2> route_m) {
  using Entry = std::tuple<double, std::size_t, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> cheapest;
  std::vector<Ring> rings;
  const auto offer = [&](std::size_t ring, std::size_t corner) {
    if (const std::optional<double> area_m2 = rings[ring].area_m2(corner)) cheapest.emplace(*area_m2, ring, corner);
  };
  for (const Shape& shape : shapes) {
    rings.emplace_back(shape, route_m, clearance_to_keep_m(route_m, shape));
    for (std::size_t corner = 0; corner < shape.corners_m.size(); ++corner) offer(rings.size() - 1, corner);
  }
  for (std::size_t bytes = stored_bytes(shapes); bytes > capacity_bytes && !cheapest.empty();) {
    const auto [area_m2, ring, corner] = cheapest.top();
    cheapest.pop();
    if (rings[ring].area_m2(corner) != area_m2) continue;
    const std::vector<std::size_t> changed = rings[ring].simplify_at(corner);
    if (changed.empty()) continue;
    for (const std::size_t neighbour : changed) offer(ring, neighbour);
    shapes[ring].is_coarsened = true;
    bytes -= corner_bytes;
  }
  for (std::size_t ring = 0; ring < rings.size(); ++ring) shapes[ring].corners_m = rings[ring].corners();
}

/// Nothing unless it can stand for the polygon.
std::optional<Shape> circle_around(const Shape& shape, std::span<const Vec2> route_m) {
  if (shape.is_circle() || shape.is_inclusion) return std::nullopt;
  Box bounds;
  for (const Vec2 corner : shape.corners_m) bounds.include(corner);
  Shape circle{.zone = shape.zone, .corners_m = {bounds.centre()}, .radius_m = 0.1, .is_coarsened = true};
  for (const Vec2 corner : shape.corners_m) circle.radius_m = std::max(circle.radius_m, norm(corner - bounds.centre()));
  return clearance_m(route_m, circle) >= clearance_to_keep_m(route_m, shape) ? std::optional(circle) : std::nullopt;
}

/// Those that keep the rover in, then the nearest to the route.
void sort_by_need(std::vector<Shape>& shapes, std::span<const Vec2> route_m) {
  std::vector<std::tuple<bool, double, std::size_t>> ranks;
  ranks.reserve(shapes.size());
  for (const Shape& shape : shapes) ranks.emplace_back(!shape.is_inclusion, clearance_m(route_m, shape), ranks.size());
  std::ranges::sort(ranks);
  std::vector<Shape> sorted;
  sorted.reserve(shapes.size());
  for (const auto& rank : ranks) sorted.push_back(std::move(shapes[std::get<2>(rank)]));
  shapes = std::move(sorted);
}

}  // namespace

std::size_t stored_bytes(const std::vector<Shape>& shapes) {
  std::size_t bytes = header_bytes;
  for (const Shape& shape : shapes) bytes += bytes_of(shape);
  return bytes;
}

std::vector<Shape> fit(std::vector<Shape>& shapes, std::span<const Vec2> route_m) {
  if (stored_bytes(shapes) <= capacity_bytes) return {};
  sort_by_need(shapes, route_m);
  const std::size_t most = std::min(shapes.size(), (capacity_bytes - header_bytes) / circle_bytes);
  std::vector<Shape> left_out(shapes.begin() + static_cast<std::ptrdiff_t>(most), shapes.end());
  shapes.resize(most);

  const std::vector<Shape> exact = shapes;
  simplify(shapes, route_m);
  for (std::size_t index = shapes.size(); index-- > 0 && stored_bytes(shapes) > capacity_bytes;) {
    if (std::optional<Shape> circle = circle_around(exact[index], route_m)) shapes[index] = std::move(*circle);
  }

  std::vector<Shape> kept;
  for (Shape& shape : shapes) {
    (stored_bytes(kept) + bytes_of(shape) <= capacity_bytes ? kept : left_out).push_back(std::move(shape));
  }
  shapes = std::move(kept);
  return left_out;
}

}  // namespace cairn::fence
