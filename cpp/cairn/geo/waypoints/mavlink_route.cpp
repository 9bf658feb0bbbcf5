// A mission run as ArduPilot's Rover runs it: Rover/mode_auto.cpp and Rover/mode_circle.cpp.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/geo/waypoints/formats.hpp"
#include "cairn/geo/waypoints/mavlink.hpp"

namespace cairn::mavlink {
namespace {

/// MAVLink rounds a position by about a centimetre.
constexpr double same_place_m = 0.02;
constexpr double least_speed_m_s = 0.05;
constexpr double longest_hold_s = 65'535;
/// The default TURN_RADIUS, below which no circle is driven.
constexpr double least_circle_radius_m = 0.9;
/// How far the sides that stand for a circle may cut inside it.
constexpr double circle_error_m = 0.01;
constexpr double fewest_circle_sides = 36;
constexpr std::size_t most_steps = 4 * max_route_points;

/// The autopilot keeps it in one byte: whole metres, and above 255 whole tens.
double stored_radius_m(double param) {
  const double radius_m = std::isnan(param) ? 0 : std::abs(param);
  const double stored_m = radius_m <= 255 ? std::floor(radius_m) : 10 * std::min(std::floor(radius_m / 10), 255.0);
  return std::max(stored_m, least_circle_radius_m);
}

/// In one byte too: whole turns, or else a part of one.
double stored_turns(double param) {
  if (!(param > 0)) return 0;
  return param < 1 ? param : std::min(std::floor(param), 255.0);
}

class Driver {
 public:
  explicit Driver(const Mission& mission) : items_(mission.items) {
    if (mission.home.names_a_place()) {
      home_ = mission.home.place(0);
      points_.push_back({*home_, "Home"});
    }
    for (std::size_t index = 0; index < items_.size(); ++index) {
      const Item& item = items_[index];
      if (item.has_destination()) unreached_.insert(index + 1);
      if (!std::isnan(item.number)) by_number_.emplace(item.number, index);
      if (item.command == command::jump_tag && !std::isnan(item.params[0])) by_tag_.emplace(item.params[0], index);
    }
  }

  WaypointList run() && {
    std::size_t steps = 0;
    for (std::size_t index = 0; index < items_.size(); ++steps) {
      if (steps > most_steps) {
        throw Error(ErrorCode::too_large, "The mission takes more than {} steps.", with_thousands(most_steps));
      }
      unreached_.erase(index + 1);
      if (const int kind = items_[index].command; kind == command::jump || kind == command::jump_to_tag) {
        index = after_jump(index);
      } else {
        obey(items_[index], index + 1);
        ++index;
      }
    }
    return {std::move(points_), warnings()};
  }

 private:
  using Ordinals = std::set<std::size_t>;

  [[nodiscard]] LatLon behind(std::size_t points) const {
    return std::get<LatLon>(points_[points_.size() - 1 - points].position);
  }

  void obey(const Item& item, std::size_t ordinal) {
    switch (item.command) {
      case command::waypoint:
      case command::loiter_time:
      case command::loiter_forever:
        visit(item, ordinal);
        break;
      case command::loiter_turns:
        circle(item, ordinal);
        break;
      case command::return_to_launch:
        if (!points_.empty()) drive_to(home_.value_or(std::get<LatLon>(points_.front().position)));
        stop();
        break;
      case command::delay:
        stop();
        break;
      case command::change_speed:
        if (item.params[1] >= 0) speed_m_s_ = std::clamp(item.params[1], least_speed_m_s, 100.0);
        break;
      case command::set_reverse:
        is_reversed_ = std::floor(item.params[0]) == 1;
        break;
      case command::set_home:
        if (item.params[0] == 1 && !points_.empty()) home_ = behind(0);
        if (item.params[0] != 1 && item.names_a_place()) home_ = item.place(ordinal);
        break;
      case command::land:
      case command::takeoff:
      case command::loiter_to_altitude:
      case command::spline_waypoint:
        for_aircraft_.insert(ordinal);
        break;
      case command::guided_enable:
      case command::set_yaw_speed:
      case command::script_time:
        unforeseeable_.insert(ordinal);
        break;
      case command::jump_tag:
        break;
      default:
        idle_.insert(ordinal);
    }
  }

  void drive_to(LatLon place) {
    Waypoint point{.position = place, .is_reversed = is_reversed_, .speed_m_s = speed_m_s_};
    const bool is_at_home = points_.size() == 1 && !has_set_off_ && distance_m(behind(0), place) < same_place_m;
    has_set_off_ = true;
    if (is_at_home) {
      point.label = points_.front().label;
      points_.clear();
    }
    waypoint_formats::add(points_, std::move(point));
  }

  void stop() {
    if (!points_.empty()) points_.back().must_stop = true;
  }

  void visit(const Item& item, std::size_t ordinal) {
    if (item.names_a_place()) {
      drive_to(item.place(ordinal));
      if (item.command == command::waypoint && item.params[1] > 0 && std::isfinite(item.params[1])) {
        points_.back().arrival_radius_m = item.params[1];
      }
    }
    // A hold is kept in whole seconds.
    if (item.command != command::waypoint || item.params[0] >= 1) stop();
    // One second only makes the rover stop.
    if (item.command != command::loiter_forever && item.params[0] >= 2 && !points_.empty())
      points_.back().wait_s = std::min(std::floor(item.params[0]), longest_hold_s);
    if (item.command == command::loiter_forever && ordinal < items_.size()) endless_.insert(ordinal);
  }

  /// A unit vector from the centre to the nearest point of the circle, or from its very middle straight ahead.
  [[nodiscard]] Vec2 entry_to(LatLon centre) const {
    for (std::size_t back = 0; back < points_.size(); ++back) {
      const Vec2 offset_m = east_north_m(centre, behind(back));
      if (norm(offset_m) >= same_place_m) return offset_m / (back == 0 ? norm(offset_m) : -norm(offset_m));
    }
    return {0, 1};
  }

  void circle(const Item& item, std::size_t ordinal) {
    const double turns = stored_turns(item.params[0]);
    if (turns == 0 || (!item.names_a_place() && points_.empty())) {
      idle_.insert(ordinal);
      return;
    }
    const LatLon centre = item.names_a_place() ? item.place(ordinal) : behind(0);
    const double radius_m = stored_radius_m(item.params[2]);
    const Vec2 entry = entry_to(centre);
    const Vec2 onward = Vec2{entry.y, -entry.x} * (item.params[2] < 0 ? -1 : 1);
    const double sides_a_turn =
        std::max(fewest_circle_sides, std::numbers::pi * std::sqrt(radius_m / 2 / circle_error_m));
    const int sides = static_cast<int>(std::ceil(turns * sides_a_turn));
    has_set_off_ = true;
    for (int side = 0; side <= sides; ++side) {
      const Vec2 share = portable::direction(2 * std::numbers::pi * std::fmod(turns * side / sides, 1));
      // A circle is driven forward and at the autopilot's own speed, whatever the mission has set.
      waypoint_formats::add(points_, {moved(centre, (entry * share.x + onward * share.y) * radius_m)});
    }
  }

  /// The index of the next item. A loop is driven once more, which covers every leg of it.
  std::size_t after_jump(std::size_t index) {
    const Item& jump = items_[index];
    const double repeats = jump.params[1];
    const std::map<double, std::size_t>& targets = jump.command == command::jump ? by_number_ : by_tag_;
    const auto target = std::isnan(jump.params[0]) ? targets.end() : targets.find(jump.params[0]);
    if (target == targets.end()) idle_.insert(index + 1);
    if (target == targets.end() || std::abs(repeats) < 1) return index + 1;
    const bool always_skips_ahead = repeats < 0 && target->second > index;
    return jumps_taken_.insert(index).second || always_skips_ahead ? target->second : index + 1;
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    const auto name = [&](std::string_view sentence, const Ordinals& ordinals) {
      constexpr std::ptrdiff_t most_named = 10;
      if (ordinals.empty()) return;
      const auto end = std::ranges::next(ordinals.begin(), most_named, ordinals.end());
      all.push_back(fmt::format("{}: item{} {}{}.", sentence, ordinals.size() == 1 ? "" : "s",
                                fmt::join(ordinals.begin(), end, ", "), end == ordinals.end() ? "" : " and more"));
    };
    name("Commands for aircraft were skipped, as a rover skips them", for_aircraft_);
    name("Destinations that a jump passes over were skipped", unreached_);
    name("Where the rover goes is not in the mission, and so was not checked, during", unforeseeable_);
    name("The route goes on as if an operator had ended the endless loiter", endless_);
    if (!idle_.empty())
      all.push_back(fmt::format("Mission items without a destination were skipped: {}.", idle_.size()));
    return all;
  }

  const std::vector<Item>& items_;
  std::map<double, std::size_t> by_number_;
  std::map<double, std::size_t> by_tag_;
  std::set<std::size_t> jumps_taken_;

  std::vector<Waypoint> points_;
  std::optional<LatLon> home_;
  std::optional<double> speed_m_s_;
  bool is_reversed_ = false;
  bool has_set_off_ = false;

  Ordinals for_aircraft_;
  Ordinals unreached_;
  Ordinals unforeseeable_;
  Ordinals endless_;
  Ordinals idle_;
};

}  // namespace

WaypointList driven_route(const Mission& mission) { return Driver(mission).run(); }

}  // namespace cairn::mavlink
