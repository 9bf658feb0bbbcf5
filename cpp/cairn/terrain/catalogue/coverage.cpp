#include "cairn/terrain/catalogue/coverage.hpp"

#include "cairn/base/units.hpp"

namespace cairn {

Coverage::Coverage(const OutlinePolygon& polygon, const Box& box_deg) {
  constexpr auto samples = static_cast<double>(side);
  const auto in_samples = [&](Vec2 corner) { return (corner - box_deg.low()) / box_deg.size() * samples; };
  const auto first_beyond = [&](double place) {
    return static_cast<std::size_t>(std::clamp(std::ceil(place - 0.5), 0.0, samples));
  };
  // Each edge flips the samples to its east, which leaves set those with an odd number of edges to their west.
  for (const OutlineRing& ring : polygon) {
    for (std::size_t index = 0; index < ring.size(); ++index) {
      const Vec2 from = in_samples(ring[index]);
      const Vec2 to = in_samples(ring[(index + 1) % ring.size()]);
      const std::size_t end = first_beyond(std::max(from.y, to.y));
      for (std::size_t row = first_beyond(std::min(from.y, to.y)); row < end; ++row) {
        const double crossing = lerp(from, to, (static_cast<double>(row) + 0.5 - from.y) / (to.y - from.y)).x;
        rows_[row] ^= ~std::bitset<side>() << first_beyond(crossing);
      }
    }
  }
  if (polygon.empty() || polygon.front().empty() || share() > 0) return;
  const Vec2 corner = in_samples(polygon.front().front());
  if (corner.x > 0 && corner.x < samples && corner.y > 0 && corner.y < samples) {
    rows_[static_cast<std::size_t>(corner.y)].set(static_cast<std::size_t>(corner.x));
  }
}

Coverage& Coverage::operator|=(const Coverage& other) {
  for (std::size_t row = 0; row < side; ++row) rows_[row] |= other.rows_[row];
  return *this;
}

double Coverage::share() const {
  std::size_t covered = 0;
  for (const std::bitset<side>& row : rows_) covered += row.count();
  return static_cast<double>(covered) / (side * side);
}

double outline_area_m2(const OutlinePolygon& polygon) {
  constexpr double earth_radius_m = 6'371'007;
  const auto equal_area = [](Vec2 corner) {
    return Vec2{to_radians(corner.x), portable::direction(to_radians(corner.y)).y} * earth_radius_m;
  };
  double area_m2 = 0;
  for (const OutlineRing& ring : polygon) {
    double twice_m2 = 0;
    for (std::size_t index = 2; index < ring.size(); ++index) {
      const Vec2 first = equal_area(ring.front());
      twice_m2 += cross(equal_area(ring[index - 1]) - first, equal_area(ring[index]) - first);
    }
    const bool is_hole = &ring != &polygon.front();
    area_m2 += std::abs(twice_m2) / (is_hole ? -2 : 2);
  }
  return area_m2;
}

}  // namespace cairn
