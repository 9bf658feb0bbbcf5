#pragma once

#include <string>

#include "cairn/rover/export.hpp"

// The report's pictures, as HTML figures.
namespace cairn::writers {

std::string map_figure(const Exportable& subject, const Route& route);
std::string profile_figures(const Route& route);

}  // namespace cairn::writers
