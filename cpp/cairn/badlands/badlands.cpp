#include "cairn/badlands/badlands.hpp"

#include <array>

namespace cairn {
namespace {

constexpr double base_height_m = 1360;

/// From 0 at `value` = -1 to 1 at `value` = 1.
double smooth_step(double value) {
  const double share = std::clamp(0.5 + value / 2, 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

Vec2 floor_of(Vec2 point) { return {std::floor(point.x), std::floor(point.y)}; }

}  // namespace

Random Badlands::stream(Layer layer, Vec2 node) const {
  const auto bits = [](double whole) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(whole)) & 0xFFFFFFU;
  };
  return random_.fork(static_cast<std::uint64_t>(layer) << 48U | bits(node.x) << 24U | bits(node.y));
}

double Badlands::noise(Layer layer, Vec2 point_m, double scale_m, int octaves) const {
  const auto fade = [](double t) { return t * t * t * (t * (6 * t - 15) + 10); };
  Vec2 point = point_m / scale_m;
  double sum = 0;
  double amplitude = 1.6;
  for (int octave = 0; octave < octaves; ++octave, amplitude *= 0.45) {
    // Turning each octave hides the lattice.
    point = Vec2{0.8 * point.x - 0.6 * point.y + 17.3, 0.6 * point.x + 0.8 * point.y + 5.9} * (octave > 0 ? 2.1 : 1);
    const Vec2 corner = floor_of(point);
    const auto tilt = [&](Vec2 offset) {
      Random random = stream(layer, corner + offset);
      return dot({random.uniform(-1, 1), random.uniform(-1, 1)}, point - corner - offset);
    };
    const Vec2 along = lerp({tilt({0, 0}), tilt({0, 1})}, {tilt({1, 0}), tilt({1, 1})}, fade(point.x - corner.x));
    sum += amplitude * (along.x + (along.y - along.x) * fade(point.y - corner.y));
  }
  return sum;
}

template <class Chance>
double Badlands::lumps_m(Layer layer, Vec2 point_m, const Lump& lump, Chance chance) const {
  const Vec2 square = floor_of(point_m / lump.spacing_m);
  Random random = stream(layer, square);
  const double radius_m = random.uniform(lump.radius_m.low, lump.radius_m.high);
  const auto inset = [&] { return random.uniform(radius_m, lump.spacing_m - radius_m); };
  const Vec2 centre_m = square * lump.spacing_m + Vec2{inset(), inset()};
  const double depth = radius_m * radius_m - dot(point_m - centre_m, point_m - centre_m);
  return depth > 0 && random.uniform() < chance(centre_m) ? lump.height_per_radius * std::sqrt(depth) : 0;
}

double Badlands::distance_to_wash_m(Vec2 point_m) const {
  return 0.8 * std::abs(point_m.y - 60 - 0.22 * point_m.x - 34 * noise(Layer::meander, {point_m.x, 0}, 130));
}

double Badlands::height_m(Vec2 point_m) const {
  const double wash_m = distance_to_wash_m(point_m);
  const Vec2 warped_m = point_m + Vec2{noise(Layer::warp_x, point_m, 60), noise(Layer::warp_y, point_m, 60)} * 14;
  const double upland = noise(Layer::mesas, warped_m, 150, 4) + 0.95 * smooth_step(wash_m / 60 - 0.9) - 0.7;

  // Each bed of rock ends in a cliff above a fan of scree, except where it has slumped into a ramp.
  struct Bed {
    double level;
    double thickness_m;
  };
  const double slump = smooth_step(3.5 * noise(Layer::cliffs, point_m, 70) - 0.9);
  const double gully = std::abs(noise(Layer::gullies, warped_m, 17, 2));
  double height = base_height_m + 0.012 * point_m.x + 3 * upland + 0.5 * noise(Layer::swell, point_m, 35, 3);
  for (const Bed bed : std::array{Bed{0, 8}, Bed{0.42, 9}}) {
    const double edge = upland - bed.level + 0.07 * (1 - slump) * (gully - 0.3);
    height +=
        bed.thickness_m * (0.55 * smooth_step(edge / (0.025 + 0.25 * slump)) + 0.45 * smooth_step((edge + 0.1) / 0.2));
  }

  const double bank_m = 1 + 7 * smooth_step(5 * noise(Layer::banks, {point_m.x, 0}, 45) - 0.4);
  height -= 1.7 * smooth_step((5 + bank_m / 2 - wash_m) / bank_m);
  return height + lumps_m(Layer::boulders, point_m, {7, {0.7, 1.7}, 0.8},
                          [&](Vec2 centre_m) { return 0.9 * noise(Layer::rubble, centre_m, 55) - 0.12; });
}

double Badlands::brush_height_m(Vec2 point_m) const {
  return lumps_m(Layer::bushes, point_m, {4.5, {0.8, 1.5}, 0.7}, [&](Vec2 centre_m) {
    return (0.25 + noise(Layer::thickets, centre_m, 30)) * smooth_step(1.6 - distance_to_wash_m(centre_m) / 12);
  });
}

}  // namespace cairn
