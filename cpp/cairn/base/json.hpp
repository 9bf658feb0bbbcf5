#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "cairn/base/error.hpp"

namespace cairn {

/// Keeps keys in the order written, which is the order a person would read them in.
using Json = nlohmann::ordered_json;

/// Bytes of users' text that are not UTF-8 become U+FFFD.
std::string to_text(const Json& json);

/// `{"error": {"code", "message"}}`, with `waypoint` or `leg` where the error has one.
Json error_json(const Error& error);

}  // namespace cairn
