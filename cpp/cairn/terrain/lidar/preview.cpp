#include "cairn/terrain/lidar/preview.hpp"

namespace cairn {
namespace {

constexpr int most_cells_across = 512;

/// The mean of the bins in each square of `stride` by `stride` cells, counted from `first`.
template <class Bin, class SampleOf>
Grid<float> mean_heights_m(const Blocks<Bin>& bins, Cell first, int stride, GridSize size, SampleOf sample_of) {
  Grid<float> sums_m(size);
  Grid<float> counts(size);
  for (const auto& [corner, block] : bins.blocks) {
    // A quarter of a wide square's cells say as much as all of them.
    const int step = stride > 2 ? 2 : 1;
    for (int row = 0; row < Blocks<Bin>::side; row += step) {
      for (int col = 0; col < Blocks<Bin>::side; col += step) {
        const Cell square = cell_at(centre_of(corner - first + Cell{col, row}) / stride);
        const Sample sample = sample_of(block.bins[Blocks<Bin>::block_size().index_of({col, row})]);
        if (!sample.exists() || !size.contains(square)) continue;
        sums_m[square] += sample.z_m;
        ++counts[square];
      }
    }
  }
  std::ranges::transform(sums_m.values(), counts.values(), sums_m.values().begin(), std::divides{});
  return sums_m;
}

}  // namespace

Preview preview_of(const PointBins& bins, const Binning& binning, Box bounds) {
  // Some headers understate them.
  bounds.include(bins.totals.bounds);
  const Cell first = cell_at(bounds.low() / binning.cell_size);
  const Cell span = cell_at(bounds.high() / binning.cell_size) - first;
  const int stride = std::max(span.col, span.row) / most_cells_across + 1;
  const GridSize size{span.col / stride + 1, span.row / stride + 1};
  if (binning.is_dense) {
    const Blocks<SampleBin>& samples = bins.totals.ground > 0 ? bins.ground_samples : bins.object_samples;
    return {binning.cell_m * stride, mean_heights_m(samples, first, stride, size, std::mem_fn(&SampleBin::any))};
  }
  const auto lowest = [](const ObjectBin& bin) { return bin.empty() ? Sample{} : bin.lowest(); };
  return {binning.cell_m * stride,
          bins.totals.ground > 0 ? mean_heights_m(bins.ground, first, stride, size, std::mem_fn(&GroundBin::centroid))
                                 : mean_heights_m(bins.objects, first, stride, size, lowest)};
}

}  // namespace cairn
