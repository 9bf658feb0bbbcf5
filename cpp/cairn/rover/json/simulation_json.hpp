#pragma once

#include "cairn/base/json.hpp"
#include "cairn/rover/simulate.hpp"

namespace cairn {

/// `follower`, `runs` and `seed`. Throws `bad_setting` or `bad_usage`, naming the key.
SimulationOptions simulation_options_from_json(const Json& json);

/// web/api/simulation-types.ts gives its types.
Json simulation_json(const Simulation& simulation);

}  // namespace cairn
