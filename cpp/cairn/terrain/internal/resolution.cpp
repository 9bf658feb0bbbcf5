#include "cairn/terrain/internal/resolution.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "cairn/base/quantile.hpp"
#include "cairn/base/text.hpp"

namespace cairn {
namespace {

/// Resampling leaves the surface smooth between the source's cells, with a kink at each. This finds how far apart
/// the kinks are along one axis.
class KinkFinder {
 public:
  KinkFinder(const Grid<float>& height_m, Cell along)
      : height_m_(height_m),
        along_(along),
        length_(std::min(1024, along.col * height_m.size().cols + along.row * height_m.size().rows)),
        breadth_(along.row * height_m.size().cols + along.col * height_m.size().rows),
        // From the middle, since the corners of a reprojected raster are empty.
        first_((along.col * height_m.size().cols + along.row * height_m.size().rows - length_) / 2) {}

  /// In cells.
  [[nodiscard]] std::optional<int> period() const {
    // The second difference shows the kinks of linear interpolation best, and the fourth those of cubic.
    for (const int order : {2, 4}) {
      const std::optional<int> lag = first_peak(autocorrelation(order));
      if (!lag) continue;
      // Rounded heights repeat too, even on a plane. So do regular waves, which are level from crest to crest.
      const double bend_m = median_bend_m(*lag);
      if (bend_m > 0.01 && median_bend_m(2 * *lag) > 0.7 * bend_m) return lag;
    }
    return std::nullopt;
  }

 private:
  /// Lines are summed in bands, to lift the kinks above the noise. They are narrow, since the source may be askew.
  static constexpr int band_lines = 8;
  static constexpr int most_bands = 48;
  static constexpr int longest_lag = 200;

  [[nodiscard]] double height(int place, int line) const {
    return height_m_.value_or(along_ * (first_ + place) + Cell{along_.row, along_.col} * line, unknown_height);
  }
  [[nodiscard]] int band_stride() const { return std::max(band_lines, breadth_ / most_bands); }

  /// The size of the kink at each place along a band, less their mean. Roots keep one cliff from outweighing the rest.
  [[nodiscard]] std::vector<double> kinks(int first_line, int order) const {
    std::vector<double> sums(static_cast<std::size_t>(length_ - order));
    std::vector<double> differences;
    for (int line = first_line; line < first_line + band_lines; ++line) {
      differences.clear();
      for (int place = 0; place < length_; ++place) differences.push_back(height(place, line));
      for (int pass = 0; pass < order; ++pass) {
        std::adjacent_difference(differences.begin(), differences.end(), differences.begin());
        differences.erase(differences.begin());
      }
      for (std::size_t place = 0; place < sums.size(); ++place) sums[place] += std::sqrt(std::abs(differences[place]));
    }
    double total = 0;
    double count = 0;
    for (const double sum : sums) {
      if (std::isnan(sum)) continue;
      total += sum;
      ++count;
    }
    for (double& sum : sums) sum = std::isnan(sum) ? 0 : sum - total / count;
    return sums;
  }

  /// By lag, from 0.
  [[nodiscard]] std::vector<double> autocorrelation(int order) const {
    if (length_ < 32) return {};
    std::vector<double> products(static_cast<std::size_t>(std::min(longest_lag, length_ / 2)));
    for (int line = 0; line + band_lines <= breadth_; line += band_stride()) {
      const std::vector<double> band = kinks(line, order);
      for (std::size_t lag = 0; lag < products.size(); ++lag) {
        const std::span<const double> later = std::span(band).subspan(lag);
        products[lag] +=
            std::inner_product(later.begin(), later.end(), band.begin(), 0.0) / static_cast<double>(later.size());
      }
    }
    const double variance = products.front();
    if (!(variance > 0)) return {};
    for (double& product : products) product /= variance;
    return products;
  }

  /// The first lag that stands well above the trough before it, and again at twice that lag.
  static std::optional<int> first_peak(std::span<const double> correlation) {
    constexpr double least_rise = 0.2;
    // Kinks are sharp. Rolling ground also repeats, but changes slowly.
    if (correlation.size() < 8 || std::ranges::min(correlation.first(6)) > 0.5) return std::nullopt;
    for (std::size_t lag = 2; 2 * lag + 1 < correlation.size(); ++lag) {
      const bool is_peak = correlation[lag] > correlation[lag - 1] && correlation[lag] >= correlation[lag + 1];
      const double rise = correlation[lag] - std::ranges::min(correlation.first(lag));
      const double second_rise =
          std::ranges::max(correlation.subspan(2 * lag - 1, 3)) - std::ranges::min(correlation.subspan(lag, lag));
      if (is_peak && std::min(rise, second_rise) > least_rise) return static_cast<int>(lag);
    }
    return std::nullopt;
  }

  [[nodiscard]] double median_bend_m(int lag) const {
    std::vector<float> bends_m;
    for (int line = 0; line < breadth_; line += band_stride()) {
      for (int place = lag; place + lag < length_; ++place) {
        const double bend_m = height(place - lag, line) - 2 * height(place, line) + height(place + lag, line);
        if (!std::isnan(bend_m)) bends_m.push_back(static_cast<float>(std::abs(bend_m)));
      }
    }
    return bends_m.empty() ? 0 : median_of(bends_m);
  }

  const Grid<float>& height_m_;
  Cell along_;
  int length_;
  int breadth_;
  int first_;
};

/// The cell size of the coarser grid that a raster was resampled from, or 0 if it shows no sign of one.
double resampled_from_m(const Site& site) {
  const std::optional<int> cols = KinkFinder(site.height_m, {1, 0}).period();
  // Furrows and terraces repeat along one axis only.
  const std::optional<int> rows = cols ? KinkFinder(site.height_m, {0, 1}).period() : std::nullopt;
  if (!cols || !rows) return 0;
  return std::max(*cols * site.frame.cell_m().x, *rows * site.frame.cell_m().y);
}

/// Foresters subtract the ground from a cloud, to leave the heights of the trees.
bool is_normalised(const Site& site) {
  const std::span<const float> heights_m = site.height_m.values();
  const auto count_within = [&](float limit_m) {
    return static_cast<double>(std::ranges::count_if(heights_m, [&](float z_m) { return std::abs(z_m) <= limit_m; }));
  };
  // In a local frame, a level yard can well be near zero.
  return count_within(site.frame.is_local() ? 0.002F : 0.15F) > 0.95 * count_within(HUGE_VALF);
}

std::optional<std::string> coarseness_of(const Site& site) {
  constexpr std::string_view too_coarse =
      "too coarse to show the rocks, ledges and gullies that stop a rover. Treat a route as a rough guide.";
  const std::optional<PointFacts>& points = site.facts.points;
  const double cell_m = std::max(site.frame.cell_m().x, site.frame.cell_m().y);
  if (const double source_m = points ? 0 : resampled_from_m(site); source_m > widest_fine_cell_m) {
    return fmt::format("The cells are {} wide, but seem to have been resampled from data about {} apart: {}",
                       describe_distance(cell_m), describe_distance(source_m), too_coarse);
  }
  if (cell_m > widest_fine_cell_m && site.roughness_m.values().empty()) {
    return fmt::format("The cells are {} wide: {}{}", describe_distance(cell_m), too_coarse,
                       points ? " Vegetation is ignored." : "");
  }
  if (points && points->ground_spacing_m > widest_fine_cell_m) {
    return fmt::format("The ground points are about {} apart: too sparse to show rocks and ledges smaller than that.",
                       describe_distance(points->ground_spacing_m));
  }
  if (cell_m > widest_fine_cell_m) {
    return fmt::format(
        "The cells are {} wide: too coarse to show a short, steep slope. They keep the steps and obstacles that the "
        "source shows inside them.",
        describe_distance(cell_m));
  }
  if (site.facts.height_m.size() > 0 &&
      std::ranges::none_of(site.height_m.values(), [](float height) { return height > std::floor(height); })) {
    return "The heights are whole metres, so every slope is a staircase that blocks the rover, and no real ledge can "
           "be "
           "told from it. Use the original model.";
  }
  return std::nullopt;
}

}  // namespace

void warn_of_resolution(Site& site) {
  if (const std::optional<std::string> warning = coarseness_of(site)) site.facts.warnings.push_back(*warning);
  if (site.facts.points && is_normalised(site)) {
    site.facts.warnings.emplace_back(
        "The ground is at 0 everywhere, so these look like heights above ground (a normalised cloud), with no slopes "
        "left. A route could cross a cliff. Load the cloud as it was before it was normalised.");
  }
}

}  // namespace cairn
