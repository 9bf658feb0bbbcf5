#pragma once

#include <optional>
#include <string>

#include "cairn/maze/maze.hpp"

namespace cairn::maze {

struct Knot {
  double time_s = 0;
  Xyz position_m{};

  friend bool operator==(const Knot&, const Knot&) = default;
};

/// In order of time from 0, and joined by straight lines.
using Trajectory = std::vector<Knot>;

/// The moment at which the vehicle begins to overlap a sphere.
struct Hit {
  Knot vehicle;
  std::size_t sphere = 0;
};

struct Contacts {
  /// In order of time.
  std::vector<Hit> hits;
  /// Between the surfaces of the vehicle and any sphere; negative inside one. Infinite if there are no spheres.
  double least_clearance_m = std::numeric_limits<double>::infinity();
};

/// A `custom` planner is the caller's own, which flies through an `Episode`.
enum class Planner : std::uint8_t { safe, field, custom };
/// Of those that are built in.
inline constexpr auto planner_names = std::to_array<std::string_view>({"safe", "field"});
Planner parse_planner(std::string_view name);
std::string_view name_of(Planner planner);

enum class Outcome : std::uint8_t {
  /// It arrived untouched.
  success,
  /// It arrived, but was hit on the way.
  collision,
  /// It was still flying when its time was up.
  timeout,
  /// The safe planner proved that there is no flight.
  blocked,
  /// The planner stopped looking, and there may still be a flight.
  gave_up,
  /// A custom planner failed to give a command.
  planner_error,
};
inline constexpr auto outcome_names =
    std::to_array<std::string_view>({"success", "collision", "timeout", "blocked", "gave_up", "planner_error"});

struct Flight {
  Planner planner = Planner::safe;
  /// Empty if the safe planner found none.
  Trajectory trajectory;
  Contacts contacts;
  /// Why the goal was not reached, if it was not.
  std::string failure;
  Outcome failure_kind = Outcome::gave_up;
  /// The spheres that are to blame for a `blocked` flight, where they are known.
  std::vector<std::size_t> blocking_spheres;
  /// How many tests against a sphere the safe planner made: a measure of work that is the same on every machine.
  std::uint64_t effort = 0;

  [[nodiscard]] bool reached() const { return failure.empty(); }
  [[nodiscard]] Outcome outcome() const;
};

/// Flies the scene's vehicle from its start, beginning at the maze's present moment. The flight ends on arrival.
Job<Flight> fly(const Maze& maze, Planner planner);

/// Checks any trajectory of the scene's vehicle against every sphere, in continuous time.
Job<Contacts> find_contacts(const Maze& maze, const Trajectory& trajectory);

double length_of(const Trajectory& trajectory);

/// Holds the last position once the trajectory is over. It must have a knot.
Xyz position_at(const Trajectory& trajectory, double time_s);

}  // namespace cairn::maze
