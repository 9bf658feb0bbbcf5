#pragma once

#include <optional>
#include <string_view>

#include "cairn/geo/internal/coordinates.hpp"

namespace cairn {

/// Finds an MGRS or US National Grid reference of six digits or more, such as "12S WH 18605 52830" or "12SWH186528".
/// Throws `bad_waypoints` for one that has lost a digit, or whose square does not exist.
std::optional<FoundPosition> find_mgrs(std::string_view line);

}  // namespace cairn
