#pragma once

#include <string>
#include <vector>

#include "cairn/rover/export.hpp"

namespace cairn {
struct Reach;
}

// The parts of the report, as HTML.
namespace cairn::writers {

std::string map_figure(const Exportable& subject, const Route& route);
std::string profile_figures(const Route& route);
std::string field_sections(const Exportable& subject, const Route& route);

// These two take plain text. The first cell of a row is its heading.
using Rows = std::vector<std::vector<std::string>>;
std::string table(const std::vector<std::string>& headings, const Rows& rows, const Rows& totals = {});
/// Empty if there are no sentences.
std::string list_section(std::string_view title, const std::vector<std::string>& sentences);

// These give plain text.
std::string stop_name(const Route& route, std::size_t stop);
std::string describe(const Spot& spot);
std::string contour_label(const Reach& reach, double level);

using cairn::describe;

}  // namespace cairn::writers
