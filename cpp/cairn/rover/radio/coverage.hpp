#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cairn/rover/radio/radio.hpp"
#include "cairn/rover/radio/sight.hpp"

namespace cairn {

inline constexpr std::string_view radio_model_note =
    "The model has the bare ground, the Earth's curve and the loss over the one worst crest. It leaves out the loss "
    "over distance, vegetation, buildings, further crests, reflections, the antennas' patterns and interference, so "
    "real contact can be worse.";

/// Where a rover has contact with its base, directly or through relays.
class RadioCoverage {
 public:
  /// Throws `bad_setting`, or `off_terrain` for a station that is not on known ground.
  static Job<RadioCoverage> find(const Site& site, Radio radio);

  [[nodiscard]] const Radio& radio() const { return radio_; }
  /// To whichever is best of the base, and the relays that have contact with it.
  [[nodiscard]] const Sight& sight() const { return sight_; }
  [[nodiscard]] bool has_contact(Cell cell) const {
    return sight_.in_sight.contains(cell) &&
           sight_.has_contact(sight_.in_sight.size().index_of(cell), radio_.max_loss_db);
  }
  /// The shares of the known ground that are in sight, and in contact.
  [[nodiscard]] std::pair<double, double> shares() const;
  /// By cell: 0 with contact or no ground, and otherwise the loss in dB.
  [[nodiscard]] Grid<std::uint8_t> dark_loss_db() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// The same for an antenna of another height.
  [[nodiscard]] Job<Sight> sight_at(const Site& site, double height_m) const;

 private:
  Job<> link_relays(const Site& site);

  Radio radio_;
  std::vector<Station> linked_;
  Sight sight_;
  std::vector<std::string> warnings_;
};

}  // namespace cairn
