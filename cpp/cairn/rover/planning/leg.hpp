#pragma once

#include <cstdint>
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
  /// Of driving from `point` to `node`, and back.
  double cost_out = 0;
  double cost_in = 0;
  /// The rover can leave whichever way it came, so the legs on either side do not depend on each other.
  bool can_turn = true;

  [[nodiscard]] bool is_at(const Anchor& other) const { return point == other.point && node == other.node; }
};

/// Some of sixteen equal sectors of the compass.
class Sectors {
 public:
  friend bool operator==(Sectors, Sectors) = default;
  [[nodiscard]] bool contains(Vec2 heading) const { return bits_ != 0 && (bits_ & bit_of(heading)) != 0; }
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
  /// Nothing if the rover may set off any way.
  std::optional<Approach> approach;
  /// Headings at which it must not arrive, since it could not go on from them.
  Sectors barred;
  /// The next leg has to leave as this one arrives.
  bool goes_on = false;

  [[nodiscard]] bool is_like(const LegRequest& other) const {
    return from.is_at(other.from) && to.is_at(other.to) && approach == other.approach && barred == other.barred &&
           goes_on == other.goes_on;
  }
};

struct LegPath {
  /// From one anchor to the other.
  std::vector<Vertex> vertices;
  double cost = 0;
  /// Of the graph's cheapest path. None where turning made the leg take another.
  std::vector<Node> nodes;
};

/// A leg has no route.
struct Impasse {
  enum class Cause : std::uint8_t {
    /// There is no way, however the rover could turn.
    ground,
    /// Its turns keep it within `cells`.
    turning,
    /// Its turns keep it out of `cells`, which hold the goal.
    pocket,
    /// The search gave up, having reached `cells`.
    search_limit,
  };

  Cause cause = Cause::ground;
  std::vector<Cell> cells;
};

using LegOutcome = std::variant<LegPath, Impasse>;

}  // namespace cairn
