#pragma once

#include "cairn/rover/traversability/traversability.hpp"

// What an autopilot may do at the corner between two runs.
namespace cairn {

/// Whether the rover is safe if it does not stop there. The curve that ArduPilot drives by default must keep nearly all
/// of the corner's margin. Cutting across by its whole waypoint radius, or turning early as PX4 does, must be legal.
bool can_round(const Traversability& ground, const Motion& before, const Motion& after);

/// Whether it can head for the end of `after` from `early_m` before the corner, and keep nearly all of its margin.
bool can_turn_early(const Traversability& ground, const Motion& before, const Motion& after, double early_m);

}  // namespace cairn
