#include "cairn/obstacles/terrain.hpp"

#include <bit>
#include <utility>

#include "cairn/badlands/badlands.hpp"
#include "cairn/base/error.hpp"
#include "cairn/obstacles/settings.hpp"

namespace cairn::obstacles {
namespace {

/// Each metre of the badlands becomes a cell, and their relief grows by half as much as their breadth.
double built_in_height_m(Cell cell) {
  constexpr double exaggeration = 15;
  constexpr double fixed_height_m = 1360;
  static const Badlands badlands(5);
  return fixed_height_m + exaggeration * (badlands.height_m(as_vector(cell)) - fixed_height_m);
}

}  // namespace

Terrain::Terrain(Grid<float> height_m, Locator locator)
    : size_(height_m.size()),
      height_m_(std::move(height_m)),
      usable_sides_(size_),
      fingerprint_(static_cast<std::uint64_t>(size_.cols)),
      locator_(std::move(locator)) {
  for (int row = size_.rows - 1; row >= 0; --row) {
    for (int col = size_.cols - 1; col >= 0; --col) {
      const Cell cell{col, row};
      const bool has_height = calibration_m.contains(height_m_[cell]);
      fingerprint_ = Random(fingerprint_ ^ (has_height ? std::bit_cast<std::uint32_t>(height_m_[cell]) : 1U)).bits();
      if (!has_height) continue;
      const auto side_at = [&](Cell offset) -> int { return usable_sides_.value_or(cell + offset, 0); };
      const int side = std::min(1 + std::min({side_at({1, 0}), side_at({0, 1}), side_at({1, 1})}), max_side);
      usable_sides_[cell] = static_cast<std::uint16_t>(side);
      largest_usable_side_ = std::max(largest_usable_side_, side);
    }
  }
}

Terrain Terrain::built_in() {
  Terrain terrain;
  terrain.size_ = {2 * max_side, 2 * max_side};
  terrain.largest_usable_side_ = max_side;
  return terrain;
}

double Terrain::height_m(Cell cell) const { return is_built_in() ? built_in_height_m(cell) : height_m_[cell]; }

std::optional<Degrees> Terrain::locate(Vec2 point) const {
  return locator_ ? std::optional(locator_(point)) : std::nullopt;
}

void Terrain::check_fits(int side) const {
  if (side > std::min(size_.cols, size_.rows)) {
    throw Error(ErrorCode::bad_setting, "size is {}, which is larger than the terrain: it has {} rows of {} cells.",
                side, size_.rows, size_.cols);
  }
  if (side > largest_usable_side_) {
    throw Error(ErrorCode::bad_setting,
                "size is {}, but every crop so large has cells with no data, or with heights outside {} to {} m. The "
                "largest without is {}.",
                side, calibration_m.low, calibration_m.high, largest_usable_side_);
  }
}

bool Terrain::is_usable(Cell origin, int side) const {
  return is_built_in() || std::cmp_greater_equal(usable_sides_[origin], side);
}

Job<Grid<float>> Terrain::crop(Cell origin, int side) const {
  Grid<float> encoded({side, side});
  co_await for_each_cell("Cropping the terrain", encoded.size(),
                         [&](Cell cell) { encoded[cell] = encode_height(height_m(origin + cell)); });
  co_return encoded;
}

}  // namespace cairn::obstacles
