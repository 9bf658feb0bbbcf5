// Asking the tree costs microseconds a point. So a patch and its surroundings are sorted into a fine grid, in which
// nearly every point finds its neighbours among a few dozen others. The tree is left with the strays.
#include "cairn/search/internal/patch_neighbours.hpp"

#include <cstring>

#include "cairn/base/grid.hpp"
#include "cairn/base/groups.hpp"

namespace cairn {
namespace {

/// How far the k-th neighbour usually is.
double usual_reach(const PointTree& tree, std::span<const Node> nodes, std::size_t k) {
  std::array<double, 3> squares{};
  for (std::size_t probe = 0; probe < squares.size(); ++probe) {
    squares[probe] = tree.nearest_to(nodes[(2 * probe + 1) * nodes.size() / (2 * squares.size())], k).back().first;
  }
  std::ranges::sort(squares);
  return std::sqrt(squares[1]);
}

/// The points within a margin of a patch, by cell.
class Surroundings {
 public:
  Surroundings(const PointTree& tree, std::size_t patch, double reach) : tree_(tree), margin_(2.5 * reach) {
    constexpr double most_cells_across = 64;
    const Box3& box = tree.box_of(patch);
    const Vec2 scale{tree.scale()[0], tree.scale()[1]};
    const Vec2 extent = Vec2{box.high[0] - box.low[0], box.high[1] - box.low[1]} * scale + Vec2{2, 2} * margin_;
    corner_ = Vec2{box.low[0], box.low[1]} - Vec2{margin_, margin_} / scale;
    // Rows are taken one by one and columns in a run, so narrow columns cost nothing.
    cells_per_length_ = {std::min(3 / reach, most_cells_across / extent.x),
                         std::min(1.2 / reach, most_cells_across / extent.y)};
    cells_per_unit_ = cells_per_length_ * scale;
    size_ = {cell_at(extent * cells_per_length_).col + 1, cell_at(extent * cells_per_length_).row + 1};
    fill(nodes_near(box));
  }

  /// Writes the nearest, unless they lie beyond the margin.
  bool find_nearest(Node node, double radius, std::span<Node> nearest) {
    // NOLINTNEXTLINE(bugprone-float-loop-counter): it counts nothing.
    for (; radius <= margin_; radius *= 1.35) {
      const std::size_t count = collect(node, radius);
      if (count <= nearest.size()) continue;
      choose(node, count, nearest);
      return true;
    }
    return false;
  }

 private:
  struct Near {
    Point3 point;
    Node node;
  };

  /// For rounding, in the choice of points and of cells.
  static constexpr double slack = 1.001;

  [[nodiscard]] std::vector<Node> nodes_near(const Box3& box) const {
    const double limit_squared = margin_ * margin_ * slack;
    const Vec2 margin = Vec2{slack, slack} * margin_ / Vec2{tree_.scale()[0], tree_.scale()[1]};
    const Vec2 low = Vec2{box.low[0], box.low[1]} - margin;
    const Vec2 high = Vec2{box.high[0], box.high[1]} + margin;
    std::vector<Node> near;
    tree_.for_each_patch_near(
        box, [&](std::size_t /*branch*/) { return limit_squared; },
        [&](std::size_t other) {
          std::size_t count = near.size();
          near.resize(count + tree_.nodes_in(other).size());
          for (const Node node : tree_.nodes_in(other)) {
            const auto& [x, y, z] = tree_.points()[node];
            near[count] = node;
            const Vec2 inside{lesser(x - low.x, high.x - x), lesser(y - low.y, high.y - y)};
            count += lesser(inside.x, inside.y) >= 0 ? 1 : 0;
          }
          near.resize(count);
        });
    return near;
  }

  [[nodiscard]] Cell cell_near(Vec2 in_cells) const {
    return {std::clamp(static_cast<int>(in_cells.x), 0, size_.cols - 1),
            std::clamp(static_cast<int>(in_cells.y), 0, size_.rows - 1)};
  }
  [[nodiscard]] Vec2 in_cells(const Point3& point) const {
    return (Vec2{point[0], point[1]} - corner_) * cells_per_unit_;
  }

  void fill(const std::vector<Node>& near) {
    by_cell_ = Groups<Near>(size_.cell_count(), [&](auto add) {
      for (const Node node : near) {
        const Point3& point = tree_.points()[node];
        add(size_.index_of(cell_near(in_cells(point))), {point, node});
      }
    });
    found_.resize(near.size() + 1);
    squares_.resize(near.size() + 1);
    rough_.resize(near.size() + 16);
  }

  /// Lists the nodes within `radius`, this one included, and returns their number.
  std::size_t collect(Node node, double radius) {
    const Point3 here = tree_.points()[node];
    const Vec2 reach = cells_per_length_ * (radius * slack);
    const Cell first = cell_near(in_cells(here) - reach);
    const Cell last = cell_near(in_cells(here) + reach);
    const auto [x_scale, y_scale, z_scale] = tree_.scale();
    double* const squares = squares_.data();
    Node* const found = found_.data();
    std::size_t count = 0;
    for (int row = first.row; row <= last.row; ++row) {
      for (const Near& other : by_cell_.from_to(size_.index_of({first.col, row}), size_.index_of({last.col, row}))) {
        const double x = (here[0] - other.point[0]) * x_scale;
        const double y = (here[1] - other.point[1]) * y_scale;
        const double z = (here[2] - other.point[2]) * z_scale;
        const double squared = x * x + y * y + z * z;
        squares[count] = squared;
        found[count] = other.node;
        count += squared <= radius * radius ? 1 : 0;
      }
    }
    return count;
  }

  /// The nearest of those collected, but for `node` itself.
  void choose(Node node, std::size_t count, std::span<Node> nearest) {
    if (choose_roughly(node, count, nearest)) return;
    ranks_.clear();
    for (std::size_t place = 0; place < count; ++place) {
      if (found_[place] != node) ranks_.emplace_back(squares_[place], found_[place]);
    }
    std::ranges::nth_element(ranks_, ranks_.begin() + std::ssize(nearest) - 1);
    std::ranges::transform(std::span(ranks_).first(nearest.size()), nearest.begin(), &Rank::second);
  }

  /// Counts for each node how many are nearer, four at a time in single precision. Fails if that leaves a tie at the
  /// cut.
  bool choose_roughly(Node node, std::size_t count, std::span<Node> nearest) {
    constexpr std::size_t lanes = 8;
    if (count > 6 * lanes) return false;
    std::array<std::uint32_t, 6 * lanes> nearer{};
    float* const rough = rough_.data();
    for (std::size_t place = 0; place < count; ++place) rough[place] = static_cast<float>(squares_[place]);
    for (std::size_t first = 0; first < count; first += lanes) {
      using Floats = float __attribute__((vector_size(4 * lanes)));
      using Counts = std::int32_t __attribute__((vector_size(4 * lanes)));
      Floats own;
      std::memcpy(&own, rough + first, sizeof own);
      Counts sums{};
      for (std::size_t other = 0; other < count; ++other) sums -= rough[other] < own;
      std::memcpy(&nearer[first], &sums, sizeof sums);
    }
    std::size_t kept = 0;
    std::array<Node, 6 * lanes> chosen;
    for (std::size_t place = 0; place < count; ++place) {
      chosen[kept] = found_[place];
      kept += (nearer[place] <= nearest.size() ? 1U : 0U) & (found_[place] != node ? 1U : 0U);
    }
    std::copy_n(chosen.begin(), std::min(kept, nearest.size()), nearest.begin());
    return kept == nearest.size();
  }

  const PointTree& tree_;
  double margin_;
  Vec2 corner_;
  Vec2 cells_per_length_;
  Vec2 cells_per_unit_;
  GridSize size_;
  Groups<Near> by_cell_;
  /// What `collect` found, and how far away.
  std::vector<Node> found_;
  std::vector<double> squares_;
  std::vector<float> rough_;
  std::vector<Rank> ranks_;
};

}  // namespace

std::vector<Node> neighbours_in_patch(const PointTree& tree, std::size_t patch, std::size_t k) {
  const std::span<const Node> nodes = tree.nodes_in(patch);
  const double reach = usual_reach(tree, nodes, k);
  std::optional<Surroundings> surroundings;
  if (std::isnormal(reach)) surroundings.emplace(tree, patch, reach);
  std::vector<Node> neighbours(nodes.size() * k);
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    const std::span nearest = std::span(neighbours).subspan(place * k, k);
    if (surroundings && surroundings->find_nearest(nodes[place], 1.15 * reach, nearest)) continue;
    std::ranges::transform(tree.nearest_to(nodes[place], k), nearest.begin(), &Rank::second);
  }
  return neighbours;
}

}  // namespace cairn
