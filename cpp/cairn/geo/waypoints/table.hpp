#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/geo/internal/coordinates.hpp"
#include "cairn/geo/waypoints/attributes.hpp"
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
  /// Nothing unless two of the names are coordinates, or one is MGRS.
  static std::optional<Columns> find(std::vector<std::string> names);

  /// Whether the coordinate cells hold any number. A heading or a total does not.
  [[nodiscard]] bool has_position(std::span<const std::string> cells) const;
  [[nodiscard]] bool is_east_first() const;
  [[nodiscard]] bool has_northing_first() const { return !has_degrees() && has_x_y() && !is_east_first(); }
  /// Whether a grid reference is all that it has for a position.
  [[nodiscard]] bool has_only_mgrs() const { return !has_degrees() && !has_x_y(); }
  /// Throws `bad_waypoints`.
  [[nodiscard]] FoundPosition position(std::span<const std::string> cells, FrameKind frame) const;
  [[nodiscard]] std::string label(std::span<const std::string> cells, char delimiter) const;
  [[nodiscard]] std::optional<double> arrival_radius_m(std::span<const std::string> cells) const;
  /// Those that have a `Meaning`.
  [[nodiscard]] Attributes attributes(std::span<const std::string> cells) const;

 private:
  enum class Role : std::uint8_t { lat, lon, x, y, mgrs, zone, band, name, description, radius, attribute, other };

  static Role role_of(std::string_view name);
  [[nodiscard]] std::optional<std::size_t> column(Role role) const;
  [[nodiscard]] std::string cell(std::span<const std::string> cells, Role role) const;
  [[nodiscard]] double angle(std::span<const std::string> cells, Role role) const;
  [[nodiscard]] bool has_degrees() const { return column(Role::lat) && column(Role::lon); }
  [[nodiscard]] bool has_x_y() const { return column(Role::x) && column(Role::y); }
  /// The roles of the pair to read, east first. A survey may fill in only one of its two pairs.
  [[nodiscard]] std::pair<Role, Role> axes(std::span<const std::string> cells) const;
  void drop_base_station();
  void take_survey_letters();

  std::vector<std::string> names_;
  std::vector<Role> roles_;
};

}  // namespace cairn::waypoint_formats
