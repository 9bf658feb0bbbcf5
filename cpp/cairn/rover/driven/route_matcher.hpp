#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cairn/rover/route.hpp"

namespace cairn {

/// A route laid flat, in metres, for measuring a rover's fixes against.
class FlatRoute {
 public:
  /// A stop, with the ground that counts as having been to it.
  struct Target {
    Vec2 point_m;
    double radius_m = 0;
    /// From the arrival to the end of any search.
    Interval along_m;

    /// Whether a fix is within its radius, and on its part of the route.
    [[nodiscard]] bool is_met(Vec2 fix_m, double distance_m) const;
  };

  /// Throws `bad_usage` for a route without its profile.
  FlatRoute(Route route, const std::function<Vec2(const Position&)>& flatten);

  [[nodiscard]] const Route& route() const { return route_; }
  [[nodiscard]] const std::vector<Vec2>& points_m() const { return points_m_; }
  /// One for each of the route's stops.
  [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }

  // Each is of the place that lies so far along the route.
  [[nodiscard]] double margin_m(double distance_m) const;
  [[nodiscard]] double time_s(double distance_m) const;
  /// Without the waits before it.
  [[nodiscard]] double driving_time_s(double distance_m) const;

 private:
  /// The first at or beyond a distance, or else the last.
  [[nodiscard]] std::size_t sample_at(double distance_m) const;

  Route route_;
  std::vector<Vec2> points_m_;
  std::vector<Target> targets_;
};

/// Says where on a route each fix belongs. The nearest place will not do where a route crosses itself, comes back the
/// same way or circles in a search. So this follows several guesses, and prefers the one that moves along the route as
/// the rover moves over the ground (Viterbi's method).
class RouteMatcher {
 public:
  struct Match {
    double distance_m = 0;
    double cross_track_m = 0;
  };

  /// `route` must outlive this.
  explicit RouteMatcher(const FlatRoute& route) : route_(route) {}

  /// Gives the best match by the fixes so far.
  Match add(Vec2 fix_m);
  /// For every fix, with hindsight.
  [[nodiscard]] std::vector<Match> matches() const;
  /// Frees what only `matches` needs.
  void forget_history();

 private:
  struct Guess {
    float distance_m = 0;
    float cross_track_m = 0;
    /// Above that of the best guess, which is first.
    float cost = 0;
    /// Among the guesses for the fix before.
    std::uint8_t before = 0;
  };

  [[nodiscard]] std::vector<Guess> places_near(Vec2 fix_m) const;

  const FlatRoute& route_;
  Vec2 last_fix_m_;
  std::vector<std::vector<Guess>> guesses_;
};

/// The rover has set off once it is this far from where it first stood.
inline constexpr double set_off_m = 5;

}  // namespace cairn
