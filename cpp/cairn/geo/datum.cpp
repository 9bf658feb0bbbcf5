#include "cairn/geo/datum.hpp"

#include <algorithm>
#include <array>

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"

namespace cairn {
namespace {

struct Drift {
  std::string_view name;
  /// Parts of the names that its datums have in EPSG's and Esri's catalogues, as `letters_of` gives them.
  std::string_view datums;
  /// For PROJ: from the ITRF, which WGS 84 follows to a few centimetres, to the datum. Empty between two plates.
  std::string_view operation;
  /// Degrees east, from 0 to 360, and north.
  Box area = Box::everywhere();
};

constexpr std::string_view nad83 = "nad83 nad1983 northamerican1983 northamericandatum1983 northamericandatumof1983";
constexpr std::string_view nzgd2000 = "nzgd2000 newzealandgeodeticdatum2000";

/// The first that fits is taken. Surveys that say only NAD83 are made on its latest realisation, and Canada's differ
/// from that by centimetres. NZGD2000 is the ITRF of the year 2000, and its rates are those of the Australian and the
/// Pacific plate in the ITRF2014 plate motion model.
const auto& drifts() {
  static const auto table = std::to_array<Drift>({
      {"NAD83", nad83, "urn:ogc:def:coordinateOperation:EPSG::7809", {{140, 150}, {10, 25}}},
      {"NAD83", nad83, "urn:ogc:def:coordinateOperation:EPSG::7808", {{150, 210}, {-20, 32}}},
      {"NAD83", nad83, "urn:ogc:def:coordinateOperation:EPSG::8970"},
      {"ETRS89",
       "etrs etrf europeanterrestrialreference reseaugeodesiquefrancais1993 rgf1993 rgf93 sweref99 irenet95 "
       "retedinamicanazionale2008 swissterrestrialreference",
       "urn:ogc:def:coordinateOperation:EPSG::8405"},
      {"GDA94", "gda94 gda1994 geocentricdatumofaustralia1994", "urn:ogc:def:coordinateOperation:EPSG::9682"},
      {"GDA2020", "gda2020 geocentricdatumofaustralia2020", "urn:ogc:def:coordinateOperation:EPSG::8049"},
      {"NZGD2000",
       nzgd2000,
       "+proj=helmert +drx=-0.001510 +dry=-0.001182 +drz=-0.001215 +t_epoch=2000 +convention=position_vector",
       {{172, 176.2}, {-39.5, -34}}},
      {"NZGD2000",
       nzgd2000,
       "+proj=helmert +drx=0.000409 +dry=-0.001047 +drz=0.002169 +t_epoch=2000 +convention=position_vector",
       {{169.5, 185}, {-53, -43.3}}},
      {"NZGD2000", nzgd2000, ""},
  });
  return table;
}

/// In lower case, and with its digits.
std::string letters_of(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase_if(letters, [](char c) { return !is_letter(c) && !is_digit(c); });
  return letters;
}

const Drift* drift_of(PJ* geodetic_crs, LatLon place) {
  const ProjHandle datum = own(proj_crs_get_datum_forced(proj_context(), geodetic_crs));
  if (!datum) return nullptr;
  const std::string name = letters_of(proj_get_name(datum.get()));
  const auto found = std::ranges::find_if(drifts(), [&](const Drift& drift) {
    const auto is_in_name = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    return drift.area.contains({std::fmod(place.lon_deg + 360, 360), place.lat_deg}) &&
           std::ranges::any_of(split(drift.datums, " "), is_in_name);
  });
  return found == drifts().end() ? nullptr : &*found;
}

/// Where GNSS finds a point of `crs`. Nothing if PROJ cannot say.
std::optional<LatLon> by_gnss(const Crs& crs, PJ* geodetic_crs, Vec2 crs_point, const Drift& drift) {
  PJ_CONTEXT* const context = proj_context();
  const ProjHandle declared = own(proj_create_crs_to_crs_from_pj(context, crs.get(), geodetic_crs, nullptr, nullptr));
  const ProjHandle to_degrees_east =
      declared ? own(proj_normalize_for_visualization(context, declared.get())) : nullptr;
  const ProjHandle to_geocentric = own(proj_create(context, "+proj=cart +ellps=GRS80"));
  const ProjHandle from_itrf = own(proj_create(context, std::string(drift.operation).c_str()));
  if (!to_degrees_east || !to_geocentric || !from_itrf) return std::nullopt;

  const PJ_XY own_deg = proj_trans(to_degrees_east.get(), PJ_FWD, proj_coord(crs_point.x, crs_point.y, 0, HUGE_VAL)).xy;
  PJ_COORD point = proj_coord(to_radians(own_deg.x), to_radians(own_deg.y), 0, gnss_epoch);
  point = proj_trans(from_itrf.get(), PJ_INV, proj_trans(to_geocentric.get(), PJ_FWD, point));
  const PJ_LP radians = proj_trans(to_geocentric.get(), PJ_INV, point).lp;
  const LatLon place{to_degrees(radians.phi), to_degrees(radians.lam)};
  return place.is_valid() ? std::optional(place) : std::nullopt;
}

}  // namespace

std::optional<DatumGap> gap_from_gnss(const Georeference& georeference, Vec2 crs_point) {
  const std::optional<Crs>& crs = georeference.crs();
  if (!crs) return std::nullopt;
  const auto placed = std::get<LatLon>(georeference.position_of(crs_point));
  const ProjHandle geodetic_crs = own(proj_crs_get_geodetic_crs(proj_context(), crs->get()));
  const Drift* drift = geodetic_crs ? drift_of(geodetic_crs.get(), placed) : nullptr;
  if (drift == nullptr) return std::nullopt;
  if (drift->operation.empty()) return DatumGap{std::string(drift->name)};
  const std::optional<LatLon> found = by_gnss(*crs, geodetic_crs.get(), crs_point, *drift);
  if (!found) return std::nullopt;
  const Vec2 offset_m = east_north_m(placed, *found);
  return DatumGap{std::string(drift->name), Vec2{round_to(offset_m.x, 100), round_to(offset_m.y, 100)}};
}

}  // namespace cairn
