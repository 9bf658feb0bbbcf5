#include "cairn/terrain/lidar/density.hpp"

#include <algorithm>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/terrain/lidar/las_points.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {
namespace {

/// About 2 GB while a survey loads.
constexpr double most_fine_bins = 16e6;
constexpr std::uint64_t probed_points = 8192;

using Square = std::pair<double, double>;

/// The last returns of a run of points, in metres.
std::vector<Vec2> pulses_from(ByteSource& source, const LasHeader& header, std::uint64_t first, Vec2 metres_per_unit) {
  std::vector<LasPoint> points(static_cast<std::size_t>(std::min(probed_points, header.point_count - first)));
  LasReader(source, first, header.framing).read(points);
  std::vector<Vec2> pulses_m;
  for (const LasPoint& point : points) {
    const Vec2 at_m = point.xy * metres_per_unit;
    if (!point.is_see_through && std::isfinite(at_m.x + at_m.y)) pulses_m.push_back(at_m);
  }
  return pulses_m;
}

/// Sorted, and each once.
std::vector<Square> squares_holding(const std::vector<Vec2>& points_m, double side_m) {
  std::vector<Square> squares;
  squares.reserve(points_m.size());
  for (const Vec2 point : points_m) squares.emplace_back(std::floor(point.x / side_m), std::floor(point.y / side_m));
  std::ranges::sort(squares);
  squares.erase(std::ranges::unique(squares).begin(), squares.end());
  return squares;
}

/// If the points are in no order, a run of them outlines the whole survey, and later runs fall within that outline.
double density_if_shuffled(ByteSource& source, const LasHeader& header, const std::vector<Vec2>& pulses_m,
                           Vec2 metres_per_unit) {
  // Squares grow until each holds enough pulses that none of the outline is missed by chance.
  double side_m = 1;
  std::vector<Square> outline = squares_holding(pulses_m, side_m);
  while (outline.size() > probed_points / 8 && side_m < 1000) outline = squares_holding(pulses_m, side_m *= 2);
  for (const double share : {0.37, 0.71}) {
    const std::uint64_t first =
        header.next_start(static_cast<std::uint64_t>(share * static_cast<double>(header.point_count)));
    if (first < probed_points || first == header.point_count) return 0;
    const std::vector<Square> later = squares_holding(pulses_from(source, header, first, metres_per_unit), side_m);
    const auto shared = static_cast<std::size_t>(std::ranges::count_if(
        later, [&](const Square& square) { return std::ranges::binary_search(outline, square); }));
    if (10 * shared <= 8 * std::max(outline.size(), later.size())) return 0;
  }
  const double pulse_share = static_cast<double>(pulses_m.size()) / probed_points;
  return pulse_share * static_cast<double>(header.point_count) /
         (static_cast<double>(outline.size()) * side_m * side_m);
}

}  // namespace

CellChoice choose_cells(std::optional<double> asked_cell_m, double points_per_m2, double area_m2) {
  const auto fits = [&](double bin_m) { return area_m2 / (bin_m * bin_m) <= most_fine_bins; };
  const auto divided = [&](double finest_bin_m, bool is_dense) {
    const double cell_m = asked_cell_m.value_or(finest_bin_m);
    return CellChoice{cell_m, std::max(1, static_cast<int>(cell_m / finest_bin_m + 0.01)), is_dense};
  };
  if (points_per_m2 >= least_very_dense_per_m2 && fits(0.25)) return divided(0.25, true);
  if (points_per_m2 >= least_dense_per_m2 && fits(0.5)) return divided(0.5, true);
  const double cell_m = asked_cell_m.value_or(1);
  if (cell_m <= widest_fine_cell_m) return {cell_m, 1, points_per_m2 >= least_dense_per_m2 && cell_m <= 0.5};
  for (const double widest_bin_m : {1.0, 2.0}) {
    const double bins = std::ceil(cell_m / widest_bin_m - 0.01);
    if (points_per_m2 >= 0.25 && fits(cell_m / bins)) return {cell_m, static_cast<int>(bins)};
  }
  return {cell_m};
}

// The extra metre keeps a handful of points in one spot from counting as dense.
double density_within(double point_count, Vec2 size_m) { return point_count / ((size_m.x + 1) * (size_m.y + 1)); }

double probe_density(ByteSource& source, const LasHeader& header, Vec2 metres_per_unit) {
  try {
    const std::vector<Vec2> pulses_m = pulses_from(source, header, 0, metres_per_unit);
    if (pulses_m.size() < probed_points / 8) return 0;
    // The squares are small, since a run may be a strip less than a metre wide.
    const double in_run =
        static_cast<double>(pulses_m.size()) / (0.25 * static_cast<double>(squares_holding(pulses_m, 0.5).size()));
    return std::max(in_run, density_if_shuffled(source, header, pulses_m, metres_per_unit));
  } catch (const Error&) {
    // Decoding will meet the same damage, and can say where it starts.
    return 0;
  }
}

}  // namespace cairn
