#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "cairn/base/grid.hpp"

namespace cairn::variation {

/// `<name>.yaml` and `<name>.pgm` for outdoor ground, whose `states` are the greys of `ros_map`. The map's cells are
/// square, and finer than the ground's where that keeps it small, since a robot's radius rounds up to whole cells. One
/// is free only if all the ground under it is. The origin is the south-west corner.
std::map<std::string, std::string> ground_map_files(const std::string& name, const Grid<std::uint8_t>& states,
                                                    Vec2 cell_m);

}  // namespace cairn::variation
