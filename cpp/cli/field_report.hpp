#pragma once

#include <string>

#include "cairn/base/json.hpp"

// The JSON of a field run, put for people.
namespace cairn::cli {

/// What a route says of time, searches, soft ground and radio. Empty for one that has none of those.
std::string field_run_report(const Json& route);
std::string reach_report(const Json& reach);
std::string sight_report(const Json& sight);
/// One line.
std::string headway_report(const Json& headway);
std::string follow_report(const Json& followed);
std::string comparison_report(const Json& comparison);

}  // namespace cairn::cli
