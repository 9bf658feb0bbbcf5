#pragma once

#include <cstdint>

#include "cairn/maze/scene.hpp"

// How one sphere moves, under each rule.
namespace cairn::maze {

/// The sphere `dt_s` later, however many bounces that takes.
Obstacle reflected(Obstacle obstacle, const Bounds& bounds, double dt_s);

/// The sphere after `steps` of Peng's, each `dt_s` long.
Obstacle stepped(Obstacle obstacle, const Bounds& bounds, double dt_s, std::int64_t steps);

}  // namespace cairn::maze
