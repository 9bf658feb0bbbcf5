#include "cairn/terrain/join/seam.hpp"

#include <fmt/format.h>

#include "cairn/base/quantile.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {
namespace {

/// Within the noise of an airborne survey.
constexpr double least_notable_m = 0.05;

std::string above_or_below(double difference_m) {
  return fmt::format("{:.2f} m {}", std::abs(difference_m), difference_m > 0 ? "above" : "below");
}

}  // namespace

std::optional<HeightDifference> HeightDifference::of(std::vector<float> differences_m, std::size_t least_count) {
  if (differences_m.size() < least_count) return std::nullopt;
  const float median_m = median_of(differences_m);
  const auto distance_from = [&](float centre_m, double share) {
    std::vector<float> distances_m = differences_m;
    for (float& each : distances_m) each = std::abs(each - centre_m);
    return quantile_of(distances_m, share);
  };
  return HeightDifference{median_m, distance_from(median_m, 0.5), distance_from(0, 0.95)};
}

std::vector<float> steps_at_seam(const Grid<float>& height_m, const Grid<std::uint8_t>& is_later) {
  std::vector<float> steps_m;
  for (std::size_t index = 0; index < is_later.values().size(); ++index) {
    if (is_later.values()[index] == 0) continue;
    const Cell cell = is_later.size().cell_of(index);
    for (const Cell across : cell_sides) {
      if (is_later.value_or(cell - across, 1) != 0) continue;
      const auto z = [&](int cells) { return height_m.value_or(cell + across * cells, unknown_height); };
      const float step_m = z(0) - z(-1) - (z(-1) - z(-2) + (z(1) - z(0))) / 2;
      const bool has_clean_sides =
          is_later.value_or(cell + across, 0) != 0 && is_later.value_or(cell - across * 2, 1) == 0;
      if (has_clean_sides && !std::isnan(step_m)) steps_m.push_back(step_m);
    }
  }
  return steps_m;
}

std::string Seam::warning() const {
  std::string text = fmt::format("{} fills in beside {}.", later_name, earlier_name);
  if (overlap && !overlap->is_constant()) {
    text += fmt::format(" Where they overlap it lies {} it, give or take {:.2f} m, which is too uneven to correct.",
                        above_or_below(overlap->median_m), overlap->spread_m);
  } else if (overlap && std::abs(overlap->median_m) >= 0.005) {
    text += fmt::format(" Where they overlap it lay {} it, and was {} to match.", above_or_below(overlap->median_m),
                        overlap->median_m > 0 ? "lowered" : "raised");
  }
  if (looks_like_feet) text += " One of them seems to have its heights in feet, so load only the other.";
  if (!has_contact) return text + " They do not meet, and no route crosses the gap unless another survey fills it.";
  if (!step) return text + " They meet too little to measure a step at the seam.";
  if (step->high_m < least_notable_m) return text + " They meet smoothly, with no step at the seam.";
  const bool is_one_way = std::abs(step->median_m) >= least_notable_m;
  return text + fmt::format(" There is a step of {} {:.2f} m at the seam. It may not be real, but counts as a ledge.",
                            is_one_way ? "about" : "up to", is_one_way ? std::abs(step->median_m) : step->high_m);
}

}  // namespace cairn
