#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cairn/base/grid.hpp"

namespace cairn {

/// Where a tour ends: at whichever target is cheapest, at the last one listed, or back where it began.
enum class Finish : std::uint8_t { anywhere, last, start };

inline constexpr std::size_t most_targets_ordered_exactly = 12;

/// The order in which to visit every place, from place 0. `costs[{to, from}]` is infinite where there is no way; the
/// order has such a leg only if every order does. It is the cheapest up to `most_targets_ordered_exactly` targets
/// (Held and Karp's method), and beyond that a local optimum which is never costlier than the order given.
std::vector<std::size_t> visiting_order(const Grid<double>& costs, Finish finish);

/// The places as they are numbered, and the first again for a return.
std::vector<std::size_t> listed_order(const Grid<double>& costs, Finish finish);

/// An order that is no costlier than `order`, by an iterated local search that is kicked out of its optimum `kicks`
/// times.
Job<std::vector<std::size_t>> improve_order(const Grid<double>& costs, Finish finish, std::vector<std::size_t> order,
                                            int kicks);

}  // namespace cairn
