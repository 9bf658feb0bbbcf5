#pragma once

#include "cairn/base/grid.hpp"

namespace cairn {

/// Where each pixel of a picture lies on another grid, such as a site's. PROJ is slow, so it is asked only at every
/// sixteenth pixel. In between, a projection is straight to far less than a pixel.
class ProjectionMesh {
 public:
  ProjectionMesh() = default;

  /// `project` takes a pixel, and gives the grid point of some fixed place in it, such as its corner or its centre.
  template <class Project>
  ProjectionMesh(GridSize picture, Project project)
      : nodes_({picture.cols / spacing_px + 2, picture.rows / spacing_px + 2}) {
    for (std::size_t index = 0; index < nodes_.values().size(); ++index) {
      nodes_.values()[index] = project(nodes_.size().cell_of(index) * spacing_px);
    }
  }

  /// `offset_px` is measured from that place in the pixel.
  [[nodiscard]] Vec2 grid_point(Cell pixel, Vec2 offset_px = {}) const {
    const Cell node{pixel.col / spacing_px, pixel.row / spacing_px};
    const Vec2 share = (as_vector(pixel - node * spacing_px) + offset_px) / spacing_px;
    const auto along_row = [&](Cell first) { return lerp(nodes_[first], nodes_[first + Cell{1, 0}], share.x); };
    return lerp(along_row(node), along_row(node + Cell{0, 1}), share.y);
  }

 private:
  static constexpr int spacing_px = 16;

  Grid<Vec2> nodes_;
};

}  // namespace cairn
