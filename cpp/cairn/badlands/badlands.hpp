#pragma once

#include <cstdint>

#include "cairn/base/geometry.hpp"
#include "cairn/base/random.hpp"

namespace cairn {

/// Made-up desert without end: mesas with cliffs and ramps, a dry wash, boulders and brush. It uses only arithmetic
/// and square roots, so a seed gives the same ground on every platform.
class Badlands {
 public:
  explicit Badlands(std::uint64_t seed) : random_(seed) {}

  [[nodiscard]] double height_m(Vec2 point_m) const;
  /// Above the ground; zero where there is none.
  [[nodiscard]] double brush_height_m(Vec2 point_m) const;

 private:
  enum class Layer : std::uint8_t {
    warp_x,
    warp_y,
    mesas,
    cliffs,
    gullies,
    swell,
    meander,
    banks,
    rubble,
    boulders,
    thickets,
    bushes
  };

  struct Lump {
    double spacing_m;
    Interval radius_m;
    double height_per_radius;
  };

  [[nodiscard]] Random stream(Layer layer, Vec2 node) const;
  /// Smooth, from about -1 to 1, with features `scale_m` across and finer `octaves` on top.
  [[nodiscard]] double noise(Layer layer, Vec2 point_m, double scale_m, int octaves = 1) const;
  /// Domes, at most one in each square of the lump's spacing, and that with probability `chance`.
  template <class Chance>
  [[nodiscard]] double lumps_m(Layer layer, Vec2 point_m, const Lump& lump, Chance chance) const;
  [[nodiscard]] double distance_to_wash_m(Vec2 point_m) const;

  Random random_;
};

}  // namespace cairn
