#pragma once

#include <optional>
#include <string>

#include "cairn/geo/frame.hpp"

// A national datum is fixed to its tectonic plate, and GNSS is not. PROJ's usual operations ignore the gap between
// them.
namespace cairn {

/// The date for which the gap is given. It is stated, so that the same survey always gives the same answer; the gap
/// grows by at most 7 cm a year.
inline constexpr double gnss_epoch = 2026.5;

struct DatumGap {
  /// Such as "NAD83".
  std::string datum;
  /// East and north, to the centimetre: from where the georeference puts a point to where GNSS finds it. Nothing
  /// between two plates, where the gap is about a metre but differs from place to place.
  std::optional<Vec2> offset_m;
};

/// Nothing for a datum whose drift is not known, and in a local frame.
std::optional<DatumGap> gap_from_gnss(const Georeference& georeference, Vec2 crs_point);

}  // namespace cairn
