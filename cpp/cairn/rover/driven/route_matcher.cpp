#include "cairn/rover/driven/route_matcher.hpp"

#include "cairn/base/error.hpp"
#include "cairn/rover/vehicle/segment.hpp"

namespace cairn {
namespace {

/// Of each kind: the nearest, and the cheapest.
constexpr std::size_t guesses_kept = 6;
/// The most that skipping to another part of the route costs. A metre driven a metre off the line costs a half.
constexpr double skip_cost = 30;

}  // namespace

bool FlatRoute::Target::is_met(Vec2 fix_m, double distance_m) const {
  return norm(fix_m - point_m) <= radius_m &&
         Interval{along_m.low - 2 * radius_m, along_m.high + 2 * radius_m}.contains(distance_m);
}

FlatRoute::FlatRoute(Route route, const std::function<Vec2(const Position&)>& flatten) : route_(std::move(route)) {
  if (route_.profile.margin_m.empty() || route_.profile.time_s.empty()) {
    throw Error(ErrorCode::bad_usage,
                "This needs the route's profile, with its margins and times. Plan or check it again.");
  }
  for (const RoutePoint& point : route_.points) points_m_.push_back(flatten(point.position));
  const double usual_m = 2 + 2 * route_.rover.position_error_m;
  for (const Stop& stop : route_.stops) {
    // To have crossed the edge of a search's disc is not to have searched it.
    const double radius_m = std::max({usual_m, stop.arrival_radius_m.value_or(0),
                                      stop.search ? std::min(stop.search->radius_m, route_.rover.sensor_range_m) : 0});
    targets_.push_back({points_m_[stop.point],
                        radius_m,
                        {route_.points[stop.point].distance_m, route_.points[stop.last_point()].distance_m}});
  }
}

std::size_t FlatRoute::sample_at(double distance_m) const {
  const std::vector<double>& distances_m = route_.profile.distance_m;
  return static_cast<std::size_t>(std::lower_bound(distances_m.begin(), distances_m.end() - 1, distance_m) -
                                  distances_m.begin());
}

double FlatRoute::margin_m(double distance_m) const { return route_.profile.margin_m[sample_at(distance_m)]; }

// The profile's samples are a cell apart, which on coarse terrain is far.
double FlatRoute::time_s(double distance_m) const {
  const std::size_t sample = sample_at(distance_m);
  const Profile& profile = route_.profile;
  const double short_s = std::max(profile.distance_m[sample] - distance_m, 0.0) / route_.rover.speed_m_s;
  return std::max(profile.time_s[sample] - short_s, profile.time_s[sample > 0 ? sample - 1 : 0]);
}

double FlatRoute::driving_time_s(double distance_m) const {
  double waited_s = 0;
  const double sample_m = route_.profile.distance_m[sample_at(distance_m)];
  for (const Stop& stop : route_.stops) waited_s += route_.points[stop.point].distance_m < sample_m ? stop.wait_s : 0;
  return time_s(distance_m) - waited_s;
}

std::vector<RouteMatcher::Guess> RouteMatcher::places_near(Vec2 fix_m) const {
  const std::vector<RoutePoint>& points = route_.route().points;
  std::vector<Guess> places;
  double nearest_m = HUGE_VAL;
  for (std::size_t to = std::min<std::size_t>(1, points.size() - 1); to < points.size(); ++to) {
    const std::size_t from = to > 0 ? to - 1 : 0;
    const Segment run_m{route_.points_m()[from], route_.points_m()[to]};
    const double share = run_m.share_at(fix_m);
    const double gap_m = norm(lerp(run_m.from, run_m.to, share) - fix_m);
    nearest_m = std::min(nearest_m, gap_m);
    if (gap_m > nearest_m + 2 * skip_cost) continue;
    places.push_back({static_cast<float>(std::lerp(points[from].distance_m, points[to].distance_m, share)),
                      static_cast<float>(gap_m)});
  }
  std::ranges::stable_sort(places, {}, &Guess::cross_track_m);
  return places;
}

RouteMatcher::Match RouteMatcher::add(Vec2 fix_m) {
  const double moved_m = norm(fix_m - std::exchange(last_fix_m_, fix_m));
  std::vector<Guess> places = places_near(fix_m);
  for (Guess& place : places) {
    if (guesses_.empty()) {
      // A route that returns to its start is at its beginning.
      place.cost = place.cross_track_m + std::min(place.distance_m / 10, 10.0F);
      continue;
    }
    std::pair<double, std::uint8_t> best{HUGE_VAL, 0};
    for (std::uint8_t index = 0; const Guess& before : guesses_.back()) {
      const double mismatch_m = std::abs(place.distance_m - before.distance_m - moved_m);
      best = std::min(best, {before.cost + std::min(mismatch_m, skip_cost), index++});
    }
    // By distance and not by time, or a long halt would outweigh the drive.
    place.cost = static_cast<float>(best.first + place.cross_track_m * std::min(moved_m, 4.0) / 2);
    place.before = best.second;
  }
  if (places.size() > 2 * guesses_kept) {
    std::ranges::stable_sort(std::span(places).subspan(guesses_kept), {}, &Guess::cost);
    places.resize(2 * guesses_kept);
  }
  std::ranges::stable_sort(places, {}, &Guess::cost);
  const float least = places.front().cost;
  for (Guess& place : places) place.cost -= least;
  const Guess& best = guesses_.emplace_back(places.begin(), places.end()).front();
  return {best.distance_m, best.cross_track_m};
}

std::vector<RouteMatcher::Match> RouteMatcher::matches() const {
  std::vector<Match> found(guesses_.size());
  std::size_t index = 0;
  for (std::size_t fix = found.size(); fix-- > 0;) {
    const Guess& guess = guesses_[fix][index];
    found[fix] = {guess.distance_m, guess.cross_track_m};
    index = guess.before;
  }
  return found;
}

void RouteMatcher::forget_history() {
  if (!guesses_.empty()) guesses_.erase(guesses_.begin(), guesses_.end() - 1);
}

}  // namespace cairn
