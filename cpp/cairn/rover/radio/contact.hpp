#pragma once

#include <span>

#include "cairn/rover/radio/coverage.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// Gives a route its `radio`, its `contact` and the loss along its profile, and warns of what is out of contact.
/// `samples` are the profile's, in grid coordinates.
void add_contact(Route& route, const RadioCoverage& coverage, std::span<const Vec2> samples);

}  // namespace cairn
