#pragma once

#include <numbers>
#include <vector>

#include "cairn/obstacles/routes.hpp"

namespace cairn::bench {

struct Problem {
  Grid<double> height_m;
  obstacles::Mask mask;
  obstacles::Endpoints ends;
};

/// A* as PASSAGE describes its reference solver: an indexed binary heap with decrease-key, ordered by estimate and then
/// by index, and the straight line as its bound. It shares no code with Cairn's search, and keeps its memory too.
class ReferenceSearch {
 public:
  double cost_of(const Problem& problem, const obstacles::Objective& objective) {
    const GridSize size = problem.height_m.size();
    const auto [lowest_m, highest_m] = std::ranges::minmax(problem.height_m.values());
    const double relief_m = highest_m - lowest_m;
    const auto step_cost = [&](Cell from, Cell to) {
      const double run_m = from.col != to.col && from.row != to.row ? pixel_m * std::numbers::sqrt2 : pixel_m;
      const double gain_m = std::max(0.0, problem.height_m[to] - problem.height_m[from]);
      if (objective.model == obstacles::CostModel::energy) return run_m + objective.weight * gain_m;
      const bool is_by_height = objective.model == obstacles::CostModel::elevation;
      return run_m * (1 + objective.weight * ((is_by_height ? problem.height_m[to] - lowest_m : gain_m) / relief_m));
    };
    const auto reach = [&](Cell cell, Cell parent, double cost) {
      const auto index = static_cast<unsigned>(size.index_of(cell));
      if (cost >= costs_[index]) return;
      costs_[index] = cost;
      parents_[index] = static_cast<unsigned>(size.index_of(parent));
      lower({cost + pixel_m * norm(as_vector(problem.ends.goal - cell)) * (1 - 1e-12), index});
    };

    costs_.assign(size.cell_count(), HUGE_VAL);
    places_.assign(size.cell_count(), absent);
    parents_.resize(size.cell_count());
    heap_.clear();
    reach(problem.ends.start, problem.ends.start, 0);
    while (!heap_.empty() && heap_.front().second != size.index_of(problem.ends.goal)) {
      const unsigned index = pop();
      const Cell from = size.cell_of(index);
      size.for_each_near(from, {1, 1}, [&](Cell to) {
        if (to != from && problem.mask[to] == 0) reach(to, from, costs_[index] + step_cost(from, to));
      });
    }
    return costs_[size.index_of(problem.ends.goal)];
  }

 private:
  using Entry = std::pair<double, unsigned>;
  static constexpr double pixel_m = obstacles::passage_pixel_size_m;
  static constexpr unsigned absent = ~0U;

  static bool precedes(Entry a, Entry b) { return a.first < b.first || (a.first == b.first && a.second < b.second); }

  void put(std::size_t place, Entry entry) {
    heap_[place] = entry;
    places_[entry.second] = static_cast<unsigned>(place);
  }

  void lower(Entry entry) {
    std::size_t place = places_[entry.second];
    if (place == absent) {
      place = heap_.size();
      heap_.emplace_back();
    }
    for (; place > 0 && precedes(entry, heap_[(place - 1) / 2]); place = (place - 1) / 2) {
      put(place, heap_[(place - 1) / 2]);
    }
    put(place, entry);
  }

  unsigned pop() {
    const unsigned first = heap_.front().second;
    const Entry last = heap_.back();
    heap_.pop_back();
    std::size_t place = 0;
    for (std::size_t child = 1; child < heap_.size(); child = 2 * place + 1) {
      if (child + 1 < heap_.size() && precedes(heap_[child + 1], heap_[child])) ++child;
      if (!precedes(heap_[child], last)) break;
      put(std::exchange(place, child), heap_[child]);
    }
    if (!heap_.empty()) put(place, last);
    places_[first] = absent;
    return first;
  }

  std::vector<double> costs_;
  std::vector<unsigned> parents_;
  std::vector<unsigned> places_;
  std::vector<Entry> heap_;
};

}  // namespace cairn::bench
