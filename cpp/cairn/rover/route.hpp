#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cairn/geo/zone.hpp"
#include "cairn/rover/radio/radio.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/rover/traversability/hazard.hpp"

namespace cairn {

/// The widest margin that is measured. Any wider one is reported as this.
inline double margin_range_m(const Rover& rover) { return std::max(5.0, rover.wanted_margin_m()); }

/// The totals and extremes of a leg, or of a whole route.
struct Measures {
  /// Measured over the ground, so a little more than on a map.
  double length_m = 0;
  /// The cost of the search's path, before it was thinned.
  double cost = 0;
  double time_s = 0;
  double climb_m = 0;
  double descent_m = 0;
  double max_climb_deg = 0;
  double max_descent_deg = 0;
  double max_side_tilt_deg = 0;
  /// Side tilt while turning at a point of the route.
  double max_turn_tilt_deg = 0;
  /// The least distance that the rover can stray before it breaks a limit, up to `margin_range_m`.
  double margin_m = 0;
  /// The length in soft zones, or where friction is above 1.
  double soft_m = 0;
};

/// A corner of the route. The rover drives straight from each to the next.
struct RoutePoint {
  Position position;
  double height_m = 0;
  double distance_m = 0;
  double turn_tilt_deg = 0;
  /// Rounding this corner as an autopilot does by default would not be safe, so the rover must come to rest on it.
  bool must_stop = false;
  /// The rover backs up to this point.
  bool is_reversed = false;
};

/// Acceptance radii: how far before a point an autopilot may turn for the next, at an ordinary corner and at a stop.
/// Neither is zero, which an autopilot would replace with its own default.
inline constexpr double corner_radius_m = 0.5;
inline constexpr double stop_radius_m = 0.1;

/// The pattern that a route drives around a stop. It runs from the stop's own point to `end_point`.
struct Search {
  Position centre;
  double radius_m = 0;
  std::size_t end_point = 0;
  double length_m = 0;
  double time_s = 0;
  /// The share of the disc that comes within the rover's `sensor_range_m`.
  double covered_share = 0;
  /// Closed rings around the rest, to be filled by the even-odd rule.
  std::vector<std::vector<Position>> uncovered;
};

/// A waypoint as the route meets it.
struct Stop {
  std::string label;
  /// An index into the route's points.
  std::size_t point = 0;
  /// How far that point is from the waypoint asked for.
  double snap_m = 0;
  std::optional<double> arrival_radius_m;
  /// How early an autopilot may turn for the next point.
  double acceptance_radius_m = corner_radius_m;
  /// From the start of the route.
  double arrival_s = 0;
  double wait_s = 0;
  std::optional<Search> search;

  /// The point from which the next leg leaves.
  [[nodiscard]] std::size_t last_point() const { return search ? search->end_point : point; }
};

/// It ends with any wait and search at its target.
struct Leg {
  /// Waypoint indices.
  std::size_t from = 0;
  std::size_t to = 0;
  Measures measures;
};

/// Samples about a cell apart. The tilts and the margin are the worst since the sample before.
struct Profile {
  std::vector<double> distance_m;
  std::vector<double> height_m;
  std::vector<double> pitch_deg;
  std::vector<double> side_tilt_deg;
  std::vector<double> margin_m;
  /// When the rover gets there.
  std::vector<double> time_s;
  /// To the best station. Empty without a radio.
  std::vector<double> loss_db;
};

/// Where one kind of tilt is at its worst.
struct Spot {
  /// "side_tilt", "climb", "descent" or "turn_tilt".
  std::string kind;
  double value_deg = 0;
  double limit_deg = 0;
  double distance_m = 0;
  Position position;
};

/// A stretch of route that the rover should not drive.
struct Violation {
  Hazard hazard = Hazard::none;
  Interval along_m;
  /// Where it is worst, or else where it begins.
  Position position;
  /// For a tilt in degrees. For a step, a turning radius or a margin in metres.
  std::optional<double> value;
  double limit = 0;
  /// An index into the route's zones.
  std::optional<std::size_t> zone;
  std::string message;
};

/// A stretch of route with less margin than the rover wants.
struct Narrow {
  Interval along_m;
  /// The least margin in the stretch, its position, and the hazard that the rover would meet there.
  double margin_m = 0;
  Position position;
  Hazard hazard = Hazard::none;
};

/// Where one more relay would help most, and how much of the dark route it would bring into contact.
struct RelaySpot {
  Station station;
  double covered_m = 0;
};

/// Where a route is out of radio contact.
struct Contact {
  double dark_m = 0;
  /// As distances along it.
  std::vector<Interval> dark;
  std::vector<std::size_t> dark_waypoints;
  /// What `suggest_relay` gave, if a caller has put it here for the report.
  std::optional<RelaySpot> relay;
};

/// What was chosen for a time budget.
struct Budget {
  struct Dropped {
    std::size_t waypoint = 0;
    std::string label;
    double value = 0;
  };

  /// What was left of it.
  double time_s = 0;
  /// Of the targets that the route visits.
  double value = 0;
  std::vector<Dropped> dropped;
};

/// The start of a route that leads the rover out of no-go zones.
struct Escape {
  /// Indices into the route's zones.
  std::vector<std::size_t> zones;
  double length_m = 0;
};

enum class OrderMethod : std::uint8_t { given, exact, heuristic };

/// A complete route: every leg was found, and every segment checked.
struct Route {
  Measures measures;
  /// Waypoint indices, in the order driven. `stops` is in the same order.
  std::vector<std::size_t> order;
  std::vector<Stop> stops;
  std::vector<Leg> legs;
  std::vector<RoutePoint> points;
  Profile profile;
  std::vector<std::string> warnings;
  OrderMethod order_method = OrderMethod::given;
  std::vector<Spot> worst;
  /// Always empty for a route planned with the `surface` model.
  std::vector<Violation> violations;
  /// The zones that it was planned or checked against.
  std::vector<Zone> zones;
  /// For the `points` model, the nodes of each leg.
  std::vector<std::vector<std::uint32_t>> node_paths;
  std::vector<Narrow> narrow;
  /// The rover that it was planned or checked for.
  Rover rover;
  /// With both of their factors.
  std::vector<Zone> soft_zones;
  std::optional<Radio> radio;
  std::optional<Contact> contact;
  std::optional<Budget> budget;
  std::optional<Escape> escape;
  /// For a checked track that has times: from its first point to its last.
  std::optional<double> logged_time_s;
};

}  // namespace cairn
