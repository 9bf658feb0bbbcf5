// Rings, since a spiral must lap itself once more to reach the edge all round.
#include "cairn/rover/planning/searches/rings.hpp"

#include "cairn/rover/vehicle/motion.hpp"

namespace cairn {
namespace {

constexpr double full_turn_rad = 2 * std::numbers::pi;
/// How far a straight side may cut inside its ring, as a share of the sensor's range.
constexpr double sag_share = 0.1;
constexpr int corners_between_rings = 16;

/// They are counted in from the edge, so that any overlap falls on the shortest. Innermost first.
std::vector<double> ring_radii_m(const SearchDisc& disc, double least_m) {
  std::vector<double> radii_m;
  if (disc.radius_m <= 1.005 * disc.range_m) return radii_m;
  const double sag_m = sag_share * disc.range_m;
  double radius_m = disc.radius_m - disc.range_m + sag_m;
  while (radius_m > std::max(sag_m, least_m)) {
    radii_m.push_back(radius_m);
    radius_m -= 2 * disc.range_m - sag_m;
  }
  // The ring that is too tight to steer is widened, if it would still see something new.
  const double next_m = radii_m.empty() ? HUGE_VAL : radii_m.back();
  if (radius_m > sag_m && least_m < std::min(next_m - disc.range_m / 2, disc.radius_m + disc.range_m))
    radii_m.push_back(least_m);
  std::ranges::reverse(radii_m);
  return radii_m;
}

class RingPattern {
 public:
  RingPattern(const SearchDisc& disc, Vec2 heading, double turn_radius_m)
      : disc_(disc), heading_(heading), turn_radius_m_(turn_radius_m) {}

  void add_ring(double radius_m) {
    const bool is_steered = turn_radius_m_ > 0;
    if (is_steered) curve_out_to(radius_m);
    add(radius_m);
    // The sensor sees across a short gap between a ring's two ends.
    const double sweep_rad = full_turn_rad - std::min(disc_.range_m / radius_m, full_turn_rad / 8);
    const double side_rad =
        std::min(std::sqrt(8 * sag_share * disc_.range_m / radius_m), to_radians(is_steered ? 20 : 45));
    const int sides = static_cast<int>(std::ceil(sweep_rad / side_rad));
    for (int side = 0; side < sides; ++side) {
      angle_rad_ += sweep_rad / sides;
      add(radius_m);
    }
    radius_m_ = radius_m;
  }

  std::vector<Vec2> corners_m;

 private:
  void add(double radius_m) {
    const Vec2 point_m =
        disc_.centre_m + rotated(heading_, portable::direction(std::fmod(angle_rad_, full_turn_rad))) * radius_m;
    if (corners_m.empty() || norm(point_m - corners_m.back()) > 1e-3) corners_m.push_back(point_m);
  }

  void curve_out_to(double radius_m) {
    const double gap_m = radius_m - radius_m_;
    const double length_m = std::max(2 * gap_m, std::numbers::pi * std::sqrt(gap_m * turn_radius_m_));
    const double first_rad = angle_rad_;
    for (int corner = 1; corner <= corners_between_rings; ++corner) {
      const double share = 1.0 * corner / corners_between_rings;
      const double eased = portable::direction(share * std::numbers::pi / 2).y;
      // From the centre it is half a circle, and between rings an S.
      const bool is_first = radius_m_ == 0;
      angle_rad_ = first_rad + share * (is_first ? std::numbers::pi / 2 : length_m / (radius_m - gap_m / 2));
      add(radius_m_ + gap_m * (is_first ? eased : eased * eased));
    }
  }

  SearchDisc disc_;
  Vec2 heading_;
  double turn_radius_m_;
  double angle_rad_ = 0;
  double radius_m_ = 0;
};

}  // namespace

std::vector<Vec2> ring_pattern_m(const SearchDisc& disc, Vec2 heading, double turn_radius_m) {
  RingPattern pattern(disc, heading, turn_radius_m);
  // The half circle out to the first ring is half as wide as that. If such a ring would leave a hole, a tighter one is
  // still worth steering for.
  const double least_m = (1.1 * turn_radius_m <= disc.range_m ? 2.2 : 1.2) * turn_radius_m;
  for (const double radius_m : ring_radii_m(disc, least_m)) pattern.add_ring(radius_m);
  return std::move(pattern.corners_m);
}

}  // namespace cairn
