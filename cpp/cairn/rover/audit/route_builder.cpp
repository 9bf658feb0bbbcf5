#include "cairn/rover/audit/route_builder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cairn/rover/planning/grid/straight.hpp"

namespace cairn {
namespace {

struct Extreme {
  double Measures::* measure;
  std::string_view kind;
  double Rover::* limit;
};

constexpr std::array extremes{
    Extreme{&Measures::max_side_tilt_deg, "side_tilt", &Rover::max_side_tilt_deg},
    Extreme{&Measures::max_climb_deg, "climb", &Rover::max_climb_deg},
    Extreme{&Measures::max_descent_deg, "descent", &Rover::max_descent_deg},
    Extreme{&Measures::max_turn_tilt_deg, "turn_tilt", &Rover::max_side_tilt_deg},
};

}  // namespace

RouteBuilder::RouteBuilder(const Surface& surface, Vec2 start) : surface_(surface), auditor_(surface) {
  route_.profile = {{0}, {height_at(surface.site().height_m, start)}, {0}, {0}};
  route_.rover = surface.rover();
  route_.zones = surface.keepout().zones();
  route_.warnings = surface.keepout().warnings();
  for (const Extreme& extreme : extremes) {
    route_.worst.push_back({.kind = std::string(extreme.kind), .limit_deg = surface.rover().*extreme.limit});
  }
  add_point(start);
}

void RouteBuilder::add_point(Vec2 corner) {
  corners_.push_back(corner);
  const Profile& profile = route_.profile;
  route_.points.push_back(
      {surface_.site().frame.position_of(corner), profile.height_m.back(), profile.distance_m.back()});
}

void RouteBuilder::add_stop(const Waypoint& waypoint, std::size_t index, double snap_m, double leg_cost) {
  if (!route_.stops.empty()) {
    leg_.cost = leg_cost;
    leg_.time_s = leg_.length_m / surface_.rover().speed_m_s;
    for (const auto sum :
         {&Measures::length_m, &Measures::cost, &Measures::time_s, &Measures::climb_m, &Measures::descent_m}) {
      route_.measures.*sum += leg_.*sum;
    }
    route_.legs.push_back({route_.order.back(), index, std::exchange(leg_, {})});
  }
  route_.order.push_back(index);
  route_.stops.push_back({waypoint.label, route_.points.size() - 1, snap_m, waypoint.arrival_radius_m});
}

void RouteBuilder::raise(double Measures::* measure, double value_deg, Vec2 point) {
  leg_.*measure = std::max(leg_.*measure, value_deg);
  if (value_deg <= route_.measures.*measure) return;
  route_.measures.*measure = value_deg;
  Spot& spot = route_.worst.at(
      static_cast<std::size_t>(std::ranges::find(extremes, measure, &Extreme::measure) - extremes.begin()));
  spot.value_deg = value_deg;
  spot.distance_m = route_.profile.distance_m.back();
  spot.position = surface_.site().frame.position_of(point);
}

void RouteBuilder::add_stretch(const Stretch& stretch) {
  Profile& profile = route_.profile;
  const double rise_m = stretch.end_height_m - profile.height_m.back();
  const Interval pitch = stretch.pitch.empty() ? Interval{0, 0} : stretch.pitch;
  leg_.length_m += stretch.length_m;
  if (!std::isnan(rise_m)) (rise_m > 0 ? leg_.climb_m : leg_.descent_m) += std::abs(rise_m);

  profile.distance_m.push_back(profile.distance_m.back() + stretch.length_m);
  profile.height_m.push_back(stretch.end_height_m);
  profile.pitch_deg.push_back(slope_deg(pitch.high > -pitch.low ? pitch.high : pitch.low));
  profile.side_tilt_deg.push_back(slope_deg(stretch.side_tilt));
  raise(&Measures::max_climb_deg, slope_deg(pitch.high), stretch.end);
  raise(&Measures::max_descent_deg, slope_deg(-pitch.low), stretch.end);
  raise(&Measures::max_side_tilt_deg, slope_deg(stretch.side_tilt), stretch.end);
}

void RouteBuilder::drive_to(Vec2 corner) {
  Vec2 from = corners_.back();
  if (corners_.size() > 1) {
    route_.points.back().turn_tilt_deg = slope_deg(turning_tilt(surface_, corners_[corners_.size() - 2], from, corner));
    raise(&Measures::max_turn_tilt_deg, route_.points.back().turn_tilt_deg, from);
  }
  const double run_m = norm((corner - from) * surface_.cell_m());
  for (const Stretch& stretch : measure_drive(surface_, from, corner)) {
    const double distance_m = route_.profile.distance_m.back();
    auditor_.inspect(std::exchange(from, stretch.end), stretch.end, {distance_m, distance_m + stretch.length_m}, run_m);
    add_stretch(stretch);
  }
  add_point(corner);
}

Job<> RouteBuilder::drive(std::vector<Vec2> corners) {
  co_await for_each_index("Checking the route", static_cast<int>(corners.size()), [&](int index) {
    const Vec2 corner = corners[static_cast<std::size_t>(index)];
    if (corner != corners_.back()) drive_to(corner);
  });
}

void RouteBuilder::warn_of_turns() {
  const double limit_deg = surface_.rover().max_side_tilt_deg;
  const RoutePoint& worst = *std::ranges::max_element(route_.points, {}, &RoutePoint::turn_tilt_deg);
  if (worst.turn_tilt_deg <= limit_deg) return;
  route_.warnings.push_back(fmt::format(
      "Turning at {}, {:.0f} m along, tilts the rover {:.1f}° sideways, past max_side_tilt_deg ({:g}°). Turns past the "
      "limit: {}.",
      describe(worst.position), worst.distance_m, worst.turn_tilt_deg, limit_deg,
      std::ranges::count_if(route_.points, [&](const RoutePoint& point) { return point.turn_tilt_deg > limit_deg; })));
}

void RouteBuilder::set_acceptance_radius(Stop& stop) const {
  if (!stop.arrival_radius_m) return;
  // Less the snap, so that the rover gets within the radius of the place asked for. To an autopilot, 0 is its default.
  double& radius_m = stop.acceptance_radius_m = std::max(0.1, *stop.arrival_radius_m - stop.snap_m);
  if (stop.point == 0 || stop.point + 1 == corners_.size()) return;
  const Vec2 here = corners_[stop.point];
  const Vec2 before = corners_[stop.point - 1];
  const double run_m = norm((before - here) * surface_.cell_m());
  const auto can_turn_early = [&](double early_m) {
    return can_drive(surface_, lerp(here, before, std::min(1.0, early_m / run_m)), corners_[stop.point + 1]);
  };
  while (radius_m > corner_radius_m && !can_turn_early(radius_m)) radius_m = std::max(radius_m / 2, corner_radius_m);
}

Route RouteBuilder::finish() && {
  Profile& profile = route_.profile;
  // The first sample has no stretch before it.
  for (std::vector<double>* tilts : {&profile.pitch_deg, &profile.side_tilt_deg}) {
    if (tilts->size() > 1) tilts->front() = (*tilts)[1];
  }
  // Over unknown ground the route keeps the last height that it knew, or else the first that it comes to.
  const auto first_known = std::ranges::find_if(profile.height_m, [](double height) { return !std::isnan(height); });
  double known_m = first_known == profile.height_m.end() ? surface_.site().facts.height_m.low : *first_known;
  for (double& height_m : profile.height_m) known_m = height_m = std::isnan(height_m) ? known_m : height_m;
  for (RoutePoint& point : route_.points) {
    const auto sample = std::ranges::lower_bound(profile.distance_m, point.distance_m) - profile.distance_m.begin();
    if (std::isnan(point.height_m)) point.height_m = profile.height_m.at(static_cast<std::size_t>(sample));
  }
  if (corners_.size() == 1) auditor_.inspect(corners_[0], corners_[0], {0, 0}, 0);

  std::erase_if(route_.worst, [](const Spot& spot) { return spot.value_deg == 0; });
  route_.violations = std::move(auditor_).finish();
  for (Stop& stop : route_.stops) set_acceptance_radius(stop);
  warn_of_turns();
  return std::move(route_);
}

}  // namespace cairn
