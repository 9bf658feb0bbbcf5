#pragma once

#include "cairn/rover/planning/turns/turn_search.hpp"
#include "cairn/rover/traversability/traversability.hpp"
#include "cairn/search/sparse_search.hpp"

namespace cairn {

/// What the searches of turn_search.hpp share: one try within one corridor.
class CorridorSearch {
 public:
  /// Tries ever wider corridors, for as long as a corridor's edge may be what stops the search. `Search` derives from
  /// this class. It has an `expand(label)`, and the `patience` to expand so many states without getting nearer the
  /// goal.
  template <class Search>
  static Job<LegOutcome> run(const MoveGraph& graph, LegSearch& grid_search, LegRequest request, double first_slack) {
    const std::size_t patience = request.is_optional ? Search::patience / 10 : Search::patience;
    int stalls = 0;
    for (double slack = first_slack;; slack *= 4) {
      Search search(co_await grid_search.cost_to_go(graph, request.from.node, request.to.node, slack), request);
      const Label* label = search.states_.next();
      for (std::size_t count = 1; label != nullptr && !label->state.is_goal; label = search.states_.next()) {
        if (search.count_stall(*label) > patience) break;
        search.expand(*label);
        if (++count % states_per_pause == 0) co_yield search.progress();
      }
      if (label != nullptr && label->state.is_goal) co_return search.path(label->cost);
      if (search.is_corridor_too_narrow_ && (label == nullptr || ++stalls < most_stalls)) continue;
      co_return search.impasse(label == nullptr ? Impasse::Cause::turning : Impasse::Cause::search_limit);
    }
  }

 protected:
  struct State {
    Vec2 point;
    /// Nothing where the rover may leave any way.
    std::optional<Approach> approach;
    /// The search's own number for the heading, if it has one.
    std::optional<std::uint8_t> direction;
    bool is_goal = false;
  };
  using Label = SparseSearch<State>::Label;
  using Key = SparseSearch<State>::Key;

  CorridorSearch(const CostToGo& guide, const LegRequest& request);

  /// Of a straight run, for its slope and its margin, each on its ground. Infinite if it is not legal.
  [[nodiscard]] double cost_of(const Motion& run) const;
  [[nodiscard]] double slope_cost_of(const Motion& run) const;
  [[nodiscard]] double margin_cost_of(const Motion& run) const;

  /// Infinite outside the corridor.
  double cost_to_go(Cell cell);
  /// Offers the end of the leg, by a run to it, unless that heading is barred.
  void arrive(const Motion& run, double cost);
  void offer(Key key, const State& state, double cost, double estimate_left) {
    states_.offer(key, state, cost, estimate_left);
  }
  [[nodiscard]] bool wants(Key key, double cost) const { return states_.wants(key, cost); }
  /// Whether a whole way of this cost is within the corridor's bound, so that none outside it could be cheaper.
  bool is_within_bound(double cost);

  [[nodiscard]] const MoveGraph& graph() const { return guide_.graph; }
  [[nodiscard]] const Traversability& ground() const { return ground_; }
  [[nodiscard]] const LegRequest& request() const { return request_; }

 private:
  static constexpr std::size_t states_per_pause = 256;
  static constexpr int most_stalls = 2;

  /// Counts this state, and returns how many have been expanded since the one nearest the goal.
  std::size_t count_stall(const Label& label);
  [[nodiscard]] Progress progress() const;
  [[nodiscard]] LegPath path(double cost) const;
  [[nodiscard]] Impasse impasse(Impasse::Cause cause) const;

  CostToGo guide_;
  Traversability ground_;
  LegRequest request_;
  SparseSearch<State> states_;
  bool is_corridor_too_narrow_ = false;
  double least_to_go_ = HUGE_VAL;
  std::size_t stalled_ = 0;
};

}  // namespace cairn
