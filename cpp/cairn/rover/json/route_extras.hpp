#pragma once

#include "cairn/rover/json.hpp"

// The parts of a route's JSON that only a field run has.
namespace cairn::json_parts {

Json search_json(const Search& search);
Search search_from_json(const Json& json);

/// Its `radio`, `contact`, `budget`, `escape` and `logged_time_s`: those that it has.
Json extras_json(const Route& route);
void read_extras(const Json& json, Route& route);

}  // namespace cairn::json_parts
