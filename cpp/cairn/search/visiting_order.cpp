#include "cairn/search/visiting_order.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace cairn {
namespace {

using Order = std::vector<std::size_t>;

/// Orders the places that are free to move, 1 to `count`, between place 0 and the finish.
class Tour {
 public:
  Tour(const Grid<double>& costs, Finish finish)
      : costs_(costs), count_(static_cast<std::size_t>(costs.size().rows) - (finish == Finish::last ? 2 : 1)) {
    if (finish != Finish::anywhere) end_ = finish == Finish::last ? count_ + 1 : 0;
    for (const double cost : costs.values()) no_way_ += std::isfinite(cost) ? cost : 0;
  }

  [[nodiscard]] Order exact() const {
    // By the set of targets visited, then the one visited last.
    const std::size_t sets = std::size_t{1} << count_;
    std::vector<std::pair<double, std::size_t>> best(sets * count_, {HUGE_VAL, 0});
    const auto cheapest_before = [&](std::size_t set, const auto& cost_onward) {
      std::pair<double, std::size_t> found{set == 0 ? cost_onward(0) : HUGE_VAL, 0};
      for (std::size_t bit = 0; bit < count_; ++bit) {
        found = std::min(found, {best[set * count_ + bit].first + cost_onward(bit + 1), bit + 1});
      }
      return found;
    };
    for (std::size_t set = 1; set < sets; ++set) {
      for (std::size_t bit = 0; bit < count_; ++bit) {
        if ((set >> bit & 1U) == 0) continue;
        best[set * count_ + bit] =
            cheapest_before(set ^ (std::size_t{1} << bit), [&](std::size_t from) { return cost(from, bit + 1); });
      }
    }
    Order order{cheapest_before(sets - 1, [&](std::size_t from) { return cost_to_finish(from); }).second};
    for (std::size_t set = sets - 1; set != 0;) {
      const std::size_t bit = order.back() - 1;
      order.push_back(best[set * count_ + bit].second);
      set ^= std::size_t{1} << bit;
    }
    std::ranges::reverse(order);
    return order;
  }

  [[nodiscard]] Order heuristic() const {
    Order given(count_ + 1);
    std::iota(given.begin(), given.end(), 0);
    return std::ranges::min({improved(given), improved(nearest_first(given))}, {},
                            [&](const Order& order) { return total(order); });
  }

  [[nodiscard]] Order finished(Order order) const {
    if (end_) order.push_back(*end_);
    return order;
  }

 private:
  [[nodiscard]] double cost(std::size_t from, std::size_t to) const {
    return std::min(costs_[{static_cast<int>(to), static_cast<int>(from)}], no_way_);
  }
  [[nodiscard]] double cost_to_finish(std::size_t from) const { return end_ ? cost(from, *end_) : 0; }
  /// From a place to whatever stands at `position` of `order`, which may be past its end.
  [[nodiscard]] double cost_into(std::size_t from, const Order& order, std::size_t position) const {
    return position < order.size() ? cost(from, order[position]) : cost_to_finish(from);
  }
  [[nodiscard]] double total(const Order& order) const {
    double sum = 0;
    for (std::size_t position = 0; position < order.size(); ++position)
      sum += cost_into(order[position], order, position + 1);
    return sum;
  }

  /// Targets at the foot of a one-way slope are left for last: fewer places can be reached from them.
  [[nodiscard]] Order nearest_first(Order order) const {
    std::vector<std::ptrdiff_t> cut_off;
    for (const std::size_t place : order)
      cut_off.push_back(std::ranges::count(costs_.row(static_cast<int>(place)), HUGE_VAL));
    for (auto next = order.begin() + 1; next != order.end(); ++next) {
      std::iter_swap(next, std::ranges::min_element(next, order.end(), {}, [&](std::size_t place) {
                       return std::pair(cut_off[place], cost(*(next - 1), place));
                     }));
    }
    return order;
  }

  /// Reverses a run, or moves it elsewhere either way round, if any of those saves cost. The run is `first` to `last`.
  bool improve_run(Order& order, std::size_t first, std::size_t last, double cost_of_reversing) const {
    constexpr std::size_t longest_moved_run = 3;
    const auto at = [&](std::size_t position) { return order.begin() + static_cast<std::ptrdiff_t>(position); };
    const double least_saving = 1e-12 * no_way_;
    const double joins = cost(order[first - 1], order[first]) + cost_into(order[last], order, last + 1);
    if (cost(order[first - 1], order[last]) + cost_of_reversing + cost_into(order[first], order, last + 1) <
        joins - least_saving) {
      std::reverse(at(first), at(last + 1));
      return true;
    }
    if (last - first >= longest_moved_run) return false;
    const double saving = joins - cost_into(order[first - 1], order, last + 1) - least_saving;
    for (std::size_t gap = 1; gap <= order.size(); ++gap) {
      if (gap >= first && gap <= last + 1) continue;
      const std::size_t before = order[gap - 1];
      const double forwards = cost(before, order[first]) + cost_into(order[last], order, gap);
      const double backwards = cost(before, order[last]) + cost_of_reversing + cost_into(order[first], order, gap);
      if (std::min(forwards, backwards) - cost_into(before, order, gap) >= saving) continue;
      if (backwards < forwards) std::reverse(at(first), at(last + 1));
      std::rotate(at(std::min(gap, first)), at(gap < first ? first : last + 1), at(std::max(gap, last + 1)));
      return true;
    }
    return false;
  }

  [[nodiscard]] Order improved(Order order) const {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (std::size_t first = 1; first < order.size(); ++first) {
        double cost_of_reversing = 0;
        for (std::size_t last = first; last < order.size(); ++last) {
          if (last > first)
            cost_of_reversing += cost(order[last], order[last - 1]) - cost(order[last - 1], order[last]);
          if (!improve_run(order, first, last, cost_of_reversing)) continue;
          has_changed = true;
          break;
        }
      }
    }
    return order;
  }

  const Grid<double>& costs_;
  std::size_t count_;
  std::optional<std::size_t> end_;
  /// Stands for infinity. It is more than the cost of all the possible legs together.
  double no_way_ = 1;
};

}  // namespace

std::vector<std::size_t> visiting_order(const Grid<double>& costs, Finish finish) {
  const Tour tour(costs, finish);
  const auto targets = static_cast<std::size_t>(costs.size().rows) - 1;
  return tour.finished(targets <= most_targets_ordered_exactly ? tour.exact() : tour.heuristic());
}

}  // namespace cairn
