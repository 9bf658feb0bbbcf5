#include "cairn/geo/waypoints/survey_rows.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"

namespace cairn::waypoint_formats {

void SurveyRows::note(FoundPosition& found, std::size_t index) {
  constexpr std::string_view gap = " \t,;|\"";
  if (!std::holds_alternative<Vec2>(found.position) || trim(found.before, gap).empty()) return;
  const std::size_t start = found.after.find_first_not_of(gap);
  if (start == std::string_view::npos) return;
  // Where commas do not part the cells, they may be decimal points.
  const bool has_commas = found.after.substr(0, start).find(',') != std::string_view::npos;
  const std::size_t end = std::min(found.after.find_first_of(has_commas ? gap : " \t;|\"", start), found.after.size());
  if (!parse_decimal(found.after.substr(start, end - start))) return;
  found.after.remove_prefix(end);
  indices_.push_back(index);
}

void SurveyRows::settle_order(WaypointList& list, const Box& terrain_bounds) const {
  if (indices_.empty()) return;
  // Before any terrain is open, all that can tell is that no UTM easting reaches a million.
  const Box bounds = terrain_bounds.empty() ? Box{{100'000, 900'000}, {0, 10'000'000}} : terrain_bounds;
  const auto point_at = [&](std::size_t index) -> Vec2& { return std::get<Vec2>(list.waypoints.at(index).position); };
  const auto fit_as_penzd =
      std::ranges::count_if(indices_, [&](std::size_t index) { return bounds.contains(point_at(index)); });
  const auto fit_as_pnezd = std::ranges::count_if(
      indices_, [&](std::size_t index) { return bounds.contains({point_at(index).y, point_at(index).x}); });
  if (fit_as_pnezd > fit_as_penzd) {
    for (const std::size_t index : indices_) std::swap(point_at(index).x, point_at(index).y);
    list.warnings.emplace_back(
        "The columns were read as point, northing, easting and height. If that is wrong, add the header P,E,N,Z,D.");
  } else if (fit_as_pnezd == fit_as_penzd && fit_as_pnezd > 0) {
    list.warnings.emplace_back(
        "The columns were read as point, easting, northing and height, but would fit with the northing first too. Add "
        "the header P,E,N,Z,D or P,N,E,Z,D to say which.");
  }
}

}  // namespace cairn::waypoint_formats
