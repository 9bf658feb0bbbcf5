#include "cairn/terrain/lidar/dense_ground.hpp"

#include <algorithm>
#include <numbers>

#include "cairn/base/quantile.hpp"
#include "cairn/terrain/lidar/gap.hpp"
#include "cairn/terrain/lidar/returns.hpp"
#include "cairn/terrain/lidar/trend.hpp"

namespace cairn {
namespace {

/// In a survey with no classes, returns up to this far above the ground may be part of it.
constexpr double ground_band_m = 0.5;
/// A cell's height is the median of about this many returns, which leaves a quarter of their noise.
constexpr double returns_per_height = 28;
/// A step is the median height of the returns on a patch of this area, the top of a small rock.
constexpr double patch_m2 = 0.06;
constexpr Interval returns_per_patch{5, 15};
/// An empty area with room for this many returns is no accident.
constexpr double returns_per_hole = 16;

/// Odd, so that the median is one of them.
std::size_t patch_size(double returns_per_m2) {
  return static_cast<std::size_t>(
             std::clamp(returns_per_m2 * patch_m2, returns_per_patch.low, returns_per_patch.high)) |
         1U;
}

/// The filter shaves the top of a slope at a survey's edge, and any sharp ridge. In dense data they show as ground by
/// running on from it without a break.
Job<> regrow_ground(Grid<Sample>& ground, const Grid<Sample>& lowest, double cell_m) {
  std::vector<Cell> pending;
  const auto take_neighbours = [&](Cell cell) {
    ground.size().for_each_near(cell, {1, 1}, [&](Cell near) {
      if (ground[near].exists()) return;
      const double run_m = cell_m * norm(as_vector(near - cell) + lowest[near].offset() - ground[cell].offset());
      if (!(std::abs(lowest[near].z_m - ground[cell].z_m) <= 0.05 + 0.6 * run_m)) return;
      ground[near] = lowest[near];
      pending.push_back(near);
    });
  };
  co_await for_each_cell(SiteDraft::stage, ground.size(), [&](Cell cell) {
    if (ground[cell].exists()) take_neighbours(cell);
    while (!pending.empty()) {
      const Cell next = pending.back();
      pending.pop_back();
      take_neighbours(next);
    }
  });
}

class DenseGround {
 public:
  DenseGround(const PointBins& bins, SiteDraft& draft)
      : draft_(draft),
        site_(draft.site),
        returns_(bins, draft),
        decks_(bins.deck_samples, draft.first, draft.size),
        ground_kind_(draft.has_ground_class() ? ReturnKind::ground : ReturnKind::solid),
        window_side_m_((2 * returns_.near_reach() + 1) * draft.cell_m) {}

  Job<> build() {
    co_await returns_.drop_strays();
    co_await find_ground();
    co_await draft_.lay_ground(ground_);
    const Trend trend = co_await Trend::fit(site_.height_m, draft_.cell_m);
    co_await measure_noise(trend);
    site_.roughness_m = Grid<float>(draft_.size);
    co_await for_each_cell("Finding rocks", draft_.size, [&](Cell cell) { examine(cell, trend.at(cell)); });
    co_await for_each_cell(SiteDraft::stage, draft_.size, [&](Cell cell) { forget_if_in_hole(cell); });
    for (const float height_m : site_.height_m.values()) {
      if (!std::isnan(height_m)) site_.facts.height_m.include(height_m);
    }
    if (site_.facts.height_m.empty()) site_.facts.height_m = rough_height_m_;
    site_.facts.assumptions.emplace_back(
        "Points that lie alone were taken for noise, so a thin wire or stake may be missed.");
  }

 private:
  [[nodiscard]] double per_m2(std::size_t count_in_window) const {
    return static_cast<double>(count_in_window) / (window_side_m_ * window_side_m_);
  }

  /// The centroid of the cell's lowest layer of returns that could be ground.
  Sample lowest_layer(Cell cell) {
    returns_.gather(cell, 0, near_);
    std::erase_if(near_, [&](const Return& each) { return each.kind != ground_kind_; });
    if (near_.empty()) return {};
    const double top_m = std::ranges::min(near_, {}, &Return::z_m).z_m + 0.3 + draft_.cell_m;
    std::erase_if(near_, [&](const Return& each) { return each.z_m > top_m; });
    Vec2 sum_m;
    double sum_z_m = 0;
    for (const Return& each : near_) {
      sum_m = sum_m + each.at_m();
      sum_z_m += each.z_m;
    }
    const auto count = static_cast<double>(near_.size());
    const Vec2 offset = sum_m / (count * draft_.cell_m);
    rough_height_m_.include(sum_z_m / count);
    return {static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(sum_z_m / count)};
  }

  Job<> find_ground() {
    Grid<Sample> lowest(draft_.size);
    co_await for_each_cell(SiteDraft::stage, draft_.size, [&](Cell cell) { lowest[cell] = lowest_layer(cell); });
    if (draft_.has_ground_class()) {
      ground_ = std::move(lowest);
      co_return;
    }
    ground_ = co_await draft_.estimate_ground(lowest);
    co_await regrow_ground(ground_, lowest, draft_.cell_m);
  }

  /// From the differences between neighbouring returns, which the shape of the ground hardly touches.
  Job<> measure_noise(const Trend& trend) {
    std::vector<float> differences_m;
    std::vector<float> densities;
    const std::size_t stride = draft_.size.cell_count() / 20'000 + 1;
    std::size_t seen = 0;
    co_await for_each_cell(SiteDraft::stage, draft_.size, [&](Cell cell) {
      const Plane plane = trend.at(cell);
      if (!ground_[cell].exists() || std::isnan(plane.height_m) || seen++ % stride != 0) return;
      returns_.gather(cell, returns_.near_reach(), near_);
      level_with(plane);
      std::erase_if(near_, [&](const Return& each) { return each.kind != ground_kind_ || each.z_m > ground_band_m; });
      densities.push_back(static_cast<float>(per_m2(near_.size())));
      // The cell's own come first.
      for (std::size_t index = 1; index < std::min<std::size_t>(near_.size(), 4); ++index) {
        differences_m.push_back(std::abs(near_[index].z_m - near_[index - 1].z_m));
      }
    });
    if (differences_m.size() < 30) co_return;
    // Four in five Gaussian differences are under 1.81 deviations. The median would overlook tufts of grass.
    noise_m_ = quantile_of(differences_m, 0.8) / 1.81;
    const double patch_noise_m = 1.25 * noise_m_ / std::sqrt(static_cast<double>(patch_size(median_of(densities))));
    site_.facts.points.value().noise_m = noise_m_;
    site_.facts.points.value().smallest_step_m = 5 * patch_noise_m;
  }

  /// Makes the gathered returns' heights relative to a plane.
  void level_with(const Plane& plane) {
    for (Return& each : near_) each.z_m = static_cast<float>(each.z_m - plane.at(each.at_m()));
  }

  void examine(Cell cell, const Plane& plane) {
    if (draft_.is_seen[cell] == 0 && !site_.is_known(cell)) return;
    const std::size_t own = returns_.gather(cell, returns_.near_reach(), near_);
    const bool has_plane = !std::isnan(plane.height_m);
    if (has_plane) level_with(plane);
    const bool is_foliage = std::ranges::any_of(near_, [&](const Return& each) {
      return each.kind >= ReturnKind::vegetation && (!has_plane || each.z_m > ground_band_m);
    });
    // With no classes, the top of a boulder or a roof would otherwise pass for canopy.
    const bool is_solid = !draft_.has_ground_class() && own > 0 && !ground_[cell].exists() && !is_foliage;
    if (is_solid && site_.cover[cell] == Cover::open) site_.cover[cell] = Cover::structure;
    if (!has_plane || !site_.is_known(cell)) return;

    if (ground_[cell].exists()) refine_height(cell, plane);
    find_clutter(cell, own);
    // Where there is no foliage, whatever stopped the pulses is what the wheels would meet, whatever its class.
    std::erase_if(near_, [&](const Return& each) {
      if (each.kind == ReturnKind::ground) return false;
      const bool is_under_deck = each.z_m < -ground_band_m && !decks_[cell].empty();
      return is_under_deck || each.kind == ReturnKind::see_through ||
             (is_foliage && (each.kind == ReturnKind::vegetation || each.z_m > ground_band_m));
    });
    site_.roughness_m[cell] = highest_step_m();
  }

  void refine_height(Cell cell, const Plane& plane) {
    const double top_m = site_.height_m[cell] - plane.height_m + ground_band_m;
    const auto is_ground = [&](const Return& each) { return each.kind == ground_kind_ && each.z_m <= top_m; };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(near_, is_ground));
    if (count == 0) return;
    const double radius_squared =
        std::min(returns_per_height / (std::numbers::pi * per_m2(count)), window_side_m_ * window_side_m_ / 4);
    values_.clear();
    for (const Return& each : near_) {
      if (is_ground(each) && dot(each.at_m(), each.at_m()) <= radius_squared) values_.push_back(each.z_m);
    }
    if (values_.size() >= 3) site_.height_m[cell] = static_cast<float>(plane.height_m + median_of(values_));
  }

  void find_clutter(Cell cell, std::size_t own) {
    const double lowest_m = std::clamp(3 * noise_m_, 0.1, 0.25);
    std::optional<float> believed_m;
    for (const Return& each : std::span(near_).first(own)) {
      if (each.kind == ReturnKind::ground || !Interval{lowest_m, Clutter::highest_m}.contains(each.z_m)) continue;
      if (!believed_m) believed_m = third_highest_m();
      const float height_m = each.is_lone ? each.z_m : std::min(each.z_m, *believed_m);
      if (height_m < lowest_m) continue;
      site_.clutter.push_back({static_cast<std::uint32_t>(draft_.size.index_of(cell)),
                               static_cast<std::int16_t>(std::lround(100 * height_m))});
    }
  }

  /// Noise lifts a blade of grass here and there, so a height is believed only if three returns reach it.
  float third_highest_m() {
    if (static_cast<double>(near_.size()) < returns_per_hole) return HUGE_VALF;
    values_.resize(near_.size());
    std::ranges::transform(near_, values_.begin(), &Return::z_m);
    std::ranges::nth_element(values_, values_.begin() + 2, std::greater{});
    return values_[2];
  }

  /// The farthest that a patch centred on one of the cell's returns lies from the plane, up or down.
  float highest_step_m() {
    const std::size_t size = std::min(patch_size(per_m2(near_.size())), near_.size());
    const double half_cell_m = draft_.cell_m / 2;
    float highest_m = 0;
    for (const Return& centre : near_) {
      // A return that noise explains is not worth the search, nor is one lower than a step already found.
      const bool is_own = std::abs(centre.x_m) < half_cell_m && std::abs(centre.y_m) < half_cell_m;
      if (!is_own || std::abs(centre.z_m) <= std::max<double>(2 * noise_m_, highest_m)) continue;
      by_distance_.clear();
      for (const Return& each : near_) {
        const Vec2 apart_m = each.at_m() - centre.at_m();
        by_distance_.emplace_back(static_cast<float>(dot(apart_m, apart_m)), each.z_m);
      }
      std::ranges::nth_element(by_distance_, by_distance_.begin() + static_cast<std::ptrdiff_t>(size - 1));
      values_.clear();
      for (const auto& [distance, z_m] : std::span(by_distance_).first(size)) values_.push_back(z_m);
      highest_m = std::max(highest_m, std::abs(median_of(values_)));
    }
    return highest_m;
  }

  /// Cameras and lasers get nothing back from water, or from a narrow trench. Ground is not drawn across such a hole.
  void forget_if_in_hole(Cell cell) {
    if (draft_.is_seen[cell] != 0 || !site_.is_known(cell)) return;
    const int reach = static_cast<int>(1.5 / draft_.cell_m);
    const double cells = (2.0 * reach + 1) * (2.0 * reach + 1);
    double count = 1;
    draft_.size.for_each_near(cell, {reach, reach}, [&](Cell near) { count += returns_.count_in(near); });
    const auto is_empty = [&](Cell part) { return draft_.is_seen.value_or(part, 1) == 0; };
    if (gap_around(cell, returns_per_hole * cells / count, is_empty)) site_.height_m[cell] = unknown_height;
  }

  SiteDraft& draft_;
  Site& site_;
  Returns returns_;
  BinGrid<SampleBin> decks_;
  ReturnKind ground_kind_;
  /// Of the square that the returns near a cell come from.
  double window_side_m_;
  Grid<Sample> ground_;
  Interval rough_height_m_;
  double noise_m_ = 0;

  // Scratch space.
  std::vector<Return> near_;
  std::vector<float> values_;
  std::vector<std::pair<float, float>> by_distance_;
};

}  // namespace

Job<> build_dense_ground(PointBins bins, SiteDraft& draft) {
  co_await draft.take_stock(bins.ground_samples, bins.deck_samples, bins.object_samples);
  DenseGround builder(bins, draft);
  co_await builder.build();
}

}  // namespace cairn
