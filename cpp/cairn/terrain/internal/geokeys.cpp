#include "cairn/terrain/internal/geokeys.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include <fmt/ranges.h>
#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geovalues.h>
#include <proj_experimental.h>

#include "cairn/base/text.hpp"

namespace cairn {
namespace {

/// The directory is a header and then entries, four numbers each: key, where the value is, count, value or offset.
constexpr std::size_t entry_size = 4;

std::optional<int> short_value(const GeoKeys& keys, geokey_t key) {
  for (std::size_t at = entry_size; at + entry_size <= keys.directory.size(); at += entry_size) {
    if (keys.directory[at] == key && keys.directory[at + 1] == 0) return keys.directory[at + 3];
  }
  return std::nullopt;
}

/// The key's value if it is an EPSG code, and not "undefined" or "user-defined".
std::optional<int> code(const GeoKeys& keys, geokey_t key) {
  const std::optional<int> value = short_value(keys, key);
  return value && *value > 0 && *value < KvUserDefined ? value : std::nullopt;
}

DeclaredCrs catalogued(int epsg_code) { return parse_crs(fmt::format("EPSG:{}", epsg_code)); }

struct LinearUnit {
  const char* name = nullptr;
  double metres = 0;
};

std::optional<LinearUnit> linear_unit(const GeoKeys& keys, geokey_t key) {
  const std::optional<int> unit_code = code(keys, key);
  LinearUnit unit;
  const char* category = nullptr;
  const bool is_length = unit_code &&
                         proj_uom_get_info_from_database(proj_context(), "EPSG", std::to_string(*unit_code).c_str(),
                                                         &unit.name, &unit.metres, &category) != 0 &&
                         std::string_view(category) == "linear";
  return is_length ? std::optional(unit) : std::nullopt;
}

/// Writers pad the directory with empty keys and miscount it, and libgeotiff rejects the whole for one such entry.
std::vector<std::uint16_t> sound_entries(const GeoKeys& keys) {
  constexpr std::size_t most_keys = 99;
  std::vector<std::uint16_t> sound{1, 1, 0, 0};
  for (std::size_t at = entry_size; at + entry_size <= keys.directory.size() && sound[3] < most_keys;
       at += entry_size) {
    const std::uint16_t* entry = &keys.directory[at];
    const bool is_short = entry[1] == 0 && entry[2] == 1;
    const bool is_double = entry[1] == GeoKeys::doubles_tag && std::size_t{entry[2]} + entry[3] <= keys.doubles.size();
    if (entry[0] == 0 || !(is_short || is_double)) continue;
    sound.insert(sound.end(), entry, entry + entry_size);
    ++sound[3];
  }
  return sound;
}

/// libgeotiff prints these, and their quotients, in full into a short buffer. Nothing if one that is used is absurd.
std::optional<std::vector<double>> printable_doubles(std::span<const std::uint16_t> directory,
                                                     std::vector<double> doubles) {
  for (std::size_t at = entry_size; at < directory.size(); at += entry_size) {
    if (directory[at + 1] != GeoKeys::doubles_tag) continue;
    for (double& value : std::span(doubles).subspan(directory[at + 3], directory[at + 2])) {
      if (!(std::abs(value) < 1e10)) return std::nullopt;
      if (std::abs(value) < 1e-12) value = 0;
    }
  }
  return doubles;
}

/// libgeotiff's PROJ strings for other projections lose parameters, which can move a site by kilometres.
constexpr auto faithful_projections = std::to_array<short>(
    {CT_TransverseMercator, CT_Mercator, CT_LambertConfConic_2SP, CT_LambertConfConic_1SP, CT_LambertAzimEqualArea,
     CT_AlbersEqualArea, CT_AzimuthalEquidistant, CT_Stereographic, CT_PolarStereographic, CT_ObliqueStereographic,
     CT_CassiniSoldner, CT_Equirectangular, CT_Sinusoidal, CT_Orthographic});

/// The EPSG code of the geographic system. For the older datums it is the datum's own code less 2000.
std::optional<int> geographic_code(const GeoKeys& keys) {
  const int datum = code(keys, GeogGeodeticDatumGeoKey).value_or(0);
  if (const auto given = code(keys, GeographicTypeGeoKey)) return given;
  return datum > 6100 && datum < 6800 ? std::optional(datum - 2000) : std::nullopt;
}

/// The PROJ string of a system that is spelled out key by key.
std::string spelled_out(const GeoKeys& keys) {
  std::vector<std::uint16_t> directory = sound_entries(keys);
  std::optional<std::vector<double>> doubles = printable_doubles(directory, keys.doubles);
  if (!doubles) return "";
  const std::unique_ptr<ST_TIFF, decltype(&ST_Destroy)> tags(ST_Create(), ST_Destroy);
  ST_SetKey(tags.get(), GeoKeys::directory_tag, static_cast<int>(directory.size()), STT_SHORT, directory.data());
  if (!doubles->empty()) {
    ST_SetKey(tags.get(), GeoKeys::doubles_tag, static_cast<int>(doubles->size()), STT_DOUBLE, doubles->data());
  }

  const std::unique_ptr<GTIF, decltype(&GTIFFree)> geotiff(GTIFNewSimpleTags(tags.get()), GTIFFree);
  if (!geotiff) return "";
  GTIFAttachPROJContext(geotiff.get(), proj_context());
  GTIFDefn definition{};
  if (GTIFGetDefn(geotiff.get(), &definition) == 0) return "";
  const std::unique_ptr<char, decltype(&GTIFFreeMemory)> text(GTIFGetProj4Defn(&definition), GTIFFreeMemory);
  if (!text || (definition.Model == ModelTypeProjected &&
                std::ranges::count(faithful_projections, definition.CTProjection) == 0)) {
    return "";
  }
  std::string spelled = text.get();
  if (definition.CTProjection == CT_ObliqueStereographic) {
    spelled = replace_all(spelled, "+proj=stere ", "+proj=sterea ");
  }
  if (definition.CTProjection == CT_Equirectangular) {
    // On an ellipsoid, versions of PROJ differ by kilometres. That matters only on Earth, where the terrain is placed.
    const bool is_earth = definition.SemiMajor > 6.3e6;
    if (is_earth && definition.SemiMinor != definition.SemiMajor) return "";
    // libgeotiff takes the origin for the standard parallel. Of two values for one parameter, PROJ uses the first.
    spelled =
        replace_all(spelled, "+proj=eqc ",
                    fmt::format("+proj=eqc +lat_0={} +lat_ts={} ", definition.ProjParm[0], definition.ProjParm[2]));
  }
  if (definition.TOWGS84Count > 0) {
    spelled +=
        fmt::format(" +towgs84={}",
                    fmt::join(std::span(definition.TOWGS84, static_cast<std::size_t>(definition.TOWGS84Count)), ","));
  }
  return spelled;
}

/// ArcGIS puts the whole WKT in a citation when the keys cannot express its system.
DeclaredCrs esri_citation(const GeoKeys& keys) {
  constexpr std::string_view marker = "ESRI PE String = ";
  const std::size_t start = keys.ascii.find(marker);
  if (start == std::string::npos) return {};
  return parse_crs(
      std::string_view(keys.ascii).substr(start + marker.size(), keys.ascii.find('|', start) - start - marker.size()));
}

DeclaredCrs user_defined(const GeoKeys& keys) {
  if (DeclaredCrs cited = esri_citation(keys); cited.horizontal) return cited;
  DeclaredCrs declared = parse_crs(spelled_out(keys));
  if (!declared.horizontal) return {.problem = "its GeoTIFF keys do not describe a projection that Cairn can follow"};
  // A PROJ string keeps only the ellipsoid, which would lose the datum shift.
  const std::optional<int> datum_code = geographic_code(keys);
  if (const auto datum = datum_code ? catalogued(*datum_code).horizontal : std::nullopt) {
    if (const auto crs = own(proj_crs_alter_geodetic_crs(proj_context(), declared.horizontal->get(), datum->get()))) {
      declared.horizontal.emplace(crs);
    }
  }
  return declared;
}

DeclaredCrs horizontal_crs(const GeoKeys& keys) {
  // A projected system wins: the geographic key beside it only names its datum.
  if (const auto projected = code(keys, ProjectedCSTypeGeoKey)) return catalogued(*projected);
  const bool is_projected = short_value(keys, GTModelTypeGeoKey) == ModelTypeProjected ||
                            code(keys, ProjCoordTransGeoKey) || code(keys, ProjectionGeoKey);
  const std::optional<int> geographic = code(keys, GeographicTypeGeoKey);
  if (geographic && !is_projected) return catalogued(*geographic);
  return short_value(keys, GTModelTypeGeoKey) || is_projected ? user_defined(keys) : esri_citation(keys);
}

}  // namespace

DeclaredCrs GeoKeys::crs() const {
  DeclaredCrs declared = horizontal_crs(*this);
  if (const auto unit = linear_unit(*this, ProjLinearUnitsGeoKey)) {
    declared.metres_per_unit = unit->metres;
    // Surveys in feet often carry the code of the same projection in metres, and correct it with this key.
    const auto own_unit = declared.horizontal ? declared.horizontal->metres_per_unit() : std::nullopt;
    if (declared.horizontal && own_unit && std::abs(*own_unit - unit->metres) > 1e-9) {
      declared.horizontal.emplace(own(proj_crs_alter_cs_linear_unit(proj_context(), declared.horizontal->get(),
                                                                    unit->name, unit->metres, nullptr, nullptr)));
    }
  }
  if (const auto unit = linear_unit(*this, VerticalUnitsGeoKey)) {
    declared.metres_per_height_unit = unit->metres;
  } else if (const auto vertical = code(*this, VerticalCSTypeGeoKey)) {
    declared.complete_from({.metres_per_height_unit = catalogued(*vertical).metres_per_height_unit});
  }
  return declared;
}

bool GeoKeys::has_epsg_code() const { return code(*this, ProjectedCSTypeGeoKey).has_value(); }

bool GeoKeys::has_vertical_crs() const {
  return std::ranges::any_of(std::array{VerticalCSTypeGeoKey, VerticalDatumGeoKey, VerticalUnitsGeoKey},
                             [&](geokey_t key) { return short_value(*this, key).value_or(0) != 0; });
}

bool GeoKeys::pixel_is_point() const { return short_value(*this, GTRasterTypeGeoKey) == RasterPixelIsPoint; }

}  // namespace cairn
