#pragma once

#include <vector>

#include "cairn/geo/position.hpp"

namespace cairn {

/// A fixed antenna.
struct Station {
  Position position;
  /// Its height above the ground.
  double mast_m = 3;

  friend bool operator==(const Station&, const Station&) = default;
};

struct Radio {
  static constexpr std::size_t max_relays = 32;
  static constexpr Interval heights_m{0, 1000};
  /// The least is that of a signal which just grazes a crest.
  static constexpr Interval losses_db{6, 100};

  Station base;
  /// One counts only if it has contact with the base, directly or through others.
  std::vector<Station> relays;
  /// The height of the rover's antenna.
  double antenna_m = 1;
  double frequency_mhz = 2400;
  /// Out of sight, there is still contact where the loss is under this.
  double max_loss_db = losses_db.low;
  /// A metre out of contact costs this many times as much.
  double cost_factor = 1;

  friend bool operator==(const Radio&, const Radio&) = default;
};

}  // namespace cairn
