#pragma once

#include <string>

#include "cairn/base/json.hpp"

// Each command's JSON, put for people. Working from the JSON keeps the two from disagreeing.
namespace cairn::cli {

inline double number(const Json& json) { return json.get<double>(); }
inline std::string text(const Json& json) { return json.get<std::string>(); }

std::string site_report(const Json& site);
std::string download_report(const Json& size);
std::string route_report(const Json& route);
std::string check_report(const Json& audit);
std::string simulation_report(const Json& simulation);
std::string crs_report(const Json& found);
std::string files_report(const Json& written);

}  // namespace cairn::cli
