#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cairn/geo/position.hpp"

namespace cairn {

/// Where a receiver puts the rover.
struct Fix {
  Position position;
  /// From any origin.
  double time_s = 0;
  /// The radius that holds the true position 95% of the time.
  std::optional<double> accuracy_m;
};

/// Reads NMEA 0183 a line at a time: GGA, RMC and GLL for the position, and GST for its error, from any talker.
class NmeaReader {
 public:
  /// Anything else on the line, such as a logger's own stamp, is passed over.
  void read_line(std::string_view line);

  /// One for each time of day, which their `time_s` counts from midnight UTC. Later lines may still refine the last.
  [[nodiscard]] const std::vector<Fix>& fixes() const { return fixes_; }
  /// The latest sentence about position says that the receiver has none.
  [[nodiscard]] bool has_lost_fix() const { return has_lost_fix_; }
  /// How many sentences were cut short, or failed their checksum.
  [[nodiscard]] std::size_t damaged_count() const { return damaged_count_; }

 private:
  class Sentence;

  void read(const Sentence& sentence);
  void read_position(const Sentence& sentence, std::size_t time_field, std::size_t latitude_field, bool is_valid);
  void settle_accuracy();

  std::vector<Fix> fixes_;
  bool has_lost_fix_ = false;
  std::size_t damaged_count_ = 0;
  std::optional<double> lost_at_s_;
  /// From the latest GGA's quality and dilution, and the latest GST. Each is a time and an accuracy in metres.
  std::optional<std::pair<double, double>> guessed_;
  std::optional<std::pair<double, double>> stated_;
};

/// Whether some text has a sentence about position near its start.
bool is_nmea(std::string_view text);

}  // namespace cairn
