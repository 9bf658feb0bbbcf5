#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/geo/coordinates.hpp"
#include "cairn/geo/waypoints/read.hpp"

namespace cairn::waypoint_formats {

struct Record {
  std::vector<std::string> cells;
  /// More than one where a quoted cell holds a line break.
  std::size_t line_count = 1;
  bool has_open_quote = false;
};

/// Splits the CSV record that starts on the first of `lines`.
Record split_record(std::span<const std::string_view> lines, char delimiter);

/// Which of a table's columns, or of a JSON object's keys, hold what. They are found by name, in any order.
class Columns {
 public:
  /// Nothing unless two of the names are coordinates.
  static std::optional<Columns> find(std::vector<std::string> names);

  /// Whether the coordinate cells hold any number. A heading or a total does not.
  [[nodiscard]] bool has_position(std::span<const std::string> cells) const;
  [[nodiscard]] bool is_east_first() const;
  /// Throws `bad_waypoints`.
  [[nodiscard]] FoundPosition position(std::span<const std::string> cells, FrameKind frame) const;
  [[nodiscard]] std::string label(std::span<const std::string> cells, char delimiter) const;
  [[nodiscard]] std::optional<double> arrival_radius_m(std::span<const std::string> cells) const;

 private:
  enum class Role : std::uint8_t { lat, lon, x, y, zone, band, name, description, radius, other };

  static Role role_of(std::string_view name);
  [[nodiscard]] std::optional<std::size_t> column(Role role) const;
  [[nodiscard]] std::string cell(std::span<const std::string> cells, Role role) const;
  [[nodiscard]] double angle(std::span<const std::string> cells, Role role) const;
  [[nodiscard]] bool has_degrees() const { return column(Role::lat) && column(Role::lon); }
  [[nodiscard]] Role east() const { return has_degrees() ? Role::lon : Role::x; }
  [[nodiscard]] Role north() const { return has_degrees() ? Role::lat : Role::y; }

  std::vector<std::string> names_;
  std::vector<Role> roles_;
};

}  // namespace cairn::waypoint_formats
