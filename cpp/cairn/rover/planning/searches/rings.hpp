#pragma once

#include <vector>

#include "cairn/rover/planning/searches/swath.hpp"

namespace cairn {

/// The corners of the pattern that would cover a disc on open ground: rings a swath apart, anticlockwise, from the
/// centre outward. It sets off along `heading`. With a turning radius, each ring curves into the next.
std::vector<Vec2> ring_pattern_m(const SearchDisc& disc, Vec2 heading, double turn_radius_m);

}  // namespace cairn
