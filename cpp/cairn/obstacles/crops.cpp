#include "cairn/obstacles/crops.hpp"

#include <algorithm>

#include "cairn/base/detailed_error.hpp"
#include "cairn/obstacles/draw.hpp"

namespace cairn::obstacles {
namespace {

constexpr std::size_t draws_per_pause = 65'536;
/// The built-in terrain is too large to survey, so only draws can show that it has no crop with the relief.
constexpr std::size_t max_built_in_draws = 500;

double relief_between(float low, float high) { return decode_height(high) - decode_height(low); }

/// Makes each cell the extreme of the square of `side` cells that begins there. Each pass joins two windows that touch
/// or overlap, so it takes 2 log₂ side of them.
Job<> widen_extremes(Grid<float>& lows, Grid<float>& highs, int side) {
  std::vector<std::size_t> offsets;
  for (int width = 1; width < side; width *= 2) {
    const auto step = static_cast<std::size_t>(std::min(width, side - width));
    offsets.insert(offsets.end(), {step, step * static_cast<std::size_t>(lows.size().cols)});
  }
  // Windows that wrap round the eastern edge are those of no crop.
  return for_each_index("Measuring the relief", static_cast<int>(offsets.size()),
                        [offsets, low = lows.values(), high = highs.values()](int pass) {
                          const std::size_t offset = offsets[static_cast<std::size_t>(pass)];
                          for (std::size_t at = 0; at + offset < low.size(); ++at) {
                            low[at] = std::min(low[at], low[at + offset]);
                            high[at] = std::max(high[at], high[at + offset]);
                          }
                        });
}

/// `most_relief_m` is negative if no crop has heights.
DetailedError no_crop(std::string_view split, int side, double min_relief_m, double most_relief_m) {
  if (most_relief_m < 0) {
    return bad_settings({"splits", "size"},
                        "In the blocks of the split {}, every crop of size {} has cells with no data. Use a smaller "
                        "size, other blocks, or terrain with fewer gaps.",
                        split, side);
  }
  return bad_setting("min_relief_m",
                     "min_relief_m is {:g}, but no crop of size {}{} has that much relief. The most is {:.1f} m.",
                     min_relief_m, side, split.empty() ? "" : fmt::format(" in the split {}", split),
                     std::floor(10 * most_relief_m) / 10);
}

}  // namespace

double relief_m(const Grid<float>& encoded_heights) {
  const auto [low, high] = std::ranges::minmax(encoded_heights.values());
  return relief_between(low, high);
}

Job<Crops> Crops::survey(const Terrain& terrain, int side, Splits splits, double min_relief_m) {
  Crops crops(terrain, side, min_relief_m);
  if (!splits.shares.empty()) crops.map_.emplace(terrain, splits);
  if (terrain.is_built_in() || (!crops.map_ && min_relief_m == 0)) co_return crops;

  if (min_relief_m > 0) {
    crops.lows_ = Grid<float>(terrain.size());
    co_await for_each_cell("Reading the heights", terrain.size(),
                           [&](Cell cell) { crops.lows_[cell] = encode_height(terrain.height_m(cell)); });
    crops.highs_ = crops.lows_;
    co_await widen_extremes(crops.lows_, crops.highs_, side);
  }

  crops.counts_.resize(std::max<std::size_t>(splits.shares.size(), 1));
  std::vector<double> most_relief_m(crops.counts_.size(), -1);
  co_await for_each_cell("Finding the crops", crops.origins(), [&](Cell origin) {
    const std::size_t own = crops.map_ ? crops.map_->split_at(origin) : 0;
    if (!terrain.is_usable(origin, side) || !crops.is_in(own, origin)) return;
    const double found_m = crops.relief_at(origin);
    most_relief_m[own] = std::max(most_relief_m[own], found_m);
    if (found_m >= min_relief_m) ++crops.counts_[own];
  });
  for (std::size_t own = 0; own < crops.counts_.size(); ++own) {
    if (crops.counts_[own] > 0) continue;
    throw no_crop(crops.map_ ? splits.shares[own].name : "", side, min_relief_m, most_relief_m[own]);
  }
  co_return crops;
}

Job<Crops::Drawn> Crops::draw(std::size_t split, Random random) const {
  Drawn drawn;
  for (std::size_t draws = 1;; ++draws) {
    if (draws % draws_per_pause == 0) co_yield Progress{};
    drawn.origin = draw_cell(origins(), random);
    if (!is_in(split, drawn.origin)) continue;
    if (!terrain_->is_usable(drawn.origin, side_)) {
      ++drawn.no_data;
    } else if (relief_at(drawn.origin) >= min_relief_m_) {
      co_return drawn;
    } else if (++drawn.too_flat == max_built_in_draws && terrain_->is_built_in()) {
      throw bad_setting("min_relief_m", "min_relief_m is {:g}, but none of {} crops of size {} had that much relief.",
                        min_relief_m_, max_built_in_draws, side_);
    }
  }
}

double Crops::relief_at(Cell origin) const {
  if (min_relief_m_ == 0) return 0;
  if (!terrain_->is_built_in()) return relief_between(lows_[origin], highs_[origin]);
  // A lattice of its cells is far quicker to compute, and never has more relief than the whole crop.
  Grid<float> lattice({16, 16});
  const int last = lattice.size().cols - 1;
  for_each_cell("", lattice.size(), [&](Cell node) {
    const Cell offset{node.col * (side_ - 1) / last, node.row * (side_ - 1) / last};
    lattice[node] = encode_height(terrain_->height_m(origin + offset));
  }).finish();
  return relief_m(lattice);
}

}  // namespace cairn::obstacles
