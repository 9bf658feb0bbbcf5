#include "cairn/rover/route_builder.hpp"

#include <algorithm>

#include "cairn/rover/explain.hpp"
#include "cairn/rover/straight.hpp"

namespace cairn {
namespace {

void raise(double& worst, double value) { worst = std::max(worst, value); }

void accumulate(Measures& total, const Measures& leg) {
  for (const auto sum :
       {&Measures::length_m, &Measures::cost, &Measures::time_s, &Measures::climb_m, &Measures::descent_m}) {
    total.*sum += leg.*sum;
  }
  for (const auto worst : {&Measures::max_climb_deg, &Measures::max_descent_deg, &Measures::max_side_tilt_deg,
                           &Measures::max_turn_tilt_deg}) {
    raise(total.*worst, leg.*worst);
  }
}

}  // namespace

RouteBuilder::RouteBuilder(const Surface& surface, const Waypoint& start, const Anchor& anchor) : surface_(surface) {
  route_.profile = {{0}, {height_at(surface.site().height_m, anchor.point)}, {0}, {0}};
  add_point(anchor.point);
  add_stop(start, anchor);
}

void RouteBuilder::add_point(Vec2 corner) {
  corners_.push_back(corner);
  const Profile& profile = route_.profile;
  route_.points.push_back(
      {surface_.site().frame.position_of(corner), profile.height_m.back(), profile.distance_m.back()});
}

void RouteBuilder::add_stop(const Waypoint& waypoint, const Anchor& anchor) {
  const std::size_t index = route_.stops.size();
  route_.order.push_back(index);
  route_.stops.push_back({waypoint.label, route_.points.size() - 1, anchor.snap_m});
  if (anchor.snap_m > 0) {
    route_.warnings.push_back(fmt::format("The route meets {} {:.1f} m away, snapped to the nearest drivable ground.",
                                          waypoint_name(waypoint, index), anchor.snap_m));
  }
}

void RouteBuilder::drive_to(Vec2 corner, Measures& leg) {
  const Vec2 from = corners_.back();
  if (!can_drive(surface_, from, corner)) {
    throw Error(ErrorCode::internal, "The route failed its final check near {}.",
                describe(route_.points.back().position));
  }
  if (corners_.size() > 1) {
    route_.points.back().turn_tilt_deg = slope_deg(turning_tilt(surface_, corners_[corners_.size() - 2], from, corner));
    raise(leg.max_turn_tilt_deg, route_.points.back().turn_tilt_deg);
  }
  Profile& profile = route_.profile;
  for (const Stretch& stretch : measure_drive(surface_, from, corner)) {
    const double rise_m = stretch.end_height_m - profile.height_m.back();
    leg.length_m += stretch.length_m;
    (rise_m > 0 ? leg.climb_m : leg.descent_m) += std::abs(rise_m);
    raise(leg.max_climb_deg, slope_deg(stretch.pitch.high));
    raise(leg.max_descent_deg, slope_deg(-stretch.pitch.low));
    raise(leg.max_side_tilt_deg, slope_deg(stretch.side_tilt));

    profile.distance_m.push_back(profile.distance_m.back() + stretch.length_m);
    profile.height_m.push_back(stretch.end_height_m);
    profile.pitch_deg.push_back(
        slope_deg(stretch.pitch.high > -stretch.pitch.low ? stretch.pitch.high : stretch.pitch.low));
    profile.side_tilt_deg.push_back(slope_deg(stretch.side_tilt));
  }
  add_point(corner);
}

void RouteBuilder::add_leg(std::span<const Vec2> corners, double cost, const Waypoint& end, const Anchor& anchor) {
  Leg leg{.from = route_.legs.size(), .to = route_.legs.size() + 1, .measures = {.cost = cost}};
  for (const Vec2 corner : corners) {
    if (corner != corners_.back()) drive_to(corner, leg.measures);
  }
  leg.measures.time_s = leg.measures.length_m / surface_.rover().speed_m_s;
  accumulate(route_.measures, leg.measures);
  route_.legs.push_back(leg);
  add_stop(end, anchor);
}

Route RouteBuilder::finish() && {
  // The first sample has no stretch before it.
  for (std::vector<double>* tilts : {&route_.profile.pitch_deg, &route_.profile.side_tilt_deg}) {
    if (tilts->size() > 1) tilts->front() = (*tilts)[1];
  }
  const double limit_deg = surface_.rover().max_side_tilt_deg;
  const RoutePoint& worst = *std::ranges::max_element(route_.points, {}, &RoutePoint::turn_tilt_deg);
  if (worst.turn_tilt_deg > limit_deg) {
    route_.warnings.push_back(
        fmt::format("Turning at {}, {:.0f} m along, tilts the rover {:.1f}° sideways, past max_side_tilt_deg ({:g}°). "
                    "Turns past the limit: {}.",
                    describe(worst.position), worst.distance_m, worst.turn_tilt_deg, limit_deg,
                    std::ranges::count_if(route_.points,
                                          [&](const RoutePoint& point) { return point.turn_tilt_deg > limit_deg; })));
  }
  return std::move(route_);
}

}  // namespace cairn
