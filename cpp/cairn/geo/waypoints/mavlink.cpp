#include <algorithm>
#include <array>

#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/geo/coordinates.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {
namespace {

/// MAV_CMD_NAV_: WAYPOINT, LOITER_UNLIM, LOITER_TURNS, LOITER_TIME, LAND, TAKEOFF, LOITER_TO_ALT, SPLINE_WAYPOINT.
constexpr std::array commands_with_destination{16, 17, 18, 19, 21, 22, 31, 82};
constexpr int return_to_launch = 20;
constexpr int do_jump = 177;
/// The MAV_FRAME_GLOBAL family. In the other frames x and y are not degrees.
constexpr std::array global_frames{0, 3, 5, 6, 10, 11};

/// Ground stations write 0, 0 or NaN for "wherever the vehicle is".
bool names_a_place(const MissionItem& item) {
  return !std::isnan(item.lat_deg + item.lon_deg) && (item.lat_deg != 0 || item.lon_deg != 0);
}

bool has_destination(const MissionItem& item) {
  return std::ranges::count(commands_with_destination, item.command) > 0 && names_a_place(item);
}

void add_destination(WaypointList& list, const MissionItem& item, std::size_t number) {
  at("Item", number, [&] {
    if (std::ranges::count(global_frames, item.frame) == 0) {
      throw Error(ErrorCode::bad_waypoints, "frame {} does not give latitude and longitude", item.frame);
    }
    add(list.waypoints, {checked_lat_lon(item.lat_deg, item.lon_deg), ""});
  });
}

/// A loop is driven once more, which covers every leg of it. A jump forward goes there and back.
void follow_jump(WaypointList& list, const std::vector<MissionItem>& items, std::size_t jump) {
  auto target = std::ranges::find(items, items[jump].jumps_to, &MissionItem::number);
  target = std::find_if(target, items.end(), has_destination);
  if (target == items.end() || list.waypoints.empty()) return;
  const Waypoint before = list.waypoints.back();
  const auto first = static_cast<std::size_t>(target - items.begin());
  for (std::size_t index = first; index < std::max(jump, first + 1); ++index) {
    if (has_destination(items[index])) add_destination(list, items[index], index + 1);
  }
  if (first > jump) add(list.waypoints, before);
}

}  // namespace

WaypointList mission_waypoints(const MissionItem& home, const std::vector<MissionItem>& items, Prefer prefer) {
  WaypointList list;
  if (names_a_place(home)) {
    at("Item", 0, [&] { add(list.waypoints, {checked_lat_lon(home.lat_deg, home.lon_deg), "Home"}); });
  }
  std::size_t skipped = 0;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const MissionItem& item = items[index];
    if (has_destination(item)) {
      add_destination(list, item, index + 1);
    } else if (prefer == Prefer::lines && item.command == return_to_launch && !list.waypoints.empty()) {
      add(list.waypoints, list.waypoints.front());
    } else if (prefer == Prefer::lines && item.command == do_jump) {
      follow_jump(list, items, index);
    } else {
      ++skipped;
    }
  }
  if (skipped > 0) {
    list.warnings.push_back(fmt::format("Mission items without a destination were skipped: {}.", skipped));
  }
  return list;
}

WaypointList read_wpl(std::string_view text, Prefer prefer) {
  enum Field : std::uint8_t {
    sequence = 0,
    frame = 2,
    command = 3,
    first_parameter = 4,
    latitude = 8,
    longitude = 9,
    field_count = 12
  };
  MissionItem home;
  std::vector<MissionItem> items;
  const std::vector<std::string_view> lines = lines_of(text);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    // Mission Planner has been known to write decimal commas between its tabs.
    const bool has_spaces = trim(lines[index]).find_first_of("\t ;") != std::string_view::npos;
    const auto fields =
        split(lines[index], has_spaces && lines[index].find('.') == std::string_view::npos ? "\t ;\"" : "\t ;,\"");
    if (fields.empty() || fields[0].starts_with('#') || lowercase(fields[0]) == "qgc") continue;
    at("Line", index + 1, [&] {
      if (fields.size() != field_count) {
        throw Error(ErrorCode::bad_waypoints, "a QGC WPL item has 12 fields, and this has {}", fields.size());
      }
      const auto number = [&](Field field) {
        if (const auto value = parse_decimal(fields[field])) return *value;
        throw Error(ErrorCode::bad_waypoints, "{} is not a number", excerpt(fields[field]));
      };
      const auto code = [&](Field field) {
        return std::abs(number(field)) < 1e6 ? static_cast<int>(number(field)) : -1;
      };
      const MissionItem item{code(command),    code(frame),
                             number(latitude), number(longitude),
                             number(sequence), code(command) == do_jump ? number(first_parameter) : 0};
      (code(sequence) == 0 ? home : items.emplace_back()) = item;
    });
  }
  return mission_waypoints(home, items, prefer);
}

}  // namespace cairn::waypoint_formats
