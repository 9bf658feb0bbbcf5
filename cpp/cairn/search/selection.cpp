#include "cairn/search/selection.hpp"

#include <algorithm>
#include <optional>

namespace cairn {
namespace {

class Selection {
 public:
  Selection(const Grid<double>& costs, std::span<const double> values, Finish finish, double budget)
      : costs_(costs),
        values_(values),
        budget_(budget),
        count_(values.size() - (finish == Finish::last ? 2 : 1)),
        finish_(finish == Finish::anywhere ? std::nullopt : std::optional(finish == Finish::last ? count_ + 1 : 0)) {}

  [[nodiscard]] std::vector<std::size_t> best() const {
    std::vector<std::size_t> order = count_ <= most_targets_ordered_exactly ? exact() : local_optimum();
    if (finish_) order.push_back(*finish_);
    return order;
  }

 private:
  /// Place 0 and the targets after it, without the finish.
  using Tour = std::vector<std::size_t>;

  struct Worth {
    double value = 0;
    double cost = 0;

    [[nodiscard]] bool beats(const Worth& other) const {
      // Sums of the same values can differ in their last digit.
      return std::abs(value - other.value) > 1e-9 * value ? value > other.value : cost < other.cost;
    }
  };

  [[nodiscard]] double leg(std::size_t from, std::optional<std::size_t> to) const {
    return to ? costs_[{static_cast<int>(*to), static_cast<int>(from)}] : 0;
  }

  [[nodiscard]] Worth worth_of(const Tour& tour) const {
    Worth worth{0, leg(tour.back(), finish_)};
    for (std::size_t next = 1; next < tour.size(); ++next)
      worth = {worth.value + values_[tour[next]], worth.cost + leg(tour[next - 1], tour[next])};
    return worth;
  }

  /// Held and Karp's table has the cheapest order of every set of targets, so it has that of the best set too.
  [[nodiscard]] Tour exact() const {
    const std::size_t sets = std::size_t{1} << count_;
    // By the set visited, then the bit of the last: the cost, and the place before.
    std::vector<std::pair<double, std::size_t>> table(sets * count_, {HUGE_VAL, 0});
    Worth best = worth_of({0});
    std::pair<std::size_t, std::size_t> chosen{0, 0};
    for (std::size_t set = 1; set < sets; ++set) {
      double value = 0;
      for (std::size_t bit = 0; bit < count_; ++bit) value += (set >> bit & 1U) != 0 ? values_[bit + 1] : 0;
      for (std::size_t bit = 0; bit < count_; ++bit) {
        if ((set >> bit & 1U) == 0) continue;
        const std::size_t rest = set ^ (std::size_t{1} << bit);
        auto& entry = table[set * count_ + bit];
        if (rest == 0) entry = {leg(0, bit + 1), 0};
        for (std::size_t before = 0; before < count_; ++before)
          entry = std::min(entry, {table[rest * count_ + before].first + leg(before + 1, bit + 1), before + 1});
        const Worth worth{value, entry.first + leg(bit + 1, finish_)};
        if (worth.cost <= budget_ && worth.beats(best))
          std::tie(best, chosen) = std::pair(worth, std::pair(set, bit + 1));
      }
    }
    Tour tour;
    for (auto [set, last] = chosen; last != 0;) {
      tour.push_back(last);
      last = table[set * count_ + last - 1].second;
      set ^= std::size_t{1} << (tour.back() - 1);
    }
    tour.push_back(0);
    std::ranges::reverse(tour);
    return tour;
  }

  /// Adds whichever target gives most value for its cost, for as long as any fits.
  void fill(Tour& tour, std::size_t barred = 0) const {
    std::vector<bool> is_taken(count_ + 1);
    is_taken[barred] = true;
    for (const std::size_t place : tour) is_taken[place] = true;
    while (true) {
      const double spare = budget_ - worth_of(tour).cost;
      std::tuple<double, std::size_t, std::size_t> best{0, 0, 0};
      for (std::size_t place = 1; place <= count_; ++place) {
        for (std::size_t at = 1; !is_taken[place] && at <= tour.size(); ++at) {
          const std::optional<std::size_t> after = at < tour.size() ? std::optional(tour[at]) : finish_;
          const double extra = leg(tour[at - 1], place) + leg(place, after) - leg(tour[at - 1], after);
          if (extra <= spare) best = std::max(best, {values_[place] / std::max(extra, 1e-9), place, at});
        }
      }
      const auto [gain, place, at] = best;
      if (gain == 0) return;
      tour.insert(tour.begin() + static_cast<std::ptrdiff_t>(at), place);
      is_taken[place] = true;
    }
  }

  [[nodiscard]] Tour reordered(const Tour& tour) const {
    Tour places = tour;
    if (finish_) places.push_back(*finish_);
    const auto size = static_cast<int>(places.size());
    Grid<double> costs({size, size});
    costs.size().for_each_near({}, {size, size}, [&](Cell entry) {
      costs[entry] = leg(places[static_cast<std::size_t>(entry.row)], places[static_cast<std::size_t>(entry.col)]);
    });
    Tour order = visiting_order(costs, finish_ ? Finish::last : Finish::anywhere);
    order.resize(tour.size());
    for (std::size_t& place : order) place = places[place];
    return order;
  }

  /// Fills the tour, and then tries it in a better order and without each target in turn.
  [[nodiscard]] Tour local_optimum() const {
    constexpr int most_rounds = 4;
    Tour best{0};
    fill(best);
    bool has_improved = best.size() > 1;
    const auto consider = [&](Tour tour, std::size_t barred) {
      fill(tour, barred);
      const Worth worth = worth_of(tour);
      if (!(worth.cost <= budget_) || !worth.beats(worth_of(best))) return;
      best = std::move(tour);
      has_improved = true;
    };
    for (int round = 0; round < most_rounds && std::exchange(has_improved, false); ++round) {
      consider(reordered(best), 0);
      for (std::size_t at = 1; at < best.size(); ++at) {
        Tour without = best;
        without.erase(without.begin() + static_cast<std::ptrdiff_t>(at));
        consider(std::move(without), best[at]);
      }
    }
    return best;
  }

  const Grid<double>& costs_;
  std::span<const double> values_;
  double budget_;
  /// The targets that are free to leave out are places 1 to this.
  std::size_t count_;
  std::optional<std::size_t> finish_;
};

}  // namespace

std::vector<std::size_t> best_selection(const Grid<double>& costs, std::span<const double> values, Finish finish,
                                        double budget) {
  return Selection(costs, values, finish, budget).best();
}

}  // namespace cairn
