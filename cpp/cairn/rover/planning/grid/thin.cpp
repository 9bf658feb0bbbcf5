#include "cairn/rover/planning/grid/thin.hpp"

#include <algorithm>

#include "cairn/base/random.hpp"
#include "cairn/rover/planning/grid/straight.hpp"

namespace cairn {
namespace {

constexpr double cost_allowance = 1.02;

/// A shortcut can fail to one point and work to a later one, but rarely after this many failures in a row.
constexpr std::size_t patience = 48;

}  // namespace

/// Null unless both are centres.
Shortcuts::Drive* Shortcuts::drive_between(GridSize size, Vec2 from, Vec2 to, std::size_t skipped) {
  constexpr std::size_t places = 1U << 18U;
  const Cell first = cell_at(from);
  const Cell last = cell_at(to);
  if (from != centre_of(first) || to != centre_of(last) || first == last) return nullptr;
  if (drives_.empty()) drives_.resize(places);
  const std::uint64_t key = std::uint64_t{size.index_of(first)} << 32U | size.index_of(last);
  // Drives from one point are tried in a row, so they are kept in one.
  Drive& drive = drives_[static_cast<std::size_t>((Random(size.index_of(first)).bits() + skipped) % places)];
  if (drive.key != key) drive = {key};
  return &drive;
}

bool Shortcuts::allows(const Surface& surface, const Track& track, std::size_t first, std::size_t last) {
  const Vec2 from = track.points[first];
  const Vec2 to = track.points[last];
  const double most_cost = cost_allowance * (track.costs[last] - track.costs[first]);
  Drive passing;
  Drive* const kept = drive_between(surface.site().size(), from, to, last - first);
  Drive& drive = kept != nullptr ? *kept : passing;
  // Most fail by a wide margin, so each costing is made only if the rougher one before it leaves a doubt.
  constexpr std::array strides{4, 1};
  for (; drive.cost.low <= most_cost && drive.cost.high > most_cost; ++drive.costings) {
    if (drive.costings < strides.size()) {
      drive.cost = drive_cost_bounds(surface, from, to, strides[drive.costings]);
    } else {
      drive.cost.low = drive.cost.high = drive_cost(surface, from, to);
    }
  }
  if (!(drive.cost.high <= most_cost)) return false;
  if (!drive.is_legal) drive.is_legal = can_drive(surface, from, to);
  return *drive.is_legal;
}

// A breadth-first search for the fewest shortcuts. Always taking the longest one needs more, since it often ends just
// where the next cannot get far.
Job<std::vector<Vec2>> thin(const Surface& surface, const Track& track, Shortcuts& shortcuts) {
  const std::vector<Vec2>& points = track.points;
  constexpr std::size_t unreached = SIZE_MAX;
  std::vector<std::size_t> came_from(points.size(), unreached);
  came_from.front() = 0;
  std::size_t furthest = 0;
  for (std::vector<std::size_t> level{0}; came_from.back() == unreached;) {
    std::vector<std::size_t> next_level;
    for (const std::size_t from : level) {
      // Only a shortcut that gets further than any before it is worth having.
      for (std::size_t to = furthest + 1; to < points.size() && to <= furthest + patience; ++to) {
        if (to > from + 1 && !shortcuts.allows(surface, track, from, to)) continue;
        came_from[to] = from;
        next_level.push_back(to);
        furthest = to;
      }
    }
    co_yield Progress{"Straightening the route", static_cast<double>(furthest) / static_cast<double>(points.size())};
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
