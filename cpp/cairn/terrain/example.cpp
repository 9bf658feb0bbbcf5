#include "cairn/terrain/example.hpp"

#include "cairn/badlands/badlands.hpp"
#include "cairn/base/grid.hpp"
#include "cairn/terrain/lidar/las_points.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t seed = 7;
constexpr GridSize size_m{440, 300};
constexpr int pulses_per_m2 = 2;

/// In WGS 84 / UTM zone 12N: the Utah desert, though not what is really there.
constexpr Vec2 south_west{517'000, 4'249'000};

}  // namespace

void write_example_survey(Sink& sink) {
  const Badlands badlands(seed);
  Random random(seed);
  std::vector<LasPoint> points;
  for (std::size_t pulse = 0; pulse < size_m.cell_count() * pulses_per_m2; ++pulse) {
    const Vec2 at_m = as_vector(size_m.cell_of(pulse / pulses_per_m2)) + Vec2{random.uniform(), random.uniform()};
    const double ground_m = badlands.height_m(at_m) + random.uniform(-0.01, 0.01);
    if (const double brush_m = badlands.brush_height_m(at_m); brush_m > 0) {
      points.push_back({.xy = south_west + at_m,
                        .z = ground_m + brush_m,
                        .classification = las_class::low_vegetation,
                        .is_see_through = true});
    }
    points.push_back({.xy = south_west + at_m, .z = ground_m});
  }
  // GeoTIFF keys: a projected model, EPSG:32612, heights in metres.
  write_las(points,
            {.minor_version = 2,
             .point_format = 0,
             .xy_resolution = 0.01,
             .geokey_directory = {1, 1, 0, 3, 1024, 0, 1, 1, 3072, 0, 1, 32612, 4099, 0, 1, 9001}},
            sink);
}

std::string_view example_waypoints() {
  return "lat,lon,label\n"
         "38.38950,-110.80130,Base\n"
         "38.39128,-110.80225,Sample site\n"
         "38.39089,-110.80499,Mesa top\n";
}

}  // namespace cairn
