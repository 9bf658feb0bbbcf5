#include "cairn/geo/crs.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <proj_experimental.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn {
namespace {

constexpr std::string_view nameless = "a user-defined system";

/// A bound system is another one with its own datum shift attached.
ProjHandle unbound(const ProjHandle& crs) {
  return proj_get_type(crs.get()) == PJ_TYPE_BOUND_CRS ? own(proj_get_source_crs(proj_context(), crs.get())) : crs;
}

std::optional<double> axis_unit(const ProjHandle& crs, int axis) {
  const ProjHandle axes = own(proj_crs_get_coordinate_system(proj_context(), unbound(crs).get()));
  if (!axes || axis >= proj_cs_get_axis_count(proj_context(), axes.get())) return std::nullopt;
  double factor = 0;
  proj_cs_get_axis_info(proj_context(), axes.get(), axis, nullptr, nullptr, nullptr, &factor, nullptr, nullptr,
                        nullptr);
  return factor > 0 ? std::optional(factor) : std::nullopt;
}

std::string code_of(PJ* crs) {
  const char* authority = proj_get_id_auth_name(crs, 0);
  return authority == nullptr ? "" : fmt::format("{}:{}", authority, proj_get_id_code(crs, 0));
}

/// Esri's .prj files and many WKT records describe a catalogued system without giving its code.
std::string identify(PJ* crs) {
  constexpr int same_but_for_names = 70;
  int* confidence = nullptr;
  PJ_OBJ_LIST* matches = proj_identify(proj_context(), crs, "EPSG", nullptr, &confidence);
  const int count = matches == nullptr ? 0 : proj_list_get_count(matches);
  const bool is_sure =
      count > 0 && confidence[0] >= same_but_for_names && (count == 1 || confidence[1] < confidence[0]);
  std::string code = is_sure ? code_of(own(proj_list_get(proj_context(), matches, 0)).get()) : "";
  proj_int_list_destroy(confidence);
  proj_list_destroy(matches);
  return code;
}

ProjHandle create(std::string_view definition) {
  if (proj_context_get_database_path(proj_context()) == nullptr) {
    throw Error(ErrorCode::internal, "PROJ cannot open its database. Set PROJ_DATA to the folder of its proj.db.");
  }
  std::string text(trim(without_byte_order_mark(definition)));
  if (text.empty()) return nullptr;
  if (is_digit(text.front())) text.insert(0, "EPSG:");
  if (lowercase(text).starts_with("epsg")) text = "EPSG:" + std::string(trim(text.substr(4), ": "));
  if (text.starts_with('+')) text += " +type=crs";
  // PROJ takes other text for a name and picks the nearest, so that a typo would move the terrain.
  if (text.find_first_of(":[=") == std::string::npos) return nullptr;
  return own(proj_create(proj_context(), text.c_str()));
}

}  // namespace

Crs::Crs(ProjHandle horizontal) : object_(std::move(horizontal)), code_(code_of(unbound(object_).get())) {
  // A nameless system matches any catalogued one with the same projection, whatever its datum.
  if (code_.empty() && name() != nameless) code_ = identify(unbound(object_).get());
}

std::string Crs::name() const {
  const std::string given = proj_get_name(object_.get());
  return given == "unknown" || given == "unnamed" ? std::string(nameless) : given;
}

std::optional<int> Crs::exact_epsg() const {
  const ProjHandle catalogued = code_.starts_with("EPSG:") ? create(code_) : nullptr;
  if (!catalogued || !same_as(Crs(catalogued))) return std::nullopt;
  return static_cast<int>(parse_number(code_.substr(5)).value_or(0));
}

std::string Crs::wkt(PJ_WKT_TYPE dialect) const {
  constexpr std::array<const char*, 2> options{"MULTILINE=NO", nullptr};
  const char* text = proj_as_wkt(proj_context(), get(), dialect, options.data());
  if (text == nullptr) throw Error(ErrorCode::bad_crs, "{} cannot be written as WKT.", name());
  return text;
}

std::optional<double> Crs::metres_per_unit() const {
  return proj_get_type(unbound(object_).get()) == PJ_TYPE_PROJECTED_CRS ? axis_unit(object_, 0) : std::nullopt;
}

Ellipsoid Crs::ellipsoid() const {
  Ellipsoid shape;
  proj_ellipsoid_get_parameters(proj_context(), own(proj_get_ellipsoid(proj_context(), unbound(object_).get())).get(),
                                &shape.equatorial_radius_m, &shape.polar_radius_m, nullptr, nullptr);
  return shape;
}

bool Crs::is_on_earth() const { return std::abs(ellipsoid().equatorial_radius_m / 6'378'137 - 1) < 0.01; }

bool Crs::same_as(const Crs& other) const {
  const bool same_code = !code_.empty() && code_ == other.code_ && metres_per_unit() == other.metres_per_unit();
  return same_code || proj_is_equivalent_to(get(), other.get(), PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS) != 0;
}

bool Crs::could_be_used_at(LatLon place) const {
  const ProjHandle catalogued = create(code_);
  Box area;
  if (!catalogued || !metres_per_unit() ||
      proj_get_area_of_use(proj_context(), catalogued.get(), &area.x.low, &area.y.low, &area.x.high, &area.y.high,
                           nullptr) == 0) {
    return true;
  }
  if (area.x.high < area.x.low) area.x.high += 360;
  // Countries stretch one UTM zone over several, and some agencies carry a northern zone across the equator.
  const bool is_utm = std::string_view(proj_get_name(catalogued.get())).find("UTM") != std::string_view::npos;
  const Vec2 margin_deg = is_utm ? Vec2{20, 180} : Vec2{3, 2};
  return std::abs(std::remainder(place.lon_deg - area.centre().x, 360)) <= area.size().x / 2 + margin_deg.x &&
         std::abs(place.lat_deg - area.centre().y) <= area.size().y / 2 + margin_deg.y;
}

void DeclaredCrs::complete_from(const DeclaredCrs& other) {
  if (!horizontal) horizontal = other.horizontal;
  if (!metres_per_unit) metres_per_unit = other.metres_per_unit;
  if (!metres_per_height_unit) metres_per_height_unit = other.metres_per_height_unit;
}

DeclaredCrs parse_crs(std::string_view definition) {
  DeclaredCrs declared;
  ProjHandle crs = create(definition);
  if (!crs || proj_is_crs(crs.get()) == 0) {
    declared.problem = fmt::format("{} is not one that PROJ knows", excerpt(definition));
    return declared;
  }
  if (proj_get_type(crs.get()) == PJ_TYPE_COMPOUND_CRS) {
    declared.metres_per_height_unit = axis_unit(own(proj_crs_get_sub_crs(proj_context(), crs.get(), 1)), 0);
    crs = own(proj_crs_get_sub_crs(proj_context(), crs.get(), 0));
  }
  switch (proj_get_type(unbound(crs).get())) {
    case PJ_TYPE_PROJECTED_CRS:
    case PJ_TYPE_GEOGRAPHIC_2D_CRS:
    case PJ_TYPE_GEOGRAPHIC_3D_CRS:
      if (const auto height_unit = axis_unit(crs, 2)) {
        declared.metres_per_height_unit = height_unit;
        crs = own(proj_crs_demote_to_2D(proj_context(), nullptr, crs.get()));
      }
      declared.horizontal.emplace(crs);
      break;
    case PJ_TYPE_VERTICAL_CRS:
      declared.metres_per_height_unit = axis_unit(crs, 0);
      declared.problem = "it names only a system of heights";
      break;
    case PJ_TYPE_ENGINEERING_CRS:
      declared.metres_per_unit = axis_unit(crs, 0);
      declared.problem = "it names only a local grid";
      break;
    default:
      declared.problem = fmt::format("{} is geocentric or otherwise not a map", excerpt(proj_get_name(crs.get())));
  }
  return declared;
}

std::vector<CrsEntry> search_crs(std::string_view query, std::size_t most) {
  static const std::vector<CrsEntry> catalogue = [] {
    std::vector<CrsEntry> entries;
    int count = 0;
    PROJ_CRS_INFO** list = proj_get_crs_info_list_from_database(proj_context(), "EPSG", nullptr, &count);
    for (const PROJ_CRS_INFO* crs : std::span(list, static_cast<std::size_t>(count))) {
      if (crs->deprecated != 0 || (crs->type != PJ_TYPE_PROJECTED_CRS && crs->type != PJ_TYPE_GEOGRAPHIC_2D_CRS)) {
        continue;
      }
      entries.push_back(
          {fmt::format("EPSG:{}", crs->code), crs->name, crs->area_name != nullptr ? crs->area_name : ""});
    }
    proj_crs_info_list_destroy(list);
    // The shortest name is usually the one meant. A system is listed once for each of its uses.
    std::ranges::stable_sort(entries, {},
                             [](const CrsEntry& entry) { return std::pair(entry.name.size(), entry.code); });
    entries.erase(std::ranges::unique(entries, {}, &CrsEntry::code).begin(), entries.end());
    return entries;
  }();

  const std::string lower_query = lowercase(query);
  const auto words = split(lower_query, " ,/");
  const auto holds_every_word = [&](const std::string& text) {
    return std::ranges::all_of(words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
  };
  std::array<std::vector<CrsEntry>, 3> by_rank;
  for (const CrsEntry& entry : catalogue) {
    const std::string code = lowercase(entry.code);
    const std::string title = code + " " + lowercase(entry.name);
    if (words.size() == 1 && (code == words[0] || code.substr(5) == words[0])) {
      by_rank[0].push_back(entry);
    } else if (holds_every_word(title)) {
      by_rank[1].push_back(entry);
    } else if (holds_every_word(title + " " + lowercase(entry.area))) {
      by_rank[2].push_back(entry);
    }
  }
  std::vector<CrsEntry> found;
  for (const auto& entries : by_rank) found.insert(found.end(), entries.begin(), entries.end());
  found.resize(std::min(found.size(), most));
  return found;
}

}  // namespace cairn
