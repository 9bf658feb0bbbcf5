// A receiver's log, as a track.
#include "cairn/base/text.hpp"
#include "cairn/geo/nmea.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {

WaypointList read_nmea_log(std::string_view text) {
  NmeaReader reader;
  for (const std::string_view line : lines_of(text)) reader.read_line(line);
  WaypointList list;
  for (const Fix& fix : reader.fixes()) add(list.waypoints, {.position = fix.position, .time_s = fix.time_s});
  if (reader.damaged_count() > 0) {
    list.warnings.push_back(fmt::format("NMEA sentences that are cut short or fail their checksum were left out: {}.",
                                        with_thousands(reader.damaged_count())));
  }
  if (!list.waypoints.empty()) return list;
  throw Error(ErrorCode::bad_waypoints, "This NMEA log has no fix. {}",
              list.warnings.empty() ? "Its receiver never found its position." : list.warnings.front());
}

}  // namespace cairn::waypoint_formats
