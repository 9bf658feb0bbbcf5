#pragma once

#include <optional>
#include <vector>

#include "cairn/rover/planning/leg.hpp"
#include "cairn/rover/planning/turns/steering.hpp"
#include "cairn/rover/traversability/traversability.hpp"

namespace cairn {

/// The line of a search as it grows. It takes only runs and corners that are legal, fit the turning radius, and have
/// all the margin that the rover wants.
class SearchDrive {
 public:
  /// Within `leeway_m` of the start, a detour may do without that margin.
  SearchDrive(const Traversability& ground, Vec2 start, std::optional<Approach> approach, double leeway_m);

  [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
  [[nodiscard]] Vec2 point() const { return vertices_.back().point; }
  [[nodiscard]] const std::optional<Approach>& approach() const { return ends_.back().approach; }

  /// Drives straight to a point, after any steering that it takes to face it. A steered rover passes over one that is
  /// too near for that. Returns false if something is in the way.
  bool head_for(Vec2 target);
  /// Adds a planned leg that starts at `point`, unless it is narrow.
  bool take_detour(const std::vector<Vertex>& leg);
  /// Takes back at least this much, as far as there is any. Returns whether there was.
  bool back_up(double length_m);

 private:
  /// How the line stood after each run or detour.
  struct End {
    std::size_t vertex_count = 1;
    std::optional<Approach> approach;
    /// The length of the last run that is free for the next corner's arc.
    double room_m = 0;
    double length_m = 0;
  };

  /// How much of a run its first corner's arc would take. Infinite if that does not fit.
  [[nodiscard]] double tangent_m(const Motion& run) const;
  bool add_run(const Motion& run);
  bool steer_towards(const Motion& wanted);

  const Traversability& ground_;
  Steering steering_;
  Vec2 cell_m_;
  double leeway_m_;
  std::vector<Vertex> vertices_;
  std::vector<End> ends_;
};

}  // namespace cairn
