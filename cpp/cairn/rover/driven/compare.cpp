#include "cairn/rover/compare.hpp"

#include <numeric>

#include "cairn/base/quantile.hpp"
#include "cairn/base/text.hpp"
#include "cairn/rover/audit/placed_check.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/driven/placed_track.hpp"
#include "cairn/rover/driven/route_matcher.hpp"
#include "cairn/rover/planning/explain.hpp"

namespace cairn {
namespace {

/// The speed is measured over stretches of this length, which is long beside a fix's error.
constexpr double paced_stretch_m = 10;
constexpr double most_drawn_points = 5000;

class TrackReview {
 public:
  TrackReview(const FlatRoute& plan, const PlacedTrack& track, std::vector<RouteMatcher::Match> matches)
      : plan_(plan),
        track_(track),
        matches_(std::move(matches)),
        detour_m_(std::max(10.0, 4 * plan.route().rover.position_error_m)) {}

  /// Returns the point that is furthest off.
  Vec2 measure_offsets(Comparison& found) const {
    std::vector<float> offsets_m;
    Vec2 furthest_m = track_.points.front().at_m;
    double sum_m = 0;
    for (std::size_t index = 0; index < matches_.size(); ++index) {
      const auto [distance_m, cross_track_m] = matches_[index];
      const Vec2 at_m = track_.points[index].at_m;
      const double step_m = index > 0 ? norm(at_m - track_.points[index - 1].at_m) : 0;
      if (cross_track_m > found.max_cross_track_m)
        std::tie(found.max_cross_track_m, furthest_m) = std::pair(cross_track_m, at_m);
      if (cross_track_m > plan_.margin_m(distance_m)) found.outside_margin_m += step_m;
      if (cross_track_m > detour_m_) {
        found.detour_m += step_m;
      } else {
        sum_m += offsets_m.emplace_back(static_cast<float>(cross_track_m));
      }
    }
    if (offsets_m.empty()) return furthest_m;
    found.mean_cross_track_m = sum_m / static_cast<double>(offsets_m.size());
    found.p95_cross_track_m = quantile_of(offsets_m, 0.95);
    found.position_error_m = std::max(std::ceil(10 * *found.p95_cross_track_m - 1e-3), 1.0) / 10;
    return furthest_m;
  }

  [[nodiscard]] Comparison::Arrival arrival_at(std::size_t stop, double error_m) const {
    const Route& route = plan_.route();
    const FlatRoute::Target& target = plan_.targets()[stop];
    Comparison::Arrival arrival{route.order[stop], route.stops[stop].label, false, HUGE_VAL,
                                route.stops[stop].arrival_s};
    const auto gap_m = [&](std::size_t index) { return norm(track_.points[index].at_m - target.point_m); };
    const auto is_met = [&](std::size_t index) {
      return target.is_met(track_.points[index].at_m, matches_[index].distance_m);
    };
    for (std::size_t index = 0; index < matches_.size(); ++index) {
      if (is_met(index) && !std::exchange(arrival.is_reached, true)) arrival.nearest_m = HUGE_VAL;
      if (is_met(index) || !arrival.is_reached) arrival.nearest_m = std::min(arrival.nearest_m, gap_m(index));
    }
    // While the rover waits there, any fix may chance to be the nearest.
    for (std::size_t index = 0; index < matches_.size() && track_.has_times && !arrival.time_s; ++index) {
      if (is_met(index) && gap_m(index) <= arrival.nearest_m + error_m) arrival.time_s = track_.points[index].time_s;
    }
    return arrival;
  }

  [[nodiscard]] std::optional<double> set_off_s() const {
    const auto& points = track_.points;
    const auto gone = std::ranges::find_if(
        points, [&](const auto& point) { return norm(point.at_m - points.front().at_m) > set_off_m; });
    if (gone == points.end()) return std::nullopt;
    return std::max(gone->time_s - norm(gone->at_m - points.front().at_m) / plan_.route().rover.speed_m_s, 0.0);
  }

  /// The `speed_m_s` at which the plan would have kept pace with the rover. It is a median, which halts do not move.
  [[nodiscard]] std::optional<double> speed_m_s() const {
    std::vector<float> ratios;
    for (std::size_t first = 0, last = 1; last < matches_.size(); ++last) {
      const double step_m = norm(track_.points[last].at_m - track_.points[last - 1].at_m);
      const double advance_m = matches_[last].distance_m - matches_[last - 1].distance_m;
      if (matches_[last].cross_track_m > detour_m_ || std::abs(advance_m) > 2 * step_m + paced_stretch_m) first = last;
      const double time_s = track_.points[last].time_s - track_.points[first].time_s;
      if (matches_[last].distance_m - matches_[first].distance_m < paced_stretch_m || time_s <= 0) continue;
      const double planned_s =
          plan_.driving_time_s(matches_[last].distance_m) - plan_.driving_time_s(matches_[first].distance_m);
      ratios.push_back(static_cast<float>(planned_s / time_s));
      first = last;
    }
    if (ratios.empty()) return std::nullopt;
    return std::max(round_to(plan_.route().rover.speed_m_s * median_of(ratios), 100), 0.01);
  }

 private:
  const FlatRoute& plan_;
  const PlacedTrack& track_;
  std::vector<RouteMatcher::Match> matches_;
  /// No receiver errs by this much, so the rover was steered away.
  double detour_m_;
};

/// Checks the track over steps that are long beside its error, since from fix to fix it points every way.
Job<> add_tilts(const MoveGraph& graph, const PlacedTrack& track, Comparison& found) {
  const Frame& frame = graph.surface().site().frame;
  std::vector<Waypoint> points;
  for (const Vec2 point_m : track.thinned_m(std::clamp(3 * found.p95_cross_track_m.value_or(0), 2.0, 8.0)))
    points.push_back({frame.position_of(point_m / frame.cell_m())});
  Route driven = co_await check_route(graph, std::move(points));
  found.length_m = driven.measures.length_m;
  // Its corners are not the rover's own.
  std::erase_if(driven.worst, [](const Spot& spot) { return spot.kind == "turn_tilt"; });
  std::erase_if(driven.violations, [](const Violation& each) {
    return each.hazard == Hazard::turn_tilt || each.hazard == Hazard::turn_radius || each.hazard == Hazard::margin;
  });
  found.worst = std::move(driven.worst);
  found.violations = std::move(driven.violations);
}

void add_warnings(Comparison& found, const Rover& rover) {
  std::vector<std::string> missed;
  for (const Comparison::Arrival& arrival : found.arrivals) {
    if (!arrival.is_reached) missed.push_back(waypoint_name({.label = arrival.label}, arrival.waypoint));
  }
  if (!missed.empty()) found.warnings.push_back(fmt::format("The track does not reach {}.", list_some(missed)));
  if (found.detour_m > found.length_m / 2) {
    found.position_error_m.reset();
    found.warnings.emplace_back("Most of the track is far from the route. Is this the plan that was driven?");
  }
  if (found.position_error_m && *found.position_error_m < rover.position_error_m) {
    found.warnings.emplace_back(
        "A log from the receiver that steered the rover cannot show that receiver's own error. Add it before you lower "
        "position_error_m.");
  }
}

}  // namespace

Job<Comparison> compare_track(const MoveGraph& graph, Route route, const DriveLog& log) {
  const Site& site = graph.surface().site();
  const Frame& frame = site.frame;
  const FlatRoute plan(std::move(route), [&](const Position& position) {
    if (const std::optional<Vec2> point = locate(site, position, 5000)) return *point * frame.cell_m();
    throw explain_off_terrain(site, position, fmt::format("The route, at {},", describe(position)));
  });
  const PlacedTrack track = co_await PlacedTrack::place(site, log);
  RouteMatcher matcher(plan);
  co_await for_each_index("Matching the track", static_cast<int>(track.points.size()),
                          [&](int index) { matcher.add(track.points[static_cast<std::size_t>(index)].at_m); });
  const TrackReview review(plan, track, matcher.matches());

  Comparison found{.name = log.name, .planned_time_s = plan.route().measures.time_s, .warnings = track.warnings};
  found.furthest = frame.position_of(review.measure_offsets(found) / frame.cell_m());
  for (std::size_t stop = 1; stop < plan.targets().size(); ++stop)
    found.arrivals.push_back(review.arrival_at(stop, found.p95_cross_track_m.value_or(0)));
  if (track.has_times) {
    found.time_s = track.points.back().time_s;
    found.set_off_s = review.set_off_s();
    found.speed_m_s = review.speed_m_s();
  }
  co_await add_tilts(graph, track, found);
  for (const Vec2 point_m : track.thinned_m(std::max(0.5, found.length_m / most_drawn_points)))
    found.points.push_back(frame.position_of(point_m / frame.cell_m()));
  add_warnings(found, plan.route().rover);
  co_return found;
}

Job<Route> check_named_route(const MoveGraph& graph, std::vector<Waypoint> points, std::optional<double> heading_deg) {
  const PlacedRoute placed = co_await place_route(graph, std::move(points), heading_deg);
  // Cairn's own CSV calls every mere corner this.
  Route route = co_await check_placed_route(graph, placed, [](const Waypoint& point) {
    return (!point.label.empty() && point.label != "waypoint") || point.wait_s > 0;
  });
  std::iota(route.order.begin(), route.order.end(), 0);
  for (std::size_t leg = 0; leg < route.legs.size(); ++leg) route.legs[leg] = {leg, leg + 1, route.legs[leg].measures};
  co_return route;
}

}  // namespace cairn
