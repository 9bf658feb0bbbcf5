#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/terrain/points.hpp"

namespace cairn {

/// How a survey is thinned to nodes.
struct NodeBinning {
  /// Zero points a cell keeps none.
  Thinning thinning{.points_per_cell = 0};
  /// In the CRS's units, on a lattice anchored at its origin.
  Vec2 cell_size{1, 1};
  std::array<double, 3> metres_per_unit{1, 1, 1};
};

/// Thins points to a few well spread ones a cell, the same whatever order they come in. Each cell keeps the candidates
/// with the lowest lots, three times as many as it needs, and at the end takes from them by farthest-point sampling.
class NodeBins {
 public:
  using Point = std::array<double, 3>;
  static constexpr std::size_t candidates_per_node = 3;

  void add(const Point& point, const NodeBinning& binning);
  void add(std::span<const Point> points, const NodeBinning& binning);
  void merge(NodeBins other, const NodeBinning& binning);
  /// `shift` is added to each x and y.
  Job<Nodes> finish(NodeBinning binning, Vec2 shift);

  struct Block {
    std::vector<Point> points;
    /// How many were left when it was last culled.
    std::size_t culled_size = 0;
  };
  /// By the block's first cell.
  std::map<Cell, Block> blocks;
};

}  // namespace cairn
