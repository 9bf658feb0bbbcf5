#include "cairn/rover/driven/placed_track.hpp"

#include "cairn/base/text.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/vehicle/segment.hpp"

namespace cairn {
namespace {

/// A rover may drive a little off the terrain. A fix further off is a receiver's mistake, or another day's drive.
constexpr double beside_site_m = 500;
/// A receiver that stands still gives thousands of fixes in one place.
constexpr double least_step_m = 0.25;
constexpr Interval likely_speeds_m_s{0.002, 50};

/// One fix far from two neighbours that agree.
bool is_spike(const PlacedTrack::Point& before, const PlacedTrack::Point& point, const PlacedTrack::Point& after) {
  const double jump_m = std::min(norm(point.at_m - before.at_m), norm(point.at_m - after.at_m));
  const double time_s = after.time_s - before.time_s;
  return jump_m > 20 && jump_m > 5 * norm(after.at_m - before.at_m) && time_s > 0 && 2 * jump_m / time_s > 15;
}

void check_times(PlacedTrack& track, std::size_t untimed_count) {
  double length_m = 0;
  for (std::size_t index = 1; index < track.points.size(); ++index)
    length_m += norm(track.points[index].at_m - track.points[index - 1].at_m);
  const double first_s = track.points.front().time_s;
  const double time_s = track.points.back().time_s - first_s;
  const auto refuse = [&](std::string_view cause) {
    track.warnings.push_back(fmt::format("{}, so it gives no arrival times and no speed.", cause));
  };
  if (2 * untimed_count > track.points.size()) {
    refuse("The track has no times that Cairn can read");
  } else if (!std::ranges::is_sorted(track.points, {}, &PlacedTrack::Point::time_s)) {
    refuse("The track's times go backwards");
  } else if (!likely_speeds_m_s.contains(length_m / time_s) && length_m > 0) {
    refuse(fmt::format("By its times the track took {:g} s for {}. They may not be in seconds", time_s,
                       describe_distance(length_m)));
  } else {
    track.has_times = true;
  }
  for (PlacedTrack::Point& point : track.points) point.time_s = track.has_times ? point.time_s - first_s : 0;
}

}  // namespace

Job<PlacedTrack> PlacedTrack::place(const Site& site, const DriveLog& log) {
  constexpr std::size_t points_per_pause = 4096;
  if (log.points.size() < 2) {
    throw Error(ErrorCode::bad_waypoints, "A track needs at least two points; given: {}.", log.points.size());
  }
  const Box near_m = widened(Segment{{}, site.size().box().size() * site.frame.cell_m()}.bounds(), beside_site_m);
  const auto first_timed =
      std::ranges::find_if(log.points, [](const Waypoint& point) { return point.time_s.has_value(); });
  double time_s = first_timed != log.points.end() ? *first_timed->time_s : 0;
  PlacedTrack track;
  std::vector<Point>& points = track.points;
  std::size_t strays = 0;
  std::size_t untimed = 0;
  for (std::size_t index = 0; index < log.points.size(); ++index) {
    if (index % points_per_pause == 0)
      co_yield Progress{"Placing the track", static_cast<double>(index) / static_cast<double>(log.points.size())};
    const Waypoint& given = log.points[index];
    time_s = given.time_s.value_or(time_s);
    const Point point{site.frame.grid_point_of(given.position).value_or(Vec2{NAN, NAN}) * site.frame.cell_m(), time_s};
    if (!near_m.contains(point.at_m)) {
      ++strays;
      continue;
    }
    if (points.size() > 1 && is_spike(points[points.size() - 2], points.back(), point)) {
      points.pop_back();
      ++strays;
    }
    if (!points.empty() && index + 1 < log.points.size() && norm(point.at_m - points.back().at_m) < least_step_m)
      continue;
    points.push_back(point);
    untimed += given.time_s ? 0 : 1;
  }
  if (points.size() < 2) {
    const Position& middle = log.points[log.points.size() / 2].position;
    throw explain_off_terrain(site, middle, fmt::format("The track, at {},", describe(middle)));
  }
  if (strays > 0) {
    track.warnings.push_back(fmt::format(
        "Fixes that are far off the terrain, or that jump away and back, were left out: {}.", with_thousands(strays)));
  }
  check_times(track, untimed);
  co_return track;
}

std::vector<Vec2> PlacedTrack::thinned_m(double spacing_m) const {
  std::vector<Vec2> kept_m{points.front().at_m};
  for (const Point& point : points) {
    if (norm(point.at_m - kept_m.back()) >= spacing_m) kept_m.push_back(point.at_m);
  }
  // A last step that is short could point any way.
  if (kept_m.size() > 1) kept_m.pop_back();
  kept_m.push_back(points.back().at_m);
  return kept_m;
}

}  // namespace cairn
