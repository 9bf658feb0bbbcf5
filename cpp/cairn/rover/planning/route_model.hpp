#pragma once

#include <span>
#include <string>

#include "cairn/geo/position.hpp"
#include "cairn/rover/planning/blockage.hpp"
#include "cairn/rover/planning/leg.hpp"
#include "cairn/rover/route.hpp"
#include "cairn/search/path_search.hpp"

namespace cairn {

/// What the planner needs of a graph, be it of cells or of points.
class RouteModel {
 public:
  virtual ~RouteModel() = default;

  /// Throws `off_terrain`, `undrivable_waypoint` or `bad_waypoints`. The rover will leave again from a stop that
  /// `is_passed_through`.
  [[nodiscard]] virtual Anchor anchor_for(const Waypoint& waypoint, std::size_t index,
                                          bool is_passed_through) const = 0;
  /// What to call the place that a waypoint was moved to, if the move is worth a warning.
  [[nodiscard]] virtual std::optional<std::string_view> snap_target(const Waypoint& waypoint,
                                                                    const Anchor& anchor) const = 0;

  /// Begins a search tree at `start`, for estimating the costs of legs. It is valid until the next search.
  virtual PathSearch& begin_tree(Node start) = 0;
  virtual Job<> grow_to(PathSearch& search, Node goal) const = 0;
  /// Rough costs between many nodes, as `VoronoiSearch` gives them.
  [[nodiscard]] virtual Job<Grid<double>> estimate_costs(std::vector<Node> nodes) const = 0;
  /// A quick look, which spares searches that would fail. A model need not take it.
  [[nodiscard]] virtual Pocket pocket_at(Node /*node*/, Direction /*direction*/) const { return {}; }

  /// `is_goal_fixed` is a hint that the same goal will be asked for again from other starts.
  virtual Job<LegOutcome> find_leg(LegRequest request, bool is_goal_fixed) = 0;
  /// The search of a waypoint's disc, for a rover that has arrived at its anchor. Null if the model plans none.
  virtual Job<std::shared_ptr<const Excursion>> find_search(Waypoint waypoint, Anchor anchor,
                                                            std::optional<Approach> approach) = 0;
  /// Whether its legs keep all of the rover's limits, as the way out of a zone must.
  [[nodiscard]] virtual bool keeps_limits() const = 0;
  /// Whether the tree's costs are true lower bounds on those of the legs.
  [[nodiscard]] virtual bool is_exact() const = 0;
  /// Adds what the model has to say of a finished route.
  virtual void annotate(Route& route, std::span<const LegPath> legs) const = 0;

  // These two explain the leg that `find_leg` has just failed on.
  virtual Job<Blockage> blockage_of(LegRequest request, const Impasse& impasse) = 0;
  /// The cause, worded to follow "There is no route: ".
  virtual Job<std::string> cause_of(LegRequest request, const Impasse& impasse, const Blockage& blockage) = 0;
};

}  // namespace cairn
