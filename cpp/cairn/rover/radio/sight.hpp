#pragma once

#include <cstdint>

#include "cairn/terrain/site.hpp"

namespace cairn {

/// What the ground does to a signal between one antenna and another above each cell.
struct Sight {
  static constexpr std::uint8_t unknown_loss = 255;

  /// 1 where the line between the two clears the ground, and otherwise 0.
  Grid<std::uint8_t> in_sight;
  /// Of diffraction over the worst crest, beyond that of free space, in whole decibels.
  Grid<std::uint8_t> loss_db;

  [[nodiscard]] bool has_contact(std::size_t cell, double max_loss_db) const {
    return in_sight.values()[cell] != 0 || loss_db.values()[cell] < max_loss_db;
  }
};

struct Antennas {
  /// On known ground.
  Cell from;
  double from_height_m = 0;
  double to_height_m = 0;
  double frequency_mhz = 0;
};

/// Unknown ground blocks nothing, and is itself out of sight.
Job<Sight> find_sight(const Site& site, Antennas antennas);

}  // namespace cairn
