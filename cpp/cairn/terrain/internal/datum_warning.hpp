#pragma once

#include "cairn/terrain/site.hpp"

// Telling the user that a site is not where GNSS finds its ground.
namespace cairn {

/// Adds a warning if the gap is a metre or more, and the offset that closes it if that is known.
void warn_of_datum(const Georeference& georeference, Vec2 near, SiteFacts& facts);
void warn_of_datum(Site& site);

/// For terrain that was reprojected, and does not say from what.
std::string unknown_datum_warning();

/// The same for a site file that does not say whether its user gave an offset. It warns only if the cells show that
/// they were not moved.
void warn_of_datum_if_unmoved(Site& site);

/// Moves a finished site by the user's offset, which ends the warning.
void move_site(Site& site, Vec2 east_north_m);

}  // namespace cairn
