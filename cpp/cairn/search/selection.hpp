#pragma once

#include <span>
#include <vector>

#include "cairn/search/visiting_order.hpp"

namespace cairn {

/// The orienteering problem: which places to visit from place 0, and in what order, for the most value within a budget.
/// Of two choices that are worth the same, it takes the cheaper.
///
/// `costs` and the result are as for `visiting_order`, so the result always ends with any finish, even one that is over
/// the budget. It is exact up to `most_targets_ordered_exactly` targets besides that finish.
std::vector<std::size_t> best_selection(const Grid<double>& costs, std::span<const double> values, Finish finish,
                                        double budget);

}  // namespace cairn
