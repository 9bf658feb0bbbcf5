#include "cairn/rover/vehicle/corner.hpp"

namespace cairn {
namespace {

/// The cosine of 12 degrees. A chord of that angle strays half a percent of the radius from its arc.
constexpr double widest_chord_cosine = 0.978;
/// An arc that takes less of each run is the turn itself.
constexpr double least_tangent_m = 0.01;

}  // namespace

std::vector<Motion> Corner::motions(double radius_m, Vec2 cell_m) const {
  std::vector<Motion> all{turn()};
  if (is_cusp || turn().faces_every_way() || tangent_m(radius_m) < least_tangent_m) return all;

  int chords = 1;
  Vec2 step{dot(arriving, leaving), cross(arriving, leaving)};
  const auto half_of = [](Vec2 angle) { return heading_along(angle + Vec2{1, 0}); };
  for (; step.x < widest_chord_cosine; chords *= 2) step = half_of(step);

  const double gear = is_reversed ? -1 : 1;
  const double chord_m = 2 * radius_m * std::abs(half_of(step).y);
  Pose pose{point - arriving * (gear * tangent_m(radius_m)) / cell_m, arriving};
  for (int chord = 0; chord < chords; ++chord) {
    const Vec2 heading = rotated(pose.heading, chord == 0 ? half_of(step) : step);
    const Pose next{pose.point + heading * (gear * chord_m) / cell_m, heading};
    all.push_back(Motion::turn(pose.point, pose.heading, heading));
    all.push_back({{pose.point, heading}, next, is_reversed});
    pose = next;
  }
  all.push_back(Motion::turn(pose.point, pose.heading, leaving));
  return all;
}

}  // namespace cairn
