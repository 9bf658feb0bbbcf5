#include "cairn/geo/waypoints/mavlink.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/geo/internal/coordinates.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn {
namespace {

std::vector<std::string_view> wpl_fields(std::string_view line) {
  // Mission Planner has been known to write decimal commas between its tabs.
  const bool has_spaces = trim(line).find_first_of("\t ;") != std::string_view::npos;
  return split(line, has_spaces && line.find('.') == std::string_view::npos ? "\t ;\"" : "\t ;,\"");
}

std::vector<mavlink::Item> wpl_items(std::string_view text, bool needs_params) {
  enum Field : std::uint8_t {
    sequence = 0,
    frame = 2,
    command = 3,
    param1 = 4,
    param2 = 5,
    param3 = 6,
    latitude = 8,
    longitude = 9,
    field_count = 12
  };
  std::vector<mavlink::Item> items;
  const std::vector<std::string_view> lines = lines_of(text);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::vector<std::string_view> fields = wpl_fields(lines[index]);
    if (fields.empty() || fields[0].starts_with('#') || lowercase(fields[0]) == "qgc") continue;
    waypoint_formats::at("Line", index + 1, [&] {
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
      const auto param = [&](Field field) {
        return needs_params ? number(field) : parse_decimal(fields[field]).value_or(NAN);
      };
      items.push_back({code(command),
                       code(frame),
                       number(latitude),
                       number(longitude),
                       number(sequence),
                       {param(param1), param(param2), param(param3)}});
    });
  }
  return items;
}

/// A circle is one item, whose first parameter is its radius. A polygon has an item for each corner, and there that
/// parameter is the number of corners.
Zone fence_starting(const std::vector<mavlink::Item>& items, std::size_t start) {
  namespace command = mavlink::command;
  const mavlink::Item& first = items[start];
  const double size = first.params[0];
  const bool is_circle = first.command >= command::fence_inclusion_circle;
  Zone zone{.rings = {{}},
            .radius_m = is_circle ? size : 0,
            .is_keep_in =
                first.command == command::fence_inclusion_vertex || first.command == command::fence_inclusion_circle};
  std::vector<Position>& ring = zone.rings[0];
  const double wanted = is_circle ? 1 : size;
  for (std::size_t index = start; index < items.size() && static_cast<double>(ring.size()) < wanted; ++index) {
    if (items[index].command != first.command || items[index].params[0] != size) break;
    ring.emplace_back(items[index].place(index));
  }
  if (is_circle && !(size > 0 && std::isfinite(size))) {
    throw Error(ErrorCode::bad_waypoints, "Item {}: the fence's circle has no radius.", start);
  }
  if (!is_circle && (static_cast<double>(ring.size()) != size || size < 3)) {
    throw Error(ErrorCode::bad_waypoints,
                "Item {}: the fence's polygon says that it has {} corners, and {} follow. It needs at least 3.", start,
                size, ring.size());
  }
  return zone;
}

}  // namespace

bool mavlink::Item::has_destination() const {
  constexpr std::array commands{
      command::waypoint,           command::loiter_forever,  command::loiter_turns, command::loiter_time,
      command::loiter_to_altitude, command::spline_waypoint, command::land,         command::takeoff};
  return std::ranges::count(commands, command) > 0 && names_a_place();
}

LatLon mavlink::Item::place(std::size_t ordinal) const {
  // The MAV_FRAME_GLOBAL family. In the other frames x and y are not degrees.
  constexpr std::array global_frames{0, 3, 5, 6, 10, 11};
  LatLon checked;
  waypoint_formats::at("Item", ordinal, [&] {
    if (std::ranges::count(global_frames, frame) == 0) {
      throw Error(ErrorCode::bad_waypoints, "frame {} does not give latitude and longitude", frame);
    }
    checked = checked_lat_lon(lat_deg, lon_deg);
  });
  return checked;
}

WaypointList mavlink::destinations(const Mission& mission) {
  WaypointList list;
  if (mission.home.names_a_place()) list.waypoints.push_back({mission.home.place(0), "Home"});
  std::size_t skipped = 0;
  for (std::size_t index = 0; index < mission.items.size(); ++index) {
    const Item& item = mission.items[index];
    // These say how to drive a route, which is about to be planned afresh.
    const bool is_manner = item.command == command::set_reverse ||
                           (item.command == command::change_speed && item.params[0] == ground_speed);
    if (item.has_destination()) {
      waypoint_formats::add(list.waypoints, {item.place(index + 1), ""});
    } else if (!is_manner) {
      ++skipped;
    }
  }
  if (skipped > 0) {
    list.warnings.push_back(fmt::format("Mission items without a destination were skipped: {}.", skipped));
  }
  return list;
}

WaypointList waypoint_formats::read_wpl(std::string_view text, Prefer prefer) {
  mavlink::Mission mission;
  // Only a route depends on the parameters.
  const std::vector<mavlink::Item> items = wpl_items(text, /*needs_params=*/prefer == Prefer::lines);
  for (const mavlink::Item& item : items) (item.number == 0 ? mission.home : mission.items.emplace_back()) = item;
  if (std::ranges::any_of(items, &mavlink::Item::is_fence) &&
      std::ranges::none_of(mission.items, &mavlink::Item::has_destination)) {
    throw Error(ErrorCode::bad_waypoints, "This file is a geofence, and has no waypoints. Give it as no-go zones.");
  }
  return prefer == Prefer::lines ? driven_route(mission) : destinations(mission);
}

ZoneList waypoint_formats::read_wpl_fence(std::string_view text) {
  const std::vector<mavlink::Item> items = wpl_items(text, /*needs_params=*/false);
  ZoneList list;
  for (std::size_t index = 0; index < items.size();) {
    if (!items[index].is_fence()) {
      ++index;
      continue;
    }
    list.zones.push_back(fence_starting(items, index));
    index += list.zones.back().rings[0].size();
  }
  return list;
}

}  // namespace cairn
