#include "cairn/search/neighbour_graph.hpp"

#include <algorithm>
#include <set>

#include "cairn/base/random.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using Edges = std::set<std::pair<Node, Node>>;

Edges by_brute_force(const std::vector<Point3>& points, Point3 scale, std::size_t k) {
  Edges edges;
  for (Node node = 0; node < points.size(); ++node) {
    std::vector<std::pair<double, Node>> others;
    for (Node other = 0; other < points.size(); ++other) {
      double squared = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double gap = (points[node][axis] - points[other][axis]) * scale[axis];
        squared += gap * gap;
      }
      if (other != node) others.emplace_back(squared, other);
    }
    const std::size_t count = std::min(k, others.size());
    std::ranges::partial_sort(others, others.begin() + static_cast<std::ptrdiff_t>(count));
    others.resize(count);
    for (const auto& [squared, other] : others) edges.insert({{node, other}, {other, node}});
  }
  return edges;
}

TEST_CASE("Neighbours are those of brute force, through ties, clumps and strays") {
  Random random(7);
  for (int trial = 0; trial < trials(24); ++trial) {
    std::vector<Point3> points(
        static_cast<std::size_t>(trial < 4 ? 1 + 3 * trial : 1 + random.below(trial % 5 < 2 ? 4000 : 600)));
    for (Point3& point : points) {
      const double spread = random.below(4) == 0 ? 2 : 20;
      point = {random.uniform(0, spread), random.uniform(0, spread),
               random.below(50) == 0 ? 500 : random.uniform(0, 2)};
      if (trial % 2 == 0) point = {std::floor(point[0]), std::floor(point[1]), std::floor(point[2])};
    }
    std::ranges::sort(points);
    const Point3 scale{1, trial % 3 == 0 ? 0.5 : 1, 1};
    const auto k = static_cast<std::size_t>(trial % 4 == 3 ? 1 + random.below(60) : 10);
    // Room for the edges of some 3,000 nodes, so that the graph has to forget.
    const std::size_t most_kept = trial % 10 == 5 ? 3000 * k : NeighbourGraph::default_most_kept;
    const NeighbourGraph graph = NeighbourGraph::build(points, scale, k, most_kept).finish();
    Edges found;
    std::size_t visits = 0;
    for (Node node = 0; node < points.size(); ++node) {
      graph.for_each_neighbour(node, [&](Node other) { found.emplace(node, other); });
      visits += graph.neighbours_of(node).size();
    }
    CAPTURE(trial);
    CHECK(visits == found.size());
    CHECK(found == by_brute_force(points, scale, k));
  }
}

}  // namespace
}  // namespace cairn::test
