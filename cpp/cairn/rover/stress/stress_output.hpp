#pragma once

#include <string>

#include "cairn/base/json.hpp"
#include "cairn/rover/stress/stress.hpp"

namespace cairn {

/// web/api/stress-types.ts gives the types of these two.
Json stress_json(const Stress& stress);
StressOptions stress_options_from_json(const Json& json);

/// The heat from 0 to 255, laid out as `draw` does it. Only a cell that no route covers is 0.
Grid<std::uint8_t> draw_heat(const Stress& stress, const Frame& frame, const Position& south_west,
                             const Position& north_east, GridSize size);

/// The heat over a hillshade of the whole site.
std::string heat_png(const Stress& stress, const MoveGraph& graph);

}  // namespace cairn
