#pragma once

#include "cairn/rover/planning/grid/shortcuts.hpp"
#include "cairn/rover/planning/leg.hpp"

namespace cairn {

/// Keeps few of a track's vertices, joined by shortcuts. Every corner is legal, fits the turning radius, and has the
/// margin of the track beside it.
///
/// A track that `has_good_turns` was searched with them in mind, so its own corners will do and there is always a
/// result. Any other may give nothing.
Job<std::optional<std::vector<Vertex>>> thin(const Track& track, LegRequest request, bool has_good_turns,
                                             Shortcuts& shortcuts);

}  // namespace cairn
