#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "cairn/base/grid.hpp"

namespace cairn::obstacles {

/// PASSAGE stores heights as shares of this range, which is that of the Earth's land.
inline constexpr Interval calibration_m{-430, 8767};

inline float encode_height(double height_m) {
  return static_cast<float>((height_m - calibration_m.low) / calibration_m.size());
}

inline double decode_height(double share, Interval range_m = calibration_m) {
  return share * range_m.size() + range_m.low;
}

struct Degrees {
  double lat = 0;
  double lon = 0;
};

/// What scenes are cropped from. North is at the top.
class Terrain {
 public:
  /// Gives the place of a point in grid coordinates.
  using Locator = std::function<Degrees(Vec2)>;

  /// NaN where there is no data. Without `locator`, it has no place on Earth.
  explicit Terrain(Grid<float> height_m, Locator locator = {});

  /// The built-in badlands, enlarged to suit 30 m cells. Only what is cropped is ever computed.
  static Terrain built_in();

  [[nodiscard]] GridSize size() const { return size_; }
  [[nodiscard]] bool is_built_in() const { return height_m_.values().empty(); }
  [[nodiscard]] double height_m(Cell cell) const;
  /// The same only for the same heights.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  [[nodiscard]] int largest_usable_side() const { return largest_usable_side_; }
  [[nodiscard]] std::optional<Degrees> locate(Vec2 point) const;

  /// Throws `bad_setting` unless some crop of this side is usable.
  void check_fits(int side) const;
  /// Whether every cell of the crop has a height, and one within the calibration.
  [[nodiscard]] bool is_usable(Cell origin, int side) const;
  /// The encoded heights of a usable crop.
  [[nodiscard]] Job<Grid<float>> crop(Cell origin, int side) const;

 private:
  Terrain() = default;

  GridSize size_;
  /// This and the next are empty for the built-in terrain.
  Grid<float> height_m_;
  /// The side of the largest usable crop from each origin.
  Grid<std::uint16_t> usable_sides_;
  int largest_usable_side_ = 0;
  std::uint64_t fingerprint_ = 0;
  Locator locator_;
};

}  // namespace cairn::obstacles
