#include "cairn/rover/planning/leg_costs.hpp"

#include "cairn/rover/planning/progress.hpp"

namespace cairn {

template <class Work>
void LegCosts::for_each_estimate(Work work) const {
  for (int from = 0; from < costs_.size().rows; ++from) {
    for (int to = 0; to < costs_.size().cols; ++to) {
      if (bases_[{to, from}] == Basis::estimate) work(Cell{to, from});
    }
  }
}

LegCosts::LegCosts(RouteModel& model, PathCosts& known, const std::vector<Visit>& visits, Finish finish)
    : model_(model), known_(known), visits_(visits) {
  constexpr std::size_t most_known = 20'000;
  if (known_.size() > most_known) known_.clear();
  const int count = static_cast<int>(visits.size()) - (finish == Finish::start ? 1 : 0);
  costs_ = Grid<double>({count, count});
  bases_ = Grid<Basis>(costs_.size(), Basis::estimate);
  for_each_estimate([&](Cell leg) {
    const bool is_in_no_order =
        (leg.col == 0 && finish != Finish::start) || (leg.row == count - 1 && finish == Finish::last);
    if (is_in_no_order || start_of(leg).point == end_of(leg).point) bases_[leg] = Basis::path;
  });
}

Grid<double> LegCosts::with_estimates_times(double factor) const {
  Grid<double> scaled = costs_;
  for_each_estimate([&](Cell leg) { scaled[leg] *= factor; });
  return scaled;
}

LegCosts::Total LegCosts::total(const Places& order) const {
  Total sum;
  for (std::size_t next = 1; next < order.size(); ++next) {
    const double cost = costs_[leg_of(order[next - 1], order[next])];
    sum.impossible_legs += std::isinf(cost) ? 1 : 0;
    sum.cost += std::isinf(cost) ? 0 : cost;
  }
  return sum;
}

void LegCosts::set_path_cost(Cell leg, double cost) {
  costs_[leg] = start_of(leg).cost_out + cost + end_of(leg).cost_in;
  bases_[leg] = Basis::path;
}

Job<> LegCosts::rule_out_pockets() {
  const int count = costs_.size().rows;
  return for_each_index("Comparing orders", count, [this, count](int place) {
    const Pocket leaving = model_.pocket_at(start_of({0, place}).node, Direction::outward);
    const Pocket arriving = model_.pocket_at(end_of({place, 0}).node, Direction::inward);
    const auto rule_out_if = [&](bool is_sealed, Cell leg) {
      if (is_sealed && bases_[leg] == Basis::estimate) set_path_cost(leg, HUGE_VAL);
    };
    for (int other = 0; other < count; ++other) {
      rule_out_if(is_sealed_from(leaving, end_of({other, place}).node), {other, place});
      rule_out_if(is_sealed_from(arriving, start_of({place, other}).node), {place, other});
    }
  });
}

Job<> LegCosts::estimate() {
  std::vector<Node> nodes;
  nodes.reserve(visits_.size());
  // A search ends near enough to its centre for an estimate. A way out of a zone begins where no leg can.
  for (const Visit& visit : visits_) nodes.push_back((visit.is_target ? visit.anchor : visit.departure()).node);
  const Grid<double> between = co_await model_.estimate_costs(std::move(nodes));
  for_each_estimate([&](Cell leg) {
    const int to = leg.col == 0 ? between.size().cols - 1 : leg.col;
    costs_[leg] = start_of(leg).cost_out + between[{to, leg.row}] + end_of(leg).cost_in;
  });
}

Job<> LegCosts::search(std::vector<Cell> legs) {
  PathSearch* tree = nullptr;
  std::optional<Node> root;
  for (std::size_t number = 0; number < legs.size(); ++number) {
    const Cell leg = legs[number];
    const std::pair ends{start_of(leg).node, end_of(leg).node};
    if (bases_[leg] != Basis::estimate) continue;
    if (const auto known = known_.find(ends); known != known_.end()) {
      set_path_cost(leg, known->second);
      continue;
    }
    if (std::exchange(root, ends.first) != ends.first) tree = &model_.begin_tree(ends.first);
    co_await as_part(model_.grow_to(*tree, ends.second), share_of(number, legs.size()));
    if (tree->is_settled(ends.second)) {
      set_path_cost(leg, tree->cost_to(ends.second));
      // Any other cost depends on how the tree was grown, and a route must not depend on earlier plans.
      if (model_.is_exact()) known_[ends] = tree->cost_to(ends.second);
      continue;
    }
    // The tree holds all that can be reached, so no leg leads out of it.
    for_each_estimate([&](Cell other) {
      if (tree->is_settled(start_of(other).node) && !tree->is_settled(end_of(other).node))
        set_path_cost(other, HUGE_VAL);
    });
  }
}

Job<> LegCosts::search_all() {
  std::vector<Cell> legs;
  for_each_estimate([&](Cell leg) { legs.push_back(leg); });
  return search(std::move(legs));
}

Job<> LegCosts::search_along(Places order) {
  std::vector<Cell> legs;
  for (std::size_t next = 1; next < order.size(); ++next) {
    if (const Cell leg = leg_of(order[next - 1], order[next]); bases_[leg] == Basis::estimate) legs.push_back(leg);
  }
  return search(std::move(legs));
}

Job<bool> LegCosts::plan_along(LegChain& legs, Places order) {
  bool has_changed = false;
  for (std::size_t next = 1; next < order.size(); ++next) {
    const Cell leg = leg_of(order[next - 1], order[next]);
    if (std::isinf(costs_[leg]) || std::exchange(bases_[leg], Basis::plan) == Basis::plan) continue;
    const LegOutcome outcome =
        co_await as_part(legs.find_leg(model_, {start_of(leg), end_of(leg)}), share_of(next - 1, order.size() - 1));
    const auto* path = std::get_if<LegPath>(&outcome);
    const double cost = path != nullptr ? path->cost : HUGE_VAL;
    if (cost <= costs_[leg] * (1 + 1e-9)) continue;
    costs_[leg] = cost;
    has_changed = true;
  }
  co_return has_changed;
}

}  // namespace cairn
