#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// Where a rover really went.
struct DriveLog {
  std::string name;
  /// With their `time_s`, where the log has times.
  std::vector<Waypoint> points;
  /// The mission as it was when the rover set off, if it was planned again on the way.
  std::optional<Mission> mission;
};

/// A driven track against its plan. Times count from the track's first point, and are unset if it has none.
struct Comparison {
  struct Arrival {
    std::size_t waypoint = 0;
    std::string label;
    bool is_reached = false;
    /// How near the rover came.
    double nearest_m = 0;
    double planned_s = 0;
    std::optional<double> time_s;
  };

  std::string name;
  double length_m = 0;
  std::optional<double> time_s;
  double planned_time_s = 0;
  /// When the rover left the start.
  std::optional<double> set_off_s;
  /// How far the track is from the line. The first two leave out detours, and are unset if it is all detour.
  std::optional<double> mean_cross_track_m;
  std::optional<double> p95_cross_track_m;
  double max_cross_track_m = 0;
  Position furthest;
  /// The length driven further off than the margin there, and that driven so far off that it counts as a detour.
  double outside_margin_m = 0;
  double detour_m = 0;
  /// For each stop after the start.
  std::vector<Arrival> arrivals;
  /// By the terrain under the track. Their distances are along the track.
  std::vector<Spot> worst;
  std::vector<Violation> violations;
  /// Rover settings for next time, where the track can tell.
  std::optional<double> position_error_m;
  std::optional<double> speed_m_s;
  /// The track, thinned for drawing.
  std::vector<Position> points;
  std::vector<std::string> warnings;
};

/// The graph has the route's rover and zones, and `log` must outlive the job. Throws `off_terrain` for a track that was
/// driven somewhere else.
Job<Comparison> compare_track(const MoveGraph& graph, Route route, const DriveLog& log);

/// As `check_route`, for a plan to follow or compare with: each point that has a name of its own, or a wait, is a stop.
Job<Route> check_named_route(const MoveGraph& graph, std::vector<Waypoint> points,
                             std::optional<double> heading_deg = {});

}  // namespace cairn
