#pragma once

#include <map>
#include <string>

#include "cairn/floorplan/layout.hpp"

namespace cairn::floorplan {

/// The most variants that one request may draw.
inline constexpr int max_variants = 10'000;

/// Lays a model out and checks it, warning of rooms that cannot be reached.
Layout build(const Model& model, Remarks& warnings);
Layout build(const Model& model, Warnings& warnings);

std::string map_path(const Layout& layout);
std::string mesh_path(const Layout& layout);

/// The map's YAML and PGM and the mesh's STL, by path.
std::map<std::string, std::string> files_of(const Layout& layout);

}  // namespace cairn::floorplan
