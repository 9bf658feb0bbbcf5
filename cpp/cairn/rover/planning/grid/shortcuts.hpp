#pragma once

#include <optional>
#include <vector>

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/traversability/traversability.hpp"

namespace cairn {

/// The vertices of a search's path, with the cost and the margin that a shortcut between any two must match.
class Track {
 public:
  /// The rover can drive from each vertex to the next.
  Track(const Traversability& ground, const MoveGraph& graph, std::vector<Vertex> vertices);

  [[nodiscard]] const Traversability& ground() const { return ground_; }
  [[nodiscard]] const SlopeCost& slope_cost() const { return graph_.slope_cost(); }
  [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
  [[nodiscard]] Motion run(std::size_t first, std::size_t last) const {
    return ground_.run(vertices_[first].point, vertices_[last].point, vertices_[last].is_reversed);
  }

  /// The track's cost between two vertices, for slope alone.
  [[nodiscard]] double cost(std::size_t first, std::size_t last) const {
    return steps_[last].cost - steps_[first].cost;
  }
  /// What soft or dark ground adds to the length between two vertices: along the track, and straight across.
  [[nodiscard]] double surcharge_m(std::size_t first, std::size_t last) const {
    return steps_[last].surcharge_m - steps_[first].surcharge_m;
  }
  [[nodiscard]] double straight_surcharge_m(std::size_t first, std::size_t last) const;
  [[nodiscard]] bool changes_gear(std::size_t first, std::size_t last) const {
    return steps_[last].cusps != steps_[first + 1].cusps;
  }
  /// The margin of the step to a vertex, capped at the margin wanted.
  [[nodiscard]] double margin_m(std::size_t vertex) const { return steps_[vertex].margin_m; }
  /// A hash of the narrow steps between two vertices. Zero if there are none.
  [[nodiscard]] std::uint64_t narrows(std::size_t first, std::size_t last) const {
    return steps_[last].narrows - steps_[first].narrows;
  }

  /// Whether the straight run between two vertices is narrow only beside steps that are as narrow.
  [[nodiscard]] bool keeps_margin(std::size_t first, std::size_t last) const;

 private:
  /// All but the margin are sums from the start.
  struct Step {
    double cost = 0;
    double surcharge_m = 0;
    double margin_m = 0;
    std::uint64_t narrows = 0;
    int cusps = 0;
  };

  const Traversability& ground_;
  const MoveGraph& graph_;
  std::vector<Vertex> vertices_;
  std::vector<Step> steps_;
};

/// Remembers what straight runs between cell centres cost, and whether they keep their margin. Thinning tries
/// thousands, and nearly the same ones for each position of a dragged waypoint. It is good for one graph.
class Shortcuts {
 public:
  /// Whether the run between two vertices costs at most 2% more than the track, both for its slope and for its ground,
  /// and keeps its margin.
  [[nodiscard]] bool allows(const Track& track, std::size_t first, std::size_t last);

 private:
  /// What is known so far of one straight run. Each part is worked out only when it is needed.
  struct Drive {
    /// The two cells. No drive ends where it starts, so zero is none.
    std::uint64_t key = 0;
    Interval cost{0, HUGE_VAL};
    /// The `narrows` hash of the track for which `keeps_margin` was found.
    std::uint64_t narrows = 0;
    /// Negative until it is known.
    float surcharge_m = -1;
    std::uint8_t costings = 0;
    std::optional<bool> keeps_margin;
  };

  [[nodiscard]] Drive* drive_between(GridSize size, Vec2 from, Vec2 to, std::size_t skipped);

  /// A direct-mapped cache: each drive has one slot, and evicts whichever was there.
  std::vector<Drive> drives_;
};

}  // namespace cairn
