#include "cairn/search/internal/tour.hpp"

#include <algorithm>

namespace cairn {

Tour::Tour(const Grid<Cost>& costs) : costs_(costs), gaps_(costs.size()) {
  constexpr std::size_t neighbour_count = 10;
  for (int from = 0; from < costs.size().rows; ++from) {
    std::vector<int>& nearest = neighbours_.emplace_back();
    for (int to = 0; to < costs.size().cols; ++to) {
      const auto [cheaper, dearer] = std::minmax(costs[{to, from}], costs[{from, to}]);
      gaps_[{to, from}] = dearer == no_way ? cheaper : (cheaper + dearer) / 2;
      if (to != from) nearest.push_back(to);
    }
    std::ranges::stable_sort(nearest, {}, [&](int to) { return gaps_[{to, from}]; });
    nearest.resize(std::min(nearest.size(), neighbour_count));
  }
}

void Tour::set_order(std::vector<int> order) {
  order_ = std::move(order);
  positions_.resize(order_.size());
  forward_.resize(order_.size());
  backward_.resize(order_.size());
  measure();
}

void Tour::measure() {
  for (std::size_t position = 1; position < order_.size(); ++position) {
    const int from = order_[position - 1];
    const int to = order_[position];
    positions_[static_cast<std::size_t>(to)] = static_cast<int>(position);
    forward_[position] = forward_[position - 1] + costs_[{to, from}];
    backward_[position] = backward_[position - 1] + costs_[{from, to}];
  }
}

void Tour::wake_around(int cut) {
  for (const int place : {place_at(cut), place_at(cut + 1)}) {
    if (std::ranges::find(awake_, place) == awake_.end()) awake_.push_back(place);
  }
}

void Tour::descend() {
  awake_ = order_;
  descend_from_awake();
}

void Tour::descend_from_awake() {
  while (!awake_.empty()) {
    if (!improve_at(awake_.back())) awake_.pop_back();
  }
}

void Tour::kick(Random& random) {
  constexpr int longest_run = 30;
  const int movable = last_position() - 1;
  if (movable < 3) return;
  std::array<int, 4> cuts{};
  for (std::size_t run = 1; run < cuts.size(); ++run)
    cuts[run] = cuts[run - 1] + 1 + random.below(std::min(longest_run, movable / 3));
  const int offset = random.below(movable - cuts.back() + 1);
  const Cost total_before = total();
  std::vector<int> order_before = order_;
  const auto after = [&](int cut) { return order_.begin() + offset + cut + 1; };
  for (const int cut : cuts) wake_around(offset + cut);
  for (std::size_t run = 1; run < cuts.size(); ++run) std::reverse(after(cuts[run - 1]), after(cuts[run]));
  std::reverse(after(cuts.front()), after(cuts.back()));
  measure();
  descend_from_awake();
  if (total() > total_before) set_order(std::move(order_before));
}

template <class GoOn>
bool Tour::any_exchange(int place, Cost gain, GoOn go_on) const {
  for (const int near : neighbours_[static_cast<std::size_t>(place)]) {
    const Cost left = gain - gaps_[{near, place}];
    if (left <= 0) return false;
    const int position = positions_[static_cast<std::size_t>(near)];
    for (const int beside : {position - 1, position + 1}) {
      if (beside < 0 || beside > last_position()) continue;
      const int loose_end = place_at(beside);
      if (go_on(std::min(position, beside), loose_end, left + gaps_[{loose_end, near}])) return true;
    }
  }
  return false;
}

// Lin and Kernighan's rule: a move that saves anything can be built up so that each new leg leaves some gain.
bool Tour::improve_at(int place) {
  const int position = positions_[static_cast<std::size_t>(place)];
  return std::ranges::any_of(std::array{position - 1, position + 1}, [&](int beside) {
    if (beside < 0 || beside > last_position()) return false;
    const int first = std::min(position, beside);
    // Gaps only approximate the costs, so near misses are tried too. They say nothing of where it is cheap to finish.
    const auto closes = [&](Cuts cuts, int loose_end, Cost gain) {
      const bool may_save =
          gaps_[{loose_end, place_at(beside)}] / 8 * 7 < gain || std::ranges::max(cuts) + 1 == last_position();
      return may_save && rejoin(cuts);
    };
    const Cell leg{place_at(first + 1), place_at(first)};
    return any_exchange(place, std::max(costs_[leg], gaps_[leg]), [&](int second, int loose_end, Cost gain) {
      if (second == first) return false;
      return closes({first, second, second}, loose_end, gain) ||
             any_exchange(loose_end, gain, [&](int third, int last_end, Cost last_gain) {
               return third != first && third != second && closes({first, second, third}, last_end, last_gain);
             });
    });
  });
}

bool Tour::rejoin(Cuts cuts) {
  std::ranges::sort(cuts);
  if (cuts[0] == cuts[1]) cuts[1] = cuts[2];
  struct Run {
    int first;
    int last;
    Cost cost;
  };
  const auto run_between = [&](int cut, int next_cut, bool is_reversed) {
    const std::vector<Cost>& sums = is_reversed ? backward_ : forward_;
    const Cost cost = sums[static_cast<std::size_t>(next_cut)] - sums[static_cast<std::size_t>(cut) + 1];
    return Run{place_at(is_reversed ? next_cut : cut + 1), place_at(is_reversed ? cut + 1 : next_cut), cost};
  };
  // The bits of a way say whether to reverse the first run, to reverse the second, and to swap them.
  const bool has_two_runs = cuts[1] != cuts[2];
  const auto cost_of = [&](unsigned way) {
    Run early = run_between(cuts[0], cuts[1], (way & 1U) != 0);
    Run late = has_two_runs ? run_between(cuts[1], cuts[2], (way & 2U) != 0) : Run{early.last, early.last, 0};
    if ((way & 4U) != 0) std::swap(early, late);
    return costs_[{early.first, place_at(cuts[0])}] + early.cost + costs_[{late.first, early.last}] + late.cost +
           costs_[{place_at(cuts[2] + 1), late.last}];
  };
  std::pair best{cost_of(0), 0U};
  for (unsigned way = 1; way < (has_two_runs ? 8U : 2U); ++way) best = std::min(best, {cost_of(way), way});
  const unsigned way = best.second;
  if (way == 0) return false;

  const auto after = [&](int cut) { return order_.begin() + cut + 1; };
  for (const int cut : cuts) wake_around(cut);
  if ((way & 1U) != 0) std::reverse(after(cuts[0]), after(cuts[1]));
  if ((way & 2U) != 0) std::reverse(after(cuts[1]), after(cuts[2]));
  if ((way & 4U) != 0) std::rotate(after(cuts[0]), after(cuts[1]), after(cuts[2]));
  measure();
  return true;
}

}  // namespace cairn
