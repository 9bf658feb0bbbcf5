#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cairn {

/// What can stop a rover. Climb, descent and side tilt depend on its heading; `slope` is that of an edge of the
/// `points` model.
enum class Hazard : std::uint8_t {
  none,
  unknown_ground,
  water,
  structure,
  vegetation,
  step,
  climb,
  descent,
  side_tilt,
  zone,
  slope,
  turn_tilt,
  turn_radius,
  margin,
};

struct HazardWords {
  /// What programs see.
  std::string_view name;
  std::string_view phrase;
  /// The rover setting that decides it, if one does.
  std::string_view setting;
};

inline constexpr auto hazard_words = std::to_array<HazardWords>({
    {"none", "nothing", ""},
    {"unknown_ground", "unknown ground", ""},
    {"water", "water", ""},
    {"structure", "a building, wall, boulder or ditch", ""},
    {"vegetation", "vegetation", "obstacle_min_points"},
    {"step", "a step", "max_step_m"},
    {"climb", "a climb", "max_climb_deg"},
    {"descent", "a descent", "max_descent_deg"},
    {"side_tilt", "side tilt", "max_side_tilt_deg"},
    {"zone", "a no-go zone", ""},
    {"slope", "a slope", "max_slope_deg"},
    {"turn_tilt", "side tilt in a turn", "max_turn_tilt_deg"},
    {"turn_radius", "a turning radius", "min_turn_radius_m"},
    {"margin", "a margin", "min_margin_m"},
});
static_assert(hazard_words.size() == static_cast<std::size_t>(Hazard::margin) + 1);

constexpr const HazardWords& words_for(Hazard hazard) { return hazard_words.at(static_cast<std::size_t>(hazard)); }

}  // namespace cairn
