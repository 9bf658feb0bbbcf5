#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/rover/vehicle/motion.hpp"
#include "cairn/search/graph.hpp"

namespace cairn {

/// Where the rover stands for a waypoint, and where the search takes over.
struct Anchor {
  /// In grid coordinates.
  Vec2 point;
  double snap_m = 0;
  Node node = 0;
  /// The costs of driving from `point` to `node`, and back.
  double cost_out = 0;
  double cost_in = 0;
  /// The rover can leave whichever way it came, so the legs on either side do not depend on each other.
  bool can_turn = true;

  [[nodiscard]] bool is_at(const Anchor& other) const { return point == other.point && node == other.node; }
};

/// Away from a place, or towards it.
enum class Direction : std::uint8_t { outward, inward };

/// All the nodes that the rover can get to from some place, or from which it can get there, in order. It is empty if
/// they are too many to list.
using Pocket = std::vector<Node>;

inline bool is_sealed_from(const Pocket& pocket, Node node) {
  return !pocket.empty() && !std::ranges::binary_search(pocket, node);
}

/// A set of headings, kept as which of sixteen equal sectors of the compass they fall in.
class Sectors {
 public:
  friend bool operator==(Sectors, Sectors) = default;
  [[nodiscard]] bool contains(Vec2 heading) const { return bits_ != 0 && (bits_ & bit_of(heading)) != 0; }
  [[nodiscard]] bool is_full() const { return bits_ == 0xFFFF; }
  void add(Vec2 heading) { bits_ |= bit_of(heading); }

 private:
  static unsigned bit_of(Vec2 heading) {
    return 1U << static_cast<unsigned>(angle_rad({1, 0}, heading) * 8 / std::numbers::pi + 16.5) % 16;
  }

  unsigned bits_ = 0;
};

struct LegRequest {
  Anchor from;
  Anchor to;
  /// How the rover arrived at `from`. Unset if it may leave at any heading.
  std::optional<Approach> approach;
  /// Headings at which it must not arrive, since it could not go on from them.
  Sectors barred;
  /// The next leg must start at the heading at which this one ends.
  bool goes_on = false;
  /// The route can do without this leg, so it is not worth a long search.
  bool is_optional = false;

  [[nodiscard]] bool is_like(const LegRequest& other) const {
    return from.is_at(other.from) && to.is_at(other.to) && approach == other.approach && barred == other.barred &&
           goes_on == other.goes_on && is_optional == other.is_optional;
  }
};

/// What the rover drives at a waypoint before its next leg: a search, or the way out of a zone.
struct Excursion {
  /// From the waypoint's anchor to `end`.
  std::vector<Vertex> vertices;
  double cost = 0;
  Anchor end;
  /// How it arrives there.
  std::optional<Approach> approach;
  /// Of a search: as `Swath` gives them.
  double covered_share = 0;
  std::vector<std::vector<Vec2>> uncovered_m;
};

struct LegPath {
  /// From one anchor to the other.
  std::vector<Vertex> vertices;
  double cost = 0;
  /// The nodes of the graph's cheapest path. Empty if the turning limits made the leg take another.
  std::vector<Node> nodes;
  /// Any that follows it.
  std::shared_ptr<const Excursion> search;
};

/// Why a leg has no route.
struct Impasse {
  enum class Cause : std::uint8_t {
    /// There is no way, however the rover could turn.
    ground,
    /// The turning limits keep the rover within `cells`.
    turning,
    /// The turning limits keep the rover out of `cells`, which hold the goal.
    pocket,
    /// The search gave up, having reached `cells`.
    search_limit,
  };

  Cause cause = Cause::ground;
  std::vector<Cell> cells;
};

using LegOutcome = std::variant<LegPath, Impasse>;

}  // namespace cairn
