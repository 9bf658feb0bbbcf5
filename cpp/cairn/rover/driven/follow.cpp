#include "cairn/rover/follow.hpp"

#include "cairn/base/error.hpp"

namespace cairn {
namespace {

/// An autopilot's usual radius for a waypoint.
constexpr double arrived_m = 2;
/// A fix has jumped if it is this much further on than the rover could have driven at twice its speed.
constexpr double jump_m = 10;
/// Fixes that stay where they jumped to for this long were right.
constexpr double longest_stray_s = 30;

LatLon start_on_earth(const Route& route) {
  if (const auto* place = std::get_if<LatLon>(&route.points.at(0).position)) return *place;
  throw Error(
      ErrorCode::bad_crs,
      "A live position needs latitude and longitude, and this terrain has no coordinate system. Name that (--crs).");
}

Headway::Standing standing_of(const Headway& headway, double accuracy_m) {
  if (headway.cross_track_m > headway.margin_m) return Headway::Standing::outside;
  return headway.cross_track_m + accuracy_m > headway.margin_m ? Headway::Standing::doubtful
                                                               : Headway::Standing::inside;
}

}  // namespace

RouteFollower::RouteFollower(const Route& route)
    : origin_(start_on_earth(route)),
      route_(route, [this](const Position& position) { return flat_m(position); }),
      matcher_(route_),
      record_{std::vector<Stage>(route.stops.size())} {}

Vec2 RouteFollower::flat_m(const Position& position) const {
  const auto* place = std::get_if<LatLon>(&position);
  if (place != nullptr && place->is_valid()) return east_north_m(origin_, *place);
  throw Error(ErrorCode::bad_waypoints, "The fix at {} is not a latitude and longitude.", describe(position));
}

// Or one bad fix, as beside a cliff, could mark a target as reached, and a replan would leave it out.
void RouteFollower::forget_stray_fixes(Vec2 fix_m, double time_s) {
  if (before_jump_ && time_s - before_jump_->time_s > longest_stray_s) before_jump_.reset();
  const double moved_m = norm(fix_m - record_.fix_m);
  if (moved_m <= jump_m + 2 * route_.route().rover.speed_m_s * (time_s - record_.time_s)) return;
  if (!before_jump_) {
    before_jump_ = record_;
  } else if (norm(fix_m - before_jump_->fix_m) < moved_m / 2) {
    record_ = *before_jump_;
    before_jump_.reset();
  }
}

// A target that the rover went round, and never came near, stays to be done.
void RouteFollower::note_targets(Vec2 fix_m, Headway& headway) {
  const Route& route = route_.route();
  for (std::size_t stop = 1; stop < record_.stages.size(); ++stop) {
    const FlatRoute::Target& target = route_.targets()[stop];
    Stage& stage = record_.stages[stop];
    if (stage == Stage::ahead && target.is_met(fix_m, headway.distance_m)) stage = Stage::met;
    const double near_m = route.stops[stop].search ? arrived_m : route.stops[stop].arrival_radius_m.value_or(0);
    const bool is_at_its_end = headway.distance_m >= target.along_m.high - std::max(near_m, arrived_m);
    if (stage == Stage::met && is_at_its_end) stage = Stage::reached;

    if (stage == Stage::reached && route.order[stop] != route.order.front())
      headway.reached.push_back(route.order[stop]);
    if (stage != Stage::reached && !headway.next && headway.distance_m <= target.along_m.high + target.radius_m)
      headway.next = route.order[stop];
  }
}

Headway RouteFollower::add(const Fix& fix) {
  const Route& route = route_.route();
  const Vec2 fix_m = flat_m(fix.position);
  const auto [distance_m, cross_track_m] = matcher_.add(fix_m);
  matcher_.forget_history();
  Headway headway{.distance_m = distance_m,
                  .cross_track_m = cross_track_m,
                  .margin_m = route_.margin_m(distance_m),
                  .length_left_m = std::max(route.measures.length_m - distance_m, 0.0),
                  .time_left_s = std::max(route.measures.time_s - route_.time_s(distance_m), 0.0)};
  headway.standing = standing_of(headway, fix.accuracy_m.value_or(route.rover.position_error_m));

  const auto narrow =
      std::ranges::find_if(route.narrow, [&](const Narrow& each) { return each.along_m.high >= headway.distance_m; });
  if (narrow != route.narrow.end())
    headway.narrow = {std::max(narrow->along_m.low - distance_m, 0.0), narrow->along_m.size(), narrow->margin_m};

  if (first_fix_m_) forget_stray_fixes(fix_m, fix.time_s);
  first_fix_m_ = first_fix_m_.value_or(fix_m);
  record_.fix_m = fix_m;
  record_.time_s = fix.time_s;
  if (!record_.set_off_s && norm(fix_m - *first_fix_m_) > set_off_m)
    record_.set_off_s = fix.time_s - set_off_m / route.rover.speed_m_s;
  headway.elapsed_s = std::max(fix.time_s - record_.set_off_s.value_or(fix.time_s), 0.0);
  note_targets(fix_m, headway);
  return headway;
}

}  // namespace cairn
