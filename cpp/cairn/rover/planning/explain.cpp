#include "cairn/rover/planning/explain.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/rover/audit/excess.hpp"
#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/grid/divide.hpp"
#include "cairn/rover/planning/grid/pockets.hpp"

namespace cairn {
namespace {

/// The distance to a point of the grid. It goes through the ellipsoid, since a projection is no guide far from home.
double distance_to(const Site& site, const Position& position, Vec2 grid_point) {
  const Frame& frame = site.frame;
  if (const auto* place = std::get_if<LatLon>(&position)) {
    return distance_m(*place, std::get<LatLon>(frame.position_of(grid_point)));
  }
  return norm((frame.lattice().to_grid(std::get<Vec2>(position)) - grid_point) * frame.cell_m());
}

Vec2 nearest_on_grid(const Site& site, const Position& position) {
  return site.size().box().nearest_to(site.frame.grid_point_of(position).value_or(Vec2{}));
}

std::string slip_question(bool is_swapped, Vec2 signs, Vec2 meant, std::string_view axes) {
  const std::string swap = fmt::format("{} look swapped", axes);
  if (signs == Vec2{1, 1}) return swap + ".";
  const bool lacks_minus = (signs.x < 0 && meant.x < 0) || (signs.y < 0 && meant.y < 0);
  return (is_swapped ? swap + ", and " : "") +
         (lacks_minus ? "is a minus sign missing?" : "is there a minus sign too many?");
}

std::string likely_slip(const Site& site, const Position& position) {
  const auto* place = std::get_if<LatLon>(&position);
  const Vec2 typed = place != nullptr ? Vec2{place->lat_deg, place->lon_deg} : std::get<Vec2>(position);
  const std::string_view axes = place != nullptr ? "latitude and longitude" : "x and y";
  for (const bool is_swapped : {false, true}) {
    for (const Vec2 signs : {Vec2{1, 1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{-1, -1}}) {
      const Vec2 meant = (is_swapped ? Vec2{typed.y, typed.x} : typed) * signs;
      const Position guess = place != nullptr ? Position(LatLon{meant.x, meant.y}) : Position(meant);
      if (meant == typed || !locate(site, guess, 0)) continue;
      return fmt::format("{} would be on it: {}", describe(guess), slip_question(is_swapped, signs, meant, axes));
    }
  }
  return fmt::format("Its centre is {}.", describe(site.frame.position_of(site.size().box().centre())));
}

double distance_to_known_ground_m(const Site& site, Vec2 point) {
  double nearest_m = HUGE_VAL;
  for (int row = 0; row < site.size().rows; ++row) {
    for (int col = 0; col < site.size().cols; ++col) {
      if (!site.is_known({col, row})) continue;
      const Vec2 edge = Box{{1.0 * col, col + 1.0}, {1.0 * row, row + 1.0}}.nearest_to(point);
      nearest_m = std::min(nearest_m, norm((edge - point) * site.frame.cell_m()));
    }
  }
  return nearest_m;
}

std::string slope_problem(const Surface& surface, Cell cell) {
  const Rover& rover = surface.rover();
  const double slope = surface.steepest_deg(cell);
  std::string limits;
  double highest_passed_deg = 0;
  for (const auto& [key, limit_deg] : {std::pair{"max_climb_deg", rover.max_climb_deg},
                                       {"max_descent_deg", rover.max_descent_deg},
                                       {"max_side_tilt_deg", rover.max_side_tilt_deg}}) {
    if (!(slope > limit_deg)) continue;
    limits += fmt::format("{}{} ({:g}°)", limits.empty() ? "" : ", ", key, limit_deg);
    highest_passed_deg = std::max(highest_passed_deg, limit_deg);
  }
  return fmt::format("the slope is {}°, past {}", describe_excess(slope, highest_passed_deg, 0), limits);
}

/// It offers no setting that would only make the obstacles disappear.
std::string vegetation_advice(const Rover& rover) {
  return fmt::format(
      "Anything {:g} to {:g} m above the ground counts, since a survey cannot tell brush from rocks or a fence. Look "
      "at "
      "the place, and go round it unless the rover can drive over a rock of that height (obstacle_min_height_m).",
      rover.obstacle_min_height_m, rover.obstacle_max_height_m);
}

/// A cause, and the survey's noise if that may be behind it.
std::string with_noise_warning(std::string cause, const Surface& surface) {
  if (const auto warning = surface.noise_warning()) cause += " " + *warning;
  return cause;
}

std::string problem_at(const MoveGraph& graph, Cell cell) {
  const Surface& surface = graph.surface();
  const Hazard hazard = surface.hazard(cell);
  if (hazard == Hazard::water) return "it is in water";
  if (hazard == Hazard::structure) return "a building, wall, boulder or ditch is there";
  if (hazard == Hazard::unknown_ground) return "too little of the ground there was measured";
  if (hazard == Hazard::vegetation) return "vegetation stands there";
  const std::string step =
      fmt::format("there is a step of {} m, past max_step_m ({:g} m)",
                  describe_excess(surface.step_m(cell), surface.rover().max_step_m, 2), surface.rover().max_step_m);
  if (graph.headings_in(cell) == every_move) {
    const Rover& rover = surface.rover();
    return fmt::format("the gap there is too narrow for width_m ({:g} m){}", rover.width_m,
                       rover.min_margin_m > 0 ? fmt::format(" and min_margin_m ({:g} m)", rover.min_margin_m) : "");
  }
  if (hazard != Hazard::step) return slope_problem(surface, cell);
  return surface.is_cliff(cell) ? slope_problem(surface, cell) + ", and " + step : step;
}

std::string_view snap_limit_name(const Waypoint& waypoint, const Rover& rover) {
  if (waypoint.arrival_radius_m) return "its arrival radius";
  return waypoint.search_radius_m > rover.max_snap_m ? "its search radius" : "max_snap_m";
}

void require_within(const Waypoint& waypoint, std::size_t index, std::string_view what, std::optional<double> value,
                    double most, std::string_view unit) {
  if (Interval{0, most}.contains(value.value_or(0))) return;
  throw Error(ErrorCode::bad_waypoints, "The {} of {} is {:g}{}; it must be from 0 to {:g}.", what,
              waypoint_name(waypoint, index), value.value_or(0), unit, most)
      .at_waypoint(index);
}

}  // namespace

std::string waypoint_name(const Waypoint& waypoint, std::size_t index) {
  return fmt::format("waypoint {}{}", index + 1, waypoint.label.empty() ? "" : " (" + excerpt(waypoint.label) + ")");
}

void validate(const Waypoint& waypoint, std::size_t index, const Rover& rover) {
  require_within(waypoint, index, "arrival radius", waypoint.arrival_radius_m, max_arrival_radius_m, " m");
  require_within(waypoint, index, "search radius", waypoint.search_radius_m,
                 std::min(max_search_radius_m, max_search_ranges * rover.sensor_range_m), " m");
  require_within(waypoint, index, "wait", waypoint.wait_s, waits_s.high, " s");
}

void validate_value(const Waypoint& waypoint, std::size_t index) {
  require_within(waypoint, index, "value", waypoint.value, 1e9, "");
}

std::optional<Vec2> locate(const Site& site, const Position& position, double margin_m) {
  const auto* place = std::get_if<LatLon>(&position);
  if (place != nullptr && !place->is_valid()) return std::nullopt;
  const std::optional<Vec2> point = site.frame.grid_point_of(position);
  const double rounding_m = 1e-3 * norm(site.frame.cell_m());
  if (!point || !std::isfinite(norm(*point))) return std::nullopt;
  return distance_to(site, position, nearest_on_grid(site, position)) <= margin_m + rounding_m ? point : std::nullopt;
}

Error explain_off_terrain(const Site& site, const Position& position, std::string_view subject) {
  const auto* place = std::get_if<LatLon>(&position);
  if (place != nullptr && site.frame.is_local()) {
    return {
        ErrorCode::bad_waypoints,
        "{} is a latitude and longitude, but the terrain has no coordinate system. Name that (--crs), or give x and y.",
        subject};
  }
  if (place != nullptr && !place->is_valid()) {
    return {ErrorCode::off_terrain, "{} is out of range, so not on the terrain. {}", subject,
            likely_slip(site, position)};
  }
  const std::string distance = describe_distance(distance_to(site, position, nearest_on_grid(site, position)));
  return {ErrorCode::off_terrain, "{} is {} off the terrain. {}", subject, distance, likely_slip(site, position)};
}

Error explain_unreachable(const MoveGraph& graph, const Waypoint& waypoint, std::size_t index) {
  const Surface& surface = graph.surface();
  const Site& site = surface.site();
  const double max_snap_m = snap_limit_m(waypoint, surface.rover());
  const Position& position = waypoint.position;
  const std::string subject = fmt::format("W{}, at {},", waypoint_name(waypoint, index).substr(1), describe(position));

  const std::optional<Vec2> point = locate(site, position, max_snap_m);
  if (!point) return explain_off_terrain(site, position, subject);
  if (const auto zone = surface.keepout().zone_near(*point, *point, surface.rover().width_m / 2)) {
    return {ErrorCode::undrivable_waypoint, "{} is in {}. Move one or the other.", subject,
            surface.keepout().area_of(*zone)};
  }
  const Cell cell = cell_at(*point);
  if (surface.hazard(cell) == Hazard::unknown_ground) {
    if (const double gap_m = distance_to_known_ground_m(site, *point); gap_m > 0) {
      return {ErrorCode::off_terrain, "{} is on unknown ground, {} off the measured terrain.", subject,
              std::isfinite(gap_m) ? describe_distance(gap_m) : "well"};
    }
  }
  return {ErrorCode::undrivable_waypoint,
          "{} is on undrivable ground: {}. Nothing within {} ({:g} m) is drivable. {}",
          subject,
          problem_at(graph, cell),
          snap_limit_name(waypoint, surface.rover()),
          max_snap_m,
          surface.hazard(cell) == Hazard::vegetation ? vegetation_advice(surface.rover())
                                                     : with_noise_warning("Move the waypoint.", surface)};
}

Job<std::string> explain_no_way(const MoveGraph& graph, Node from, Node to, const Grid<std::uint8_t>& reachable) {
  const Surface& surface = graph.surface();
  const bool is_start_sealed = !small_pocket(graph, from, Direction::outward).empty();
  Grid<std::uint8_t> leads_to_goal(is_start_sealed ? graph.size() : GridSize{});
  if (is_start_sealed) co_await mark_reach(graph, graph.size().cell_of(to), Direction::inward, leads_to_goal);
  const Divide divide = is_start_sealed ? Divide{surface, graph.size().cell_of(from), Direction::outward, leads_to_goal}
                                        : Divide{surface, graph.size().cell_of(to), Direction::inward, reachable};
  // The margin that is only wanted closes no way, and takes time to work out.
  Rover rover = surface.rover();
  rover.position_error_m = 0;
  const auto with = [&](double Rover::* setting, double value) {
    Rover relaxed = rover;
    relaxed.*setting = value;
    return relaxed;
  };
  if (rover.min_margin_m > 0 && co_await divide.is_crossed_by(with(&Rover::min_margin_m, 0), surface.keepout())) {
    co_return fmt::format("every way has less margin than min_margin_m ({:g} m).", rover.min_margin_m);
  }
  const Keepout no_zones;
  if (!surface.keepout().zones().empty() && co_await divide.is_crossed_by(rover, no_zones))
    co_return "the no-go zones close every way.";
  const bool heeds_vegetation = !surface.site().clutter.empty() && rover.obstacle_min_points > 0;
  if (heeds_vegetation && co_await divide.is_crossed_by(with(&Rover::obstacle_min_points, 0), surface.keepout())) {
    co_return "vegetation blocks every way. " + vegetation_advice(rover);
  }
  if (co_await divide.is_crossed_by(with(&Rover::max_step_m, std::min(3 * rover.max_step_m, 1000.0)),
                                    surface.keepout())) {
    co_return with_noise_warning(
        fmt::format("every way crosses a ledge or rough ground past max_step_m ({:g} m).", rover.max_step_m), surface);
  }
  co_return with_noise_warning(
      "every way crosses a slope, step, obstacle or unknown ground that the rover's limits rule out.", surface);
}

std::string explain_no_turns(const Rover& rover, bool has_heading, bool was_search_cut_short) {
  const std::string limits =
      rover.min_turn_radius_m > 0
          ? fmt::format("is tighter than min_turn_radius_m ({:g} m), or breaks a limit", rover.min_turn_radius_m)
          : fmt::format("passes max_turn_tilt_deg ({:g}°) or a pitch limit, or swings a corner into something",
                        rover.turn_tilt_limit_deg());
  return fmt::format("{}every way {}needs a turn that {}.{}{}",
                     has_heading ? "from the way that the rover faces there, " : "",
                     was_search_cut_short ? "tried " : "", limits,
                     was_search_cut_short ? " The search stopped at its limit; a waypoint in between may help." : "",
                     rover.allow_reverse ? "" : " If the rover may back up, set allow_reverse.");
}

}  // namespace cairn
