#include "cairn/rover/planning/grid/thin.hpp"

#include <algorithm>

#include "cairn/rover/planning/turns/steering.hpp"

namespace cairn {
namespace {

/// A shortcut can fail to one point and work to a later one, but rarely after this many failures in a row.
constexpr std::size_t patience = 48;
constexpr double rounding_m = 1e-9;

/// How the thinned route comes to a vertex.
struct Arrival {
  std::size_t from = 0;
  std::optional<Approach> approach;
  /// The length of the last run that its first corner's arc leaves free for the next corner's.
  double room_m = 0;
};

/// Judges the corners that thinning would make.
class CornerRules {
 public:
  CornerRules(const Track& track, const LegRequest& request, bool has_good_turns)
      : track_(track), steering_(track.ground().rover()), barred_(request.barred) {
    const Traversability& ground = track.ground();
    const Rover& rover = ground.rover();
    std::optional<Approach> approach = request.approach;
    for (std::size_t vertex = 0; vertex + 1 < track.vertices().size(); ++vertex) {
      double need_m = std::min(track.margin_m(vertex), track.margin_m(vertex + 1));
      const Motion run = track.run(vertex, vertex + 1);
      double tangent_m = 0;
      if (approach && (has_good_turns || need_m < rover.wanted_margin_m())) {
        const Corner own(*approach, run);
        // In a narrow place, a corner needs no more margin than the track's own, and may lose up to the rover's
        // overhang.
        need_m = std::max(margin_of(own, need_m), has_good_turns ? 0 : need_m - ground.footprint().overhang_m());
        tangent_m = steering_.tangent_m(own);
      }
      own_.push_back({std::max(need_m, rover.min_margin_m), tangent_m});
      approach = run.approach();
    }
    own_.emplace_back();
  }

  /// Nothing unless the rover can turn onto the run between two vertices, and off it along the track. The second rule
  /// keeps thinning out of dead ends.
  [[nodiscard]] std::optional<Arrival> join(const Arrival& arrival, std::size_t from, std::size_t to) const {
    const std::optional<Arrival> next = leave(arrival, from, to);
    if (!next) return next;
    if (to + 1 == own_.size()) return barred_.contains(next->approach->heading) ? std::nullopt : next;
    const std::optional<Arrival> onward = leave(*next, to, to + 1);
    return onward && onward->room_m + rounding_m >= own_[to + 1].tangent_m ? next : std::nullopt;
  }

 private:
  struct OwnCorner {
    double margin_m = 0;
    double tangent_m = 0;
  };

  [[nodiscard]] std::optional<Arrival> leave(const Arrival& arrival, std::size_t from, std::size_t to) const {
    const Motion run = track_.run(from, to);
    const double length_m = run.length_m(track_.ground().surface().cell_m());
    if (!arrival.approach) return Arrival{from, run.approach(), length_m};
    const Corner corner(*arrival.approach, run);
    const double tangent_m = steering_.tangent_m(corner);
    if (tangent_m > std::min(arrival.room_m, length_m) + rounding_m ||
        !track_.ground().allows(corner, own_[from].margin_m)) {
      return std::nullopt;
    }
    return Arrival{from, run.approach(), length_m - tangent_m};
  }

  /// The corner's margin, capped at `range_m`. Below the cap it is slightly underestimated.
  [[nodiscard]] double margin_of(const Corner& corner, double range_m) const {
    const Traversability& ground = track_.ground();
    if (range_m <= ground.rover().min_margin_m || ground.allows(corner, range_m)) return range_m;
    for (const Motion& motion : corner.motions(ground.rover().min_turn_radius_m, ground.surface().cell_m())) {
      range_m = ground.margin(motion, range_m).width_m;
    }
    return range_m - 0.01;
  }

  const Track& track_;
  Steering steering_;
  Sectors barred_;
  std::vector<OwnCorner> own_;
};

}  // namespace

// A breadth-first search for the fewest shortcuts. Always taking the longest one needs more, since it often ends just
// where the next cannot get far.
Job<std::optional<std::vector<Vertex>>> thin(const Track& track, LegRequest request, bool has_good_turns,
                                             Shortcuts& shortcuts) {
  const std::vector<Vertex>& vertices = track.vertices();
  const CornerRules corners(track, request, has_good_turns);
  std::vector<std::optional<Arrival>> arrivals(vertices.size());
  arrivals.front() = Arrival{.approach = request.approach};
  std::size_t furthest = 0;
  const auto leave_from = [&](std::size_t from, std::vector<std::size_t>& reached) {
    // Only a shortcut that gets further than any before it is worth having.
    for (std::size_t to = furthest + 1; to < vertices.size() && to <= furthest + patience; ++to) {
      if (to > from + 1 && !shortcuts.allows(track, from, to)) continue;
      arrivals[to] = corners.join(*arrivals[from], from, to);
      if (arrivals[to]) furthest = reached.emplace_back(to);
    }
  };
  for (std::vector<std::size_t> level{0}; !arrivals.back();) {
    std::vector<std::size_t> next_level;
    for (const std::size_t from : level) leave_from(from, next_level);
    if (next_level.empty()) co_return std::nullopt;
    co_yield Progress{"Straightening the route", static_cast<double>(furthest) / static_cast<double>(vertices.size())};
    std::ranges::reverse(next_level);
    next_level.resize(std::min(next_level.size(), patience));
    level = std::move(next_level);
  }

  std::vector<Vertex> kept{vertices.back()};
  for (std::size_t index = vertices.size() - 1; index > 0; index = arrivals[index]->from) {
    kept.push_back(vertices[arrivals[index]->from]);
  }
  std::ranges::reverse(kept);
  co_return kept;
}

}  // namespace cairn
