#pragma once

#include "cairn/maze/depth.hpp"
#include "cairn/maze/flight.hpp"

namespace cairn::maze {

/// One flight in closed loop: a planner looks at the present moment, gives a command, and looks again. It is the
/// episode that moves the vehicle, so no command can take it past its speed limit or out of the box.
class Episode {
 public:
  // Peng's rates of control and of depth images, and how near it counts as there.
  static constexpr int ticks_per_s = 200;
  static constexpr int default_rate_hz = 20;
  static constexpr double arrival_m = 0.1;
  static constexpr int time_limit_s = 60;

  /// Begins at the maze's present moment. There are `rate_hz` commands a second, each of a whole number of ticks.
  explicit Episode(Maze maze, double rate_hz = default_rate_hz);

  [[nodiscard]] const Scene& scene() const { return timeline_.start().scene(); }
  [[nodiscard]] double time_s() const { return trajectory_.back().time_s; }
  [[nodiscard]] const Xyz& position_m() const { return trajectory_.back().position_m; }
  /// Over the last tick.
  [[nodiscard]] const Xyz& velocity_m_s() const { return velocity_m_s_; }
  [[nodiscard]] Pose pose() const { return pose_of(scene().vehicle, position_m()); }
  /// Good until the next call.
  const std::vector<Obstacle>& obstacles() { return timeline_.at(time_s()); }
  Grid<float> depth() { return render_depth(scene(), obstacles(), pose()); }

  /// Whether the vehicle has arrived, its time is up, or its planner has failed. Commands then do nothing.
  [[nodiscard]] bool is_over() const;
  /// The share of the way or of the time that is behind it, whichever is more. It never falls.
  [[nodiscard]] double progress() const;

  /// Holds a velocity until the next command is due. One that is not finite is a failure of the planner.
  void step(const Xyz& velocity_m_s);
  /// Moves for a single tick, as far along `stride_m` as the speed limit and the walls allow.
  void tick(const Xyz& stride_m);
  /// Ends the flight. `fault` says what the planner did, such as "returned nothing".
  void fail(std::string_view fault);

  /// The flight so far, checked against every sphere.
  [[nodiscard]] Job<Flight> flight(Planner planner = Planner::custom) const;

 private:
  Timeline timeline_;
  int ticks_per_command_;
  Trajectory trajectory_;
  Xyz velocity_m_s_{};
  double first_distance_m_;
  double least_distance_m_;
  std::string fault_;
};

}  // namespace cairn::maze
