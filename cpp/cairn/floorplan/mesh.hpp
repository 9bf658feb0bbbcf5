#pragma once

#include <array>
#include <string>
#include <vector>

#include "cairn/floorplan/layout.hpp"

namespace cairn::floorplan {

/// As STL stores it: x, y and z of each, in metres, with the corners counter-clockwise from outside.
struct Triangle {
  std::array<float, 3> normal;
  std::array<float, 9> corners;
};

/// Walls, columns and dividers, each as closed convex pieces around its openings. There is no floor or ceiling.
std::vector<Triangle> mesh_of(const Layout& layout);

std::string binary_stl(const std::vector<Triangle>& mesh);

}  // namespace cairn::floorplan
