#include "cairn/base/contours.hpp"

#include <array>
#include <map>
#include <set>

namespace cairn {
namespace {

/// The two neighbouring cells between which a line passes: the one below the level, then the other.
using Crossing = std::pair<Cell, Cell>;

/// From each crossing to the next, with the higher ground on the left.
std::map<Crossing, Crossing> links_of(const Grid<float>& values, double level) {
  std::map<Crossing, Crossing> links;
  for (int row = 0; row + 1 < values.size().rows; ++row) {
    for (int col = 0; col + 1 < values.size().cols; ++col) {
      const std::array corners{Cell{col, row}, Cell{col + 1, row}, Cell{col + 1, row + 1}, Cell{col, row + 1}};
      if (std::ranges::any_of(corners, [&](Cell cell) { return std::isnan(values[cell]); })) continue;
      const auto corner = [&](std::size_t index) { return corners[index % 4]; };
      const auto is_high = [&](std::size_t index) { return values[corner(index)] >= level; };
      for (std::size_t side = 0; side < 4; ++side) {
        if (!is_high(side) || is_high(side + 1)) continue;
        std::size_t exit = side + 1;
        while (!is_high(exit + 1)) ++exit;
        links[{corner(side + 1), corner(side)}] = {corner(exit), corner(exit + 1)};
      }
    }
  }
  return links;
}

/// Douglas and Peucker's method.
std::vector<Vec2> simplified(const std::vector<Vec2>& line, double tolerance) {
  std::vector<Vec2> kept{line.front()};
  std::size_t first = 0;
  for (std::vector<std::size_t> ends{line.size() - 1}; !ends.empty();) {
    const Vec2 chord = line[ends.back()] - line[first];
    std::pair<double, std::size_t> furthest{tolerance, first};
    for (std::size_t index = first + 1; index < ends.back(); ++index) {
      const Vec2 offset = line[index] - line[first];
      const double share = chord == Vec2{} ? 0 : std::clamp(dot(offset, chord) / dot(chord, chord), 0.0, 1.0);
      furthest = std::max(furthest, {norm(offset - chord * share), index});
    }
    if (furthest.second != first) {
      ends.push_back(furthest.second);
      continue;
    }
    first = ends.back();
    ends.pop_back();
    kept.push_back(line[first]);
  }
  return kept;
}

}  // namespace

std::vector<std::vector<Vec2>> contours_of(const Grid<float>& values, double level, double tolerance) {
  std::map<Crossing, Crossing> links = links_of(values, level);
  const auto point_of = [&](const Crossing& crossing) {
    const auto [low, high] = crossing;
    return lerp(centre_of(low), centre_of(high), (level - values[low]) / (double{values[high]} - values[low]));
  };
  std::vector<std::vector<Vec2>> lines;
  const auto follow_from = [&](Crossing crossing) {
    std::vector<Vec2> line{point_of(crossing)};
    while (auto link = links.extract(crossing)) line.push_back(point_of(crossing = link.mapped()));
    lines.push_back(simplified(line, tolerance));
  };

  std::set<Crossing> starts;
  for (const auto& [from, to] : links) starts.insert(from);
  for (const auto& [from, to] : links) starts.erase(to);
  std::ranges::for_each(starts, follow_from);
  while (!links.empty()) follow_from(links.begin()->first);
  return lines;
}

}  // namespace cairn
