// The quick ways to heights, steps and roughness, against their definitions.
#include "cairn/base/random.hpp"
#include "cairn/terrain/lidar/interpolate.hpp"
#include "cairn/terrain/step.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

/// At the origin, by trying every triangle: the Delaunay one is the lowest on the lifted paraboloid.
double delaunay_height_m(const std::vector<std::pair<Vec2, double>>& samples) {
  std::pair<double, double> lowest{HUGE_VAL, NAN};
  for (std::size_t first = 0; first < samples.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      for (std::size_t third = 0; third < second; ++third) {
        const auto& [a, a_m] = samples[first];
        const auto& [b, b_m] = samples[second];
        const auto& [c, c_m] = samples[third];
        const double area = cross(b - a, c - a);
        const auto [u, v, w] = std::array{cross(b, c) / area, cross(c, a) / area, cross(a, b) / area};
        if (u < 0 || v < 0 || w < 0) continue;
        lowest = std::min(lowest, {u * dot(a, a) + v * dot(b, b) + w * dot(c, c), u * a_m + v * b_m + w * c_m});
      }
    }
  }
  return lowest.second;
}

TEST_CASE("A cell's height is that of the Delaunay triangle around its centre") {
  Random random(5);
  for (int trial = 0; trial < 600; ++trial) {
    const double scatter = std::array{0.1, 0.3, 0.5}.at(trial % 3);
    Grid<Sample> samples({5, 5});
    std::vector<std::pair<Vec2, double>> listed;
    for (std::size_t index = 0; Sample& sample : samples.values()) {
      const auto draw = [&](double most) { return static_cast<float>(random.uniform(-most, most)); };
      sample = {draw(scatter), draw(scatter), draw(1)};
      listed.emplace_back(as_vector(samples.size().cell_of(index++) - Cell{2, 2}) + sample.offset(), sample.z_m);
    }
    CHECK_THAT((interpolate(samples, 1.5).finish()[{2, 2}]), WithinAbs(delaunay_height_m(listed), 1e-6));
  }
}

TEST_CASE("A step measures the same beside unknown ground that it does not rest on") {
  Random random(6);
  for (const double cell_m : {1.0, 0.25, 0.15}) {
    const StepGauge gauge({cell_m, cell_m});
    const int reach = gauge.reach();
    Grid<float> height_m({2 * reach + 1, 2 * reach + 1});
    for (int trial = 0; trial < 50; ++trial) {
      // The same ledge on a slope, across the columns alone, so that the rows add nothing.
      const auto ledge_m = static_cast<float>(random.uniform(0.1, 1));
      const int ledge_col = reach + random.below(2);
      for_each_cell("", height_m.size(), [&](Cell cell) {
        height_m[cell] = 0.125F * static_cast<float>(cell.col) + (cell.col >= ledge_col ? ledge_m : 0);
      }).finish();
      CHECK_THAT(gauge.step_m(height_m, {reach, reach}), WithinAbs(ledge_m, 1e-6));
      for (const int row : {reach - 1, reach - reach / 2}) std::ranges::fill(height_m.row(row), unknown_height);
      CHECK_THAT(gauge.step_m(height_m, {reach, reach}), WithinAbs(ledge_m, 1e-6));
    }
  }
}

TEST_CASE("A bin's roughness is the spread of its extremes about the slope") {
  Random random(7);
  for (int trial = 0; trial < 500; ++trial) {
    GroundBin bin;
    const auto step = [&] { return static_cast<std::uint8_t>(random.below(CellPoint::steps_per_cell)); };
    // Near sea level, where a sample's own single precision is finest.
    for (int count = 0; count <= trial % 12; ++count)
      bin.add({static_cast<std::uint32_t>(6'000'000 + random.below(500)), step(), step()});
    const Vec2 rise{random.uniform(-1, 1), random.uniform(-1, 1)};
    Interval residuals_m;
    bin.for_each_extreme([&](const Sample& point) { residuals_m.include(point.z_m - dot(rise, point.offset())); });
    CHECK_THAT(bin.detrended_range_m(rise), WithinAbs(residuals_m.size(), 1e-5));
  }
}

}  // namespace
}  // namespace cairn::test
