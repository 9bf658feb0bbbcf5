#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cairn/base/grid.hpp"

// How well two surveys on one grid agree.
namespace cairn {

inline constexpr std::array<Cell, 4> cell_sides{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

/// How far the later survey lies above the earlier.
struct HeightDifference {
  double median_m = 0;
  /// Half of the differences are this near the median, and 19 in 20 are this near zero.
  double spread_m = 0;
  double high_m = 0;

  /// Nothing if they are too few to tell.
  static std::optional<HeightDifference> of(std::vector<float> differences_m, std::size_t least_count);
  /// As between two vertical datums, and not as between two shapes of ground.
  [[nodiscard]] bool is_constant() const { return spread_m <= 0.15; }
};

/// The steps, beyond what the slope on both sides explains, from other cells to their neighbours in `is_later`.
std::vector<float> steps_at_seam(const Grid<float>& height_m, const Grid<std::uint8_t>& is_later);

struct Seam {
  std::string earlier_name;
  std::string later_name;
  /// Where both have ground. If it is constant, the later survey has been moved by it.
  std::optional<HeightDifference> overlap;
  /// What is left along the seam.
  std::optional<HeightDifference> step;
  /// The heights of one are about 3.28 times those of the other.
  bool looks_like_feet = false;
  /// They overlap or touch somewhere, once narrow gaps are bridged.
  bool has_contact = false;

  [[nodiscard]] std::string warning() const;
};

}  // namespace cairn
