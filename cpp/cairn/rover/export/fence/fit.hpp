#pragma once

#include "cairn/rover/export/fence/shape.hpp"

// Fitting a fence into the storage that ArduPilot has for it. It refuses one that is larger, whole.
namespace cairn::fence {

inline constexpr std::size_t capacity_bytes = 672;
/// On a board with 8 KB of storage.
inline constexpr std::size_t small_capacity_bytes = 416;

std::size_t stored_bytes(const std::vector<Shape>& shapes);

/// Coarsens shapes until they fit, so that each only ever forbids more ground, and none comes much nearer the route. If
/// that is not enough, it takes out those farthest from the route, and returns them.
std::vector<Shape> fit(std::vector<Shape>& shapes, std::span<const Vec2> route_m);

}  // namespace cairn::fence
