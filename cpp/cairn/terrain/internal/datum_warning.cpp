#include "cairn/terrain/internal/datum_warning.hpp"

#include <fmt/format.h>

#include "cairn/geo/datum.hpp"
#include "cairn/terrain/internal/placement.hpp"

namespace cairn {
namespace {

constexpr std::string_view opening = "The terrain's datum";
constexpr std::string_view measure =
    "Check it against a known point before a rover drives on it, and move the terrain (--offset-m).";
constexpr double least_gap_m = 1;
/// EPSG gives 1 or 2 m for a shift between any two datums that are really the same.
constexpr double worst_usual_accuracy_m = 2;

bool is_whole(Vec2 cells) { return norm({std::remainder(cells.x, 1), std::remainder(cells.y, 1)}) < 1e-6; }

}  // namespace

void warn_of_datum(const Georeference& georeference, Vec2 near, SiteFacts& facts) {
  const std::optional<DatumGap> gap = gap_from_gnss(georeference, near);
  const double accuracy_m = georeference.datum_shift().accuracy_m.value_or(0);
  std::vector<std::string>& warnings = facts.warnings;
  if (!gap) {
    if (accuracy_m <= worst_usual_accuracy_m) return;
    warnings.push_back(fmt::format("{} is tied to that of GNSS only to {:g} m. {}", opening, accuracy_m, measure));
  } else if (!gap->offset_m) {
    warnings.push_back(
        fmt::format("{}, {}, is about a metre from that of GNSS, by an amount that differs from place to "
                    "place. {}",
                    opening, gap->datum, measure));
  } else if (const Vec2 offset_m = *gap->offset_m; norm(offset_m) >= least_gap_m) {
    facts.datum_offset_m = offset_m;
    warnings.push_back(
        fmt::format("{}, {}, is {:.1f} m from that of GNSS in {}, so a rover would drive that far from the ground that "
                    "was checked. "
                    "Move the terrain (--offset-m {:.2f},{:.2f}), unless the rover's RTK base is on this datum too.",
                    opening, gap->datum, norm(offset_m), std::floor(gnss_epoch), offset_m.x, offset_m.y));
  }
}

void warn_of_datum(Site& site) { warn_of_datum(site.frame.georeference(), site.facts.bounds.centre(), site.facts); }

std::string unknown_datum_warning() {
  return fmt::format("{} is not recorded, and a survey in Web Mercator is often a metre or two from that of GNSS. {}",
                     opening, measure);
}

void warn_of_datum_if_unmoved(Site& site) {
  // A survey's cells are counted from the origin of its CRS, and a raster's lie evenly about its middle.
  const Lattice& lattice = site.frame.lattice();
  const Vec2 middle = site.frame.georeference().record().near;
  if (is_whole(lattice.to_grid({}) * 2) || is_whole(lattice.to_grid(middle) * 2)) warn_of_datum(site);
}

void move_site(Site& site, Vec2 east_north_m) {
  SiteFacts& facts = site.facts;
  const Placement placement{.georeference = site.frame.georeference(), .bounds = facts.bounds};
  const Vec2 shift = shift_in_crs(east_north_m, placement);
  Lattice lattice = site.frame.lattice();
  lattice.origin = lattice.origin + shift;
  site.frame = {placement.georeference, lattice, site.size()};
  facts.bounds = facts.bounds.moved_by(shift);
  if (site.nodes) {
    for (auto& [x, y, z] : site.nodes->points) {
      x += shift.x;
      y += shift.y;
    }
  }
  facts.datum_offset_m.reset();
  std::erase_if(facts.warnings, [](std::string_view warning) { return warning.starts_with(opening); });
}

}  // namespace cairn
