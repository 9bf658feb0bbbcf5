#pragma once

#include "cairn/rover/planning/grid/shortcuts.hpp"
#include "cairn/rover/planning/leg.hpp"

namespace cairn {

/// Simplifies a track to a few of its vertices, joined by straight shortcuts. Every corner of the result is legal, fits
/// the turning radius, and has as much margin as the track beside it. `has_good_turns` says that the track came from a
/// search that checked its turns. Such a track can always be thinned. Any other may have no legal thinning, and then
/// gives nothing.
///
/// A track that `has_good_turns` was searched with them in mind, so its own corners will do and there is always a
/// result. Any other may give nothing.
Job<std::optional<std::vector<Vertex>>> thin(const Track& track, LegRequest request, bool has_good_turns,
                                             Shortcuts& shortcuts);

}  // namespace cairn
