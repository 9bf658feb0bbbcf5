#include "cairn/rover/thin.hpp"

#include <algorithm>

#include "cairn/rover/straight.hpp"

namespace cairn {
namespace {

constexpr double cost_allowance = 1.02;

/// A shortcut can fail to one point and work to a later one, but rarely after this many failures in a row.
constexpr std::size_t patience = 48;

}  // namespace

// A breadth-first search for the fewest shortcuts. Always taking the longest one needs more, since it often ends just
// where the next cannot get far.
Job<std::vector<Vec2>> thin(const Surface& surface, const Track& track) {
  const std::vector<Vec2>& points = track.points;
  const auto is_shortcut = [&](std::size_t from, std::size_t to) {
    return to == from + 1 ||
           (drive_cost(surface, points[from], points[to]) <= cost_allowance * (track.costs[to] - track.costs[from]) &&
            can_drive(surface, points[from], points[to]));
  };
  constexpr std::size_t unreached = SIZE_MAX;
  std::vector<std::size_t> came_from(points.size(), unreached);
  came_from.front() = 0;
  std::size_t furthest = 0;
  for (std::vector<std::size_t> level{0}; came_from.back() == unreached;) {
    std::vector<std::size_t> next_level;
    for (const std::size_t from : level) {
      // Only a shortcut that gets further than any before it is worth having.
      for (std::size_t to = furthest + 1; to < points.size() && to <= furthest + patience; ++to) {
        if (!is_shortcut(from, to)) continue;
        came_from[to] = from;
        next_level.push_back(to);
        furthest = to;
      }
      co_yield Progress{"Straightening the route", static_cast<double>(furthest) / static_cast<double>(points.size())};
    }
    std::ranges::reverse(next_level);
    next_level.resize(std::min(next_level.size(), patience));
    level = std::move(next_level);
  }

  std::vector<Vec2> kept{points.back()};
  for (std::size_t index = points.size() - 1; index > 0; index = came_from[index]) {
    kept.push_back(points[came_from[index]]);
  }
  std::ranges::reverse(kept);
  co_return kept;
}

}  // namespace cairn
