#include "cairn/base/json.hpp"

namespace cairn {

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json error_json(const Error& error) {
  Json details{{"code", error.name()}, {"message", error.what()}};
  if (error.waypoint) details["waypoint"] = *error.waypoint;
  if (error.leg) details["leg"] = *error.leg;
  return {{"error", details}};
}

}  // namespace cairn
