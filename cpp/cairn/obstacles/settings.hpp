#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cairn/base/geometry.hpp"

namespace cairn::obstacles {

enum class Distribution : std::uint8_t { log_uniform, uniform, beta, exponential };

/// The keys under `obstacles:` in PASSAGE's config.yaml, at the values of its release.
struct Settings {
  bool enabled = true;
  /// The target coverage is drawn between zero and this.
  double ratio_max = 0.3;
  /// A shape's full width and height, as shares of the grid's.
  double min_ratio = 0.02;
  double max_ratio = 0.25;
  double n_min = 1;
  double n_max = 80;
  Distribution distribution = Distribution::log_uniform;
  double beta_a = 2;
  double beta_b = 5;
  double lambda = 1;
  double candidates_per_mask = 200;
  /// PASSAGE redraws a mask that covers an endpoint this often. No mask does, so it has no effect.
  double max_attempts = 50;
  /// If not, obstacles are ground raised `obstacle_penalty` metres above the highest cell.
  bool impassable = true;
  double obstacle_penalty = 1e8;

  /// Nothing if obstacles are blocked.
  [[nodiscard]] std::optional<double> penalty_m() const {
    return impassable ? std::nullopt : std::optional(obstacle_penalty);
  }
};

/// Of every scene, unless splits are asked for.
inline constexpr std::string_view default_split = "train";

inline constexpr std::size_t max_config_bytes = 1'000'000;
inline constexpr int min_scene_side = 64;
inline constexpr int max_side = 4096;
inline constexpr Interval pixel_sizes_m{0.001, 1e6};
inline constexpr Interval penalties_m{0, 1e12};
/// Up to the largest whole number that JavaScript holds exactly.
inline constexpr Interval seeds{0, 0x1p53 - 1};
/// The most masks or scenes in one run.
inline constexpr int max_count = 1'000'000'000;

/// Reads YAML or JSON. Whatever stands outside `obstacles:` belongs to other programs, and is passed over.
Settings read_settings(std::string_view text);

/// Throws `bad_setting`, naming the key.
void validate(const Settings& settings);

/// Every key, as a line of JSON that `read_settings` reads back.
std::string as_config(const Settings& settings);

/// Throws `bad_setting`, naming `key`, unless `value` is in `range`.
void check_range(std::string_view key, double value, Interval range);

/// The same, and unless it is whole.
std::int64_t whole_number(std::string_view key, double value, Interval range);

}  // namespace cairn::obstacles
