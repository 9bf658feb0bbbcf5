#include "cairn/search/voronoi.hpp"

#include <numeric>

namespace cairn {

VoronoiSearch::VoronoiSearch(std::size_t node_count, std::vector<Node> places)
    : places_(std::move(places)),
      costs_(node_count, HUGE_VALF),
      owners_(node_count, nobody),
      is_settled_(node_count),
      waiting_(places_.size()),
      groups_(places_.size()),
      links_({static_cast<int>(places_.size()), static_cast<int>(places_.size())}, HUGE_VAL) {
  std::iota(groups_.begin(), groups_.end(), Place{0});
  for (Place place = 0; const Node node : places_) {
    if (owners_[node] == nobody) reach(node, place, 0);
    // To itself, or to an earlier place on the same node.
    link(place++, owners_[node], 0, 0);
  }
}

void VoronoiSearch::push_reached() {
  frontier_.push_all(reached_, [&](Node node) { return Frontier::Entry{costs_[node], node}; });
  reached_.clear();
}

void VoronoiSearch::link(Place from, Place to, double there, double back) {
  links_[{to, from}] = std::max(there, 0.0);
  links_[{from, to}] = std::max(back, 0.0);
  if (const Place joining = groups_[from], joined = groups_[to]; joining != joined)
    std::ranges::replace(groups_, joining, joined);
}

bool VoronoiSearch::is_done() {
  // A tour also needs links that are longer than those which first join everything.
  constexpr double overrun = 1.5;
  Interval spreading_groups;
  for (std::size_t place = 0; place < places_.size(); ++place) {
    if (waiting_[place] > 0) spreading_groups.include(groups_[place]);
  }
  if (spreading_groups.size() == 0) last_cost_ = std::min(last_cost_, overrun * frontier_.floor());
  return frontier_.floor() >= last_cost_;
}

// Floyd and Warshall's method.
Job<Grid<double>> VoronoiSearch::chained_links() const {
  Grid<double> costs = links_;
  for (int via = 0; via < costs.size().rows; ++via) {
    const std::span<const double> onward = costs.row(via);
    for (int from = 0; from < costs.size().rows; ++from) {
      const std::span<double> row = costs.row(from);
      const double to_via = costs[{via, from}];
      for (std::size_t to = 0; to < row.size(); ++to) row[to] = lesser(row[to], to_via + onward[to]);
    }
    co_yield Progress{stage, 1};
  }
  co_return costs;
}

}  // namespace cairn
