#pragma once

#include <map>

#include "cairn/rover/planning/leg_chain.hpp"

namespace cairn {

/// A leg's entry in a matrix of legs between places.
inline Cell leg_of(std::size_t from, std::size_t to) { return {static_cast<int>(to), static_cast<int>(from)}; }

/// The costs of cheapest paths, by their first and last nodes, kept from one plan to the next. They are good for one
/// model and one graph.
using PathCosts = std::map<std::pair<Node, Node>, double>;

/// What is known of the cost of the leg between any two places: the start, then the targets. Places are in the order of
/// their visits, but a return goes to place 0, since nothing else does.
class LegCosts {
 public:
  using Places = std::vector<std::size_t>;

  /// All three must outlive this.
  LegCosts(RouteModel& model, PathCosts& known, const std::vector<Visit>& visits, Finish finish);

  /// `[{to, from}]`, as `visiting_order` takes them.
  [[nodiscard]] const Grid<double>& matrix() const { return costs_; }
  [[nodiscard]] Grid<double> with_estimates_times(double factor) const;
  [[nodiscard]] const Visit& arrival(std::size_t place) const { return place == 0 ? visits_.back() : visits_[place]; }

  struct Total {
    int impossible_legs = 0;
    /// Of the others.
    double cost = 0;

    friend auto operator<=>(const Total&, const Total&) = default;
  };
  [[nodiscard]] Total total(const Places& order) const;

  /// Notes the legs that would enter or leave a small sealed pocket.
  Job<> rule_out_pockets();
  /// Estimates every leg not yet known, with one search for them all.
  Job<> estimate();
  /// Finds the cheapest path for every leg, with one tree from each place. Turns are ignored.
  Job<> search_all();
  /// The same for the legs of one order.
  Job<> search_along(Places order);
  /// Plans each leg of an order. Returns whether turning limits made any cost more than its path.
  Job<bool> plan_along(LegChain& legs, Places order);

 private:
  enum class Basis : std::uint8_t { estimate, path, plan };

  [[nodiscard]] const Anchor& start_of(Cell leg) const {
    return visits_[static_cast<std::size_t>(leg.row)].departure();
  }
  [[nodiscard]] const Anchor& end_of(Cell leg) const { return arrival(static_cast<std::size_t>(leg.col)).anchor; }

  template <class Work>
  void for_each_estimate(Work work) const;
  void set_path_cost(Cell leg, double cost);
  /// Legs from one place should come together, and then share a tree.
  Job<> search(std::vector<Cell> legs);

  RouteModel& model_;
  PathCosts& known_;
  const std::vector<Visit>& visits_;
  Grid<double> costs_;
  Grid<Basis> bases_;
};

}  // namespace cairn
