#include "cairn/rover/audit/route_builder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cairn/rover/audit/rounding.hpp"
#include "cairn/rover/radio/contact.hpp"
#include "cairn/rover/traversability/tilt_range.hpp"
#include "cairn/rover/vehicle/compass.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

/// In the order of a route's `worst`.
constexpr std::array tilt_measures{&Measures::max_side_tilt_deg, &Measures::max_climb_deg, &Measures::max_descent_deg,
                                   &Measures::max_turn_tilt_deg};

/// Of the plane, over every cell under the rover's width.
TiltRange tilt_over(const Surface& surface, const Motion& motion) {
  TiltRange worst;
  Sweep(motion.start.point, motion.end.point, surface.rover().width_m, surface.cell_m()).for_each_cell([&](Cell cell) {
    if (std::isnan(surface.gradient(cell).x)) return;
    const TiltRange here = tilt_during(motion, surface.gradient(cell));
    worst = {{std::min(worst.pitch.low, here.pitch.low), std::max(worst.pitch.high, here.pitch.high)},
             std::max(worst.side, here.side)};
  });
  if (worst.pitch.empty()) worst.pitch = {0, 0};
  return worst;
}

}  // namespace

RouteBuilder::RouteBuilder(const MoveGraph& graph, Vec2 start, std::optional<Approach> approach)
    : surface_(graph.surface()),
      ground_cost_(graph.ground_cost()),
      pace_(graph.pace()),
      ground_(surface_),
      auditor_(surface_),
      samples_{start},
      approach_(approach),
      has_start_heading_(approach) {
  const Surface& surface = surface_;
  const Rover& rover = route_.rover = surface.rover();
  route_.measures.margin_m = leg_.margin_m = margin_range_m(rover);
  route_.profile = {{0}, {height_at(surface.site().height_m, start)}, {0}, {0}, {leg_.margin_m}, {0}};
  route_.zones = surface.keepout().zones();
  route_.warnings = surface.keepout().warnings();
  const SoftGround& soft = ground_cost_.soft();
  route_.soft_zones = soft.zones;
  route_.warnings.insert(route_.warnings.end(), soft.warnings.begin(), soft.warnings.end());
  if (const auto warning = surface.noise_warning()) route_.warnings.push_back(*warning);
  route_.worst = {{.kind = "side_tilt", .limit_deg = rover.max_side_tilt_deg},
                  {.kind = "climb", .limit_deg = rover.max_climb_deg},
                  {.kind = "descent", .limit_deg = rover.max_descent_deg},
                  {.kind = "turn_tilt", .limit_deg = rover.turn_tilt_limit_deg()}};
  add_point({start});
}

void RouteBuilder::add_point(const Vertex& vertex) {
  vertices_.push_back(vertex);
  route_.points.push_back({.position = surface_.site().frame.position_of(vertex.point),
                           .height_m = route_.profile.height_m.back(),
                           .distance_m = route_.profile.distance_m.back(),
                           .is_reversed = vertex.is_reversed});
}

void RouteBuilder::add_stop(const Waypoint& waypoint, std::size_t index, double snap_m) {
  route_.order.push_back(index);
  route_.stops.push_back({.label = waypoint.label,
                          .point = route_.points.size() - 1,
                          .snap_m = snap_m,
                          .arrival_radius_m = waypoint.arrival_radius_m,
                          .arrival_s = time_s()});
}

void RouteBuilder::stay(double wait_s) {
  route_.stops.back().wait_s = wait_s;
  standing_s_ += route_.rover.stop_s + wait_s;
}

void RouteBuilder::leave_target() {
  standing_s_ += pace_.turn_s(180);
  is_corner_timed_ = true;
}

void RouteBuilder::end_search(Search search) {
  Stop& stop = route_.stops.back();
  search.end_point = route_.points.size() - 1;
  search.length_m = route_.points.back().distance_m - route_.points[stop.point].distance_m;
  search.time_s = time_s() - stop.arrival_s - stop.wait_s;
  stop.search = std::move(search);
}

void RouteBuilder::end_leg(double cost) {
  leg_.cost = cost;
  leg_.time_s = leg_time_s();
  paced_m_ = standing_s_ = 0;
  for (const auto sum : {&Measures::length_m, &Measures::cost, &Measures::time_s, &Measures::climb_m,
                         &Measures::descent_m, &Measures::soft_m}) {
    route_.measures.*sum += leg_.*sum;
  }
  // A leg of no length has the margin of where the rover stands.
  if (leg_.length_m == 0) {
    const Motion standing = ground_.run(vertices_.back().point, vertices_.back().point);
    narrow_to(auditor_.inspect(standing, std::array{route_.measures.length_m, route_.measures.length_m}).front());
  }
  route_.legs.push_back({route_.order.at(route_.legs.size()), route_.order.back(),
                         std::exchange(leg_, {.margin_m = margin_range_m(route_.rover)})});
}

void RouteBuilder::raise(double Measures::* measure, double value_deg, Vec2 point) {
  leg_.*measure = std::max(leg_.*measure, value_deg);
  if (value_deg <= route_.measures.*measure) return;
  route_.measures.*measure = value_deg;
  Spot& spot =
      route_.worst.at(static_cast<std::size_t>(std::ranges::find(tilt_measures, measure) - tilt_measures.begin()));
  spot.value_deg = value_deg;
  spot.distance_m = route_.profile.distance_m.back();
  spot.position = surface_.site().frame.position_of(point);
}

void RouteBuilder::narrow_to(double margin_m) {
  for (double* least_m : {&leg_.margin_m, &route_.measures.margin_m, &route_.profile.margin_m.back()}) {
    *least_m = std::min(*least_m, margin_m);
  }
}

void RouteBuilder::add_sample(const Motion& part) {
  Profile& profile = route_.profile;
  const Vec2 end = part.end.point;
  const double height_m = height_at(surface_.site().height_m, end);
  const double rise_m = std::isnan(height_m - profile.height_m.back()) ? 0 : height_m - profile.height_m.back();
  const double length_m = norm({part.length_m(surface_.cell_m()), rise_m});
  leg_.length_m += length_m;
  (rise_m > 0 ? leg_.climb_m : leg_.descent_m) += std::abs(rise_m);
  const Cell middle = cell_at(lerp(part.start.point, end, 0.5));
  const SoftGround& soft = ground_cost_.soft();
  if (soft.cost_factors.value_or(middle, 1) > 1 || soft.time_factors.value_or(middle, 1) > 1) leg_.soft_m += length_m;
  paced_m_ += length_m * pace_.slowness(part.start.point, end, rise_m);
  samples_.push_back(end);

  // Pitch is measured in the direction of travel, even when the rover reverses.
  const auto [pitch, side] = tilt_over(surface_, ground_.run(part.start.point, end));
  profile.distance_m.push_back(profile.distance_m.back() + length_m);
  profile.time_s.push_back(time_s());
  profile.height_m.push_back(height_m);
  profile.pitch_deg.push_back(slope_deg(pitch.high > -pitch.low ? pitch.high : pitch.low));
  profile.side_tilt_deg.push_back(slope_deg(side));
  raise(&Measures::max_climb_deg, slope_deg(pitch.high), end);
  raise(&Measures::max_descent_deg, slope_deg(-pitch.low), end);
  raise(&Measures::max_side_tilt_deg, slope_deg(side), end);
}

void RouteBuilder::take_corner(const Corner& corner, const Motion& run) {
  RoutePoint& point = route_.points.back();
  point.turn_tilt_deg = corner.is_straight(0.1) ? 0 : slope_deg(tilt_over(surface_, corner.turn()).side);
  raise(&Measures::max_turn_tilt_deg, point.turn_tilt_deg, corner.point);
  narrow_to(auditor_.inspect(corner, run, point.distance_m));
  point.must_stop = vertices_.size() > 1 && !can_round(ground_, run_to(vertices_.size() - 1), run);
  if (!is_corner_timed_) standing_s_ += pace_.turn_s(corner.angle_deg()) + (point.must_stop ? route_.rover.stop_s : 0);
}

void RouteBuilder::drive_to(const Vertex& vertex) {
  const Motion run = ground_.run(vertices_.back().point, vertex.point, vertex.is_reversed);
  if (approach_) take_corner(Corner(*approach_, run), run);
  approach_ = run.approach();
  is_corner_timed_ = false;

  const auto parts = static_cast<std::size_t>(std::ceil(norm(run.end.point - run.start.point)));
  const auto share = [&](std::size_t count) { return static_cast<double>(count) / static_cast<double>(parts); };
  for (std::size_t part = 0; part < parts; ++part) add_sample(run.part(share(part), share(part + 1)));
  for (const double margin_m : auditor_.inspect(run, std::span(route_.profile.distance_m).last(parts + 1))) {
    route_.profile.margin_m.push_back(margin_m);
    narrow_to(margin_m);
  }
  add_point(vertex);
}

Job<> RouteBuilder::drive(std::vector<Vertex> vertices) {
  co_await for_each_index("Checking the route", static_cast<int>(vertices.size()), [&](int index) {
    const Vertex& vertex = vertices[static_cast<std::size_t>(index)];
    if (vertex.point != vertices_.back().point) drive_to(vertex);
  });
}

Motion RouteBuilder::run_to(std::size_t point) const {
  return ground_.run(vertices_[point - 1].point, vertices_[point].point, vertices_[point].is_reversed);
}

void RouteBuilder::set_acceptance_radius(Stop& stop) const {
  double& radius_m = stop.acceptance_radius_m;
  // The snap distance is taken off, so that the rover gets within the radius of the place asked for.
  if (stop.arrival_radius_m) radius_m = std::max(stop_radius_m, *stop.arrival_radius_m - stop.snap_m);
  if (stop.point == 0 || stop.point + 1 == vertices_.size()) return;
  if (route_.points[stop.point].must_stop) radius_m = stop_radius_m;
  while (radius_m > corner_radius_m && !can_turn_early(ground_, run_to(stop.point), run_to(stop.point + 1), radius_m)) {
    radius_m = std::max(radius_m / 2, corner_radius_m);
  }
}

// An autopilot turns towards its first waypoint from however the rover was set down.
void RouteBuilder::warn_of_start() {
  if (has_start_heading_ || vertices_.size() < 2 || !ground_.allows(run_to(1))) return;
  const Hazard hazard = ground_.check(Motion::full_turn(vertices_.front().point), 0);
  if (hazard == Hazard::none) return;
  route_.warnings.push_back(fmt::format(
      "The rover cannot turn at the start, because of {}. Set it down facing {:.0f}° from north, or give its heading.",
      words_for(hazard).phrase, bearing_deg(surface_.site().frame, run_to(1).start)));
}

// Over unknown ground the route keeps the last height that it knew, or else the first that it comes to.
void RouteBuilder::fill_unknown_heights() {
  Profile& profile = route_.profile;
  const auto first_known = std::ranges::find_if(profile.height_m, [](double height) { return !std::isnan(height); });
  double known_m = first_known == profile.height_m.end() ? surface_.site().facts.height_m.low : *first_known;
  for (double& height_m : profile.height_m) known_m = height_m = std::isnan(height_m) ? known_m : height_m;
  for (RoutePoint& point : route_.points) {
    const auto sample = std::ranges::lower_bound(profile.distance_m, point.distance_m) - profile.distance_m.begin();
    if (std::isnan(point.height_m)) point.height_m = profile.height_m.at(static_cast<std::size_t>(sample));
  }
}

Route RouteBuilder::finish() && {
  Profile& profile = route_.profile;
  // The first sample has no stretch before it.
  if (profile.distance_m.size() > 1) {
    for (std::vector<double>* tilts : {&profile.pitch_deg, &profile.side_tilt_deg}) tilts->front() = (*tilts)[1];
    profile.margin_m.front() = std::min(profile.margin_m[0], profile.margin_m[1]);
  }
  fill_unknown_heights();
  std::erase_if(route_.worst, [](const Spot& spot) { return spot.value_deg == 0; });
  for (Stop& stop : route_.stops) {
    if (stop.wait_s > 0) route_.points[stop.point].must_stop = true;
    set_acceptance_radius(stop);
  }
  std::move(auditor_).finish(route_);
  warn_of_start();
  if (const RadioCoverage* coverage = ground_cost_.coverage()) add_contact(route_, *coverage, samples_);
  return std::move(route_);
}

}  // namespace cairn
