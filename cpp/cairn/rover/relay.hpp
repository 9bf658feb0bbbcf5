#pragma once

#include <optional>

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// The place where one more relay brings most of a route's dark stretches into contact, among those that the rover can
/// drive to and from, and that have contact themselves. The graph has the route's radio. Without a `mast_m`, the relay
/// is as high as the last one, or else as the base. Nothing if no place helps.
Job<std::optional<RelaySpot>> suggest_relay(const MoveGraph& graph, const Route& route,
                                            std::optional<double> mast_m = {});

}  // namespace cairn
