#include "cairn/terrain/internal/placement.hpp"

#include <algorithm>
#include <array>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"

namespace cairn {
namespace {

struct Unit {
  std::string_view option;
  std::string_view plural;
  double metres;
};

constexpr std::array units{Unit{"m", "metres", 1}, Unit{"ft", "international feet", metres_per_foot},
                           Unit{"us-ft", "US survey feet", metres_per_us_foot}};

double unit_from_option(const std::string& option) {
  const auto known = std::ranges::find(units, lowercase(option), &Unit::option);
  if (known != units.end()) return known->metres;
  throw Error(ErrorCode::bad_setting, "The height unit is {}; it must be m, ft or us-ft.", excerpt(option));
}

/// A file that is silent takes its neighbours' word. Files that contradict each other are refused.
DeclaredCrs agreed_crs(const std::vector<FileExtent>& files, const LoadOptions& options, SiteFacts& facts) {
  DeclaredCrs agreed = files.front().crs;
  for (const FileExtent& file : files) {
    const DeclaredCrs& own = file.crs;
    if (options.crs.empty() && agreed.horizontal && own.horizontal && !agreed.horizontal->same_as(*own.horizontal)) {
      throw Error(ErrorCode::bad_crs, "{} is in {}, but the files before it are in {}. Load one survey at a time.",
                  file.name, own.horizontal->code_or_name(), agreed.horizontal->code_or_name());
    }
    if (options.z_unit.empty() && agreed.metres_per_height_unit && own.metres_per_height_unit &&
        std::abs(*agreed.metres_per_height_unit - *own.metres_per_height_unit) > 1e-8) {
      throw Error(ErrorCode::bad_crs, "{} has heights in {}, but the files before it in {}. Load one survey at a time.",
                  file.name, unit_name(*own.metres_per_height_unit), unit_name(*agreed.metres_per_height_unit));
    }
    agreed.complete_from(own);
  }
  const auto silent = std::ranges::find_if(files, [](const FileExtent& file) { return !file.crs.horizontal; });
  if (options.crs.empty() && agreed.horizontal && silent != files.end()) {
    facts.warnings.push_back(
        fmt::format("{} names no coordinate system, and was given that of the others.", silent->name));
  }
  return agreed;
}

DeclaredCrs overridden(const DeclaredCrs& from_files, const std::string& definition) {
  DeclaredCrs chosen;
  if (lowercase(definition) == "local") {
    chosen.problem = "a local frame was asked for";
    chosen.metres_per_unit =
        from_files.horizontal ? from_files.horizontal->metres_per_unit() : from_files.metres_per_unit;
  } else {
    chosen = parse_crs(definition);
    if (!chosen.horizontal) {
      throw Error(ErrorCode::bad_crs, "The coordinate system cannot be used: {}. Give a code such as EPSG:26912.",
                  chosen.problem);
    }
  }
  if (!chosen.metres_per_height_unit) chosen.metres_per_height_unit = from_files.metres_per_height_unit;
  return chosen;
}

Georeference georeference_off_earth(const Crs& crs, Vec2 centre, SiteFacts& facts) {
  const double radius_m = crs.ellipsoid().equatorial_radius_m;
  if (!crs.metres_per_unit()) {
    throw Error(
        ErrorCode::bad_crs,
        "The terrain is in degrees on another world ({}). Project it to metres first: gdalwarp -r bilinear "
        "-dstnodata nan -ot Float32 -t_srs \"+proj=stere +lat_0={:.2f} +lon_0={:.2f} +R={:.0f}\" IN.tif OUT.tif",
        crs.name(), centre.y, centre.x, radius_m);
  }
  std::optional<Georeference> georeference = Georeference::on_another_world(crs, centre);
  if (!georeference) {
    throw Error(ErrorCode::bad_crs,
                "The terrain is on another world, but {} cannot be a point of {}. Name its system (--crs), or take its "
                "x and y as they are (--crs local).",
                describe(centre), crs.code_or_name());
  }
  facts.warnings.push_back(
      fmt::format("The terrain is not on Earth, but on a world of radius {}, and is measured on that. It is in a local "
                  "frame: give positions as the map's own x and y.",
                  describe_distance(radius_m)));
  return std::move(*georeference);
}

/// Nothing, with the reason left in `declared`, unless the system fits the coordinates.
std::optional<Georeference> georeference_in(DeclaredCrs& declared, const Box& bounds, bool is_users_choice,
                                            SiteFacts& facts) {
  if (!declared.horizontal) return std::nullopt;
  const Crs crs = *declared.horizontal;
  if (!crs.is_on_earth()) return georeference_off_earth(crs, bounds.centre(), facts);
  const bool fits_degrees = bounds.size().x <= 180 && bounds.y.low >= -91 && bounds.y.high <= 91;
  std::optional<Georeference> georeference;
  if (crs.metres_per_unit() || fits_degrees) georeference = Georeference::create(crs, bounds.centre());

  std::string problem;
  if (!georeference) {
    problem = fmt::format("{} cannot be a point of {}", describe(bounds.centre()), crs.code_or_name());
    if (is_users_choice) throw Error(ErrorCode::bad_crs, "The coordinate system does not fit: {}.", problem);
  } else if (const auto centre = std::get<LatLon>(georeference->position_of(bounds.centre()));
             !crs.could_be_used_at(centre)) {
    problem = fmt::format("{} would put it at {}, far outside the area that system is for", crs.code_or_name(),
                          describe(centre));
    if (is_users_choice) facts.warnings.push_back(fmt::format("Check the terrain's position: {}.", problem));
  }
  if (problem.empty() || is_users_choice) return georeference;
  // A record that is wrong about the place cannot be trusted about the units.
  declared = {.problem = problem};
  return std::nullopt;
}

/// Such files are neighbours on the globe, but a world apart in their coordinates.
void refuse_antimeridian(const std::vector<FileExtent>& files, const DeclaredCrs& declared, const Box& bounds) {
  if (files.size() < 2 || !declared.horizontal) return;
  const bool is_degrees = !declared.horizontal->metres_per_unit();
  if (!is_degrees && declared.horizontal->code() != "EPSG:3857") return;
  if (bounds.size().x > (is_degrees ? 350 : 39e6)) {
    throw Error(ErrorCode::unsupported_file,
                "The files lie on both sides of the 180° meridian. Load one side, or merge them first.");
  }
}

double height_unit(const DeclaredCrs& declared, double metres_per_unit, const LoadOptions& options, SiteFacts& facts) {
  if (!options.z_unit.empty()) {
    warn_if_flattened(options.z_unit, declared.metres_per_height_unit, facts.warnings);
    return unit_from_option(options.z_unit);
  }
  if (declared.metres_per_height_unit) return *declared.metres_per_height_unit;
  if (metres_per_unit == 1) {
    facts.assumptions.emplace_back("The file does not give the unit of its heights; metres were assumed.");
  } else {
    facts.warnings.push_back(fmt::format(
        "The file does not give the unit of its heights; {} were assumed, as for x and y. If they are metres, every "
        "slope is steeper than it seems: set the height unit (--z-unit m).",
        unit_name(metres_per_unit)));
  }
  return metres_per_unit;
}

Box crop_in_crs(const std::array<double, 4>& corners, const Georeference& georeference) {
  Box given;
  given.include(Vec2{corners[0], corners[1]});
  given.include(Vec2{corners[2], corners[3]});
  if (!(given.size().x > 0 && given.size().y > 0) || !std::isfinite(given.size().x + given.size().y)) {
    throw Error(ErrorCode::bad_setting, "The bounds must be two opposite corners: lat,lon,lat,lon.");
  }
  if (!georeference.crs() || !Box{{-360, 360}, {-360, 360}}.contains(given.low())) return given;
  Box crop;
  for (const double lat_deg : {given.x.low, given.x.high}) {
    for (const double lon_deg : {given.y.low, given.y.high}) {
      const auto point = std::abs(lat_deg) <= 90 ? georeference.crs_point_of(LatLon{lat_deg, lon_deg}) : std::nullopt;
      if (!point) throw Error(ErrorCode::bad_setting, "The bounds are nowhere near the terrain. Give lat,lon,lat,lon.");
      crop.include(*point);
    }
  }
  return crop;
}

/// So far out, a metre is lost in rounding, and the terrain would seem to have no size.
void refuse_stray_coordinates(const Box& bounds) {
  if (bounds.empty()) return;
  for (const double ordinate : {bounds.x.low, bounds.x.high, bounds.y.low, bounds.y.high}) {
    if (std::abs(ordinate) < 1e15) continue;
    throw Error(ErrorCode::too_large,
                "The terrain has a coordinate of {:g}, which is probably a stray point. Crop it (--bounds).", ordinate);
  }
}

}  // namespace

std::string unit_name(double metres) {
  const auto known = std::ranges::find_if(units, [&](Unit unit) { return std::abs(unit.metres - metres) < 1e-8; });
  return known == units.end() ? fmt::format("units of {:g} m", metres) : std::string(known->plural);
}

void warn_if_flattened(const std::string& z_unit, std::optional<double> own_unit_m,
                       std::vector<std::string>& warnings) {
  const double given_m = unit_from_option(z_unit);
  if (!(own_unit_m > 1.01 * given_m)) return;
  warnings.push_back(fmt::format(
      "The terrain gives its heights in {}, but they were taken as {} (--z-unit). If the terrain is right, every slope "
      "and step is {:.1f} times as large as it seems.",
      unit_name(own_unit_m.value()), unit_name(given_m), own_unit_m.value() / given_m));
}

void check_unit(std::string_view of_what, double metres) {
  if (Interval{1e-6, 1e6}.contains(metres)) return;
  throw Error(ErrorCode::bad_crs, "The terrain gives its {} in units of {:g} m, which cannot be right.", of_what,
              metres);
}

Vec2 shift_in_crs(Vec2 east_north_m, const Placement& placement) {
  if (!(norm(east_north_m) <= 1000)) throw Error(ErrorCode::bad_setting, "The offset may be at most 1,000 m.");
  const Georeference& georeference = placement.georeference;
  if (!georeference.crs()) return east_north_m / placement.metres_per_unit();
  const Vec2 centre = placement.bounds.centre();
  const LatLon target = moved(std::get<LatLon>(georeference.position_of(centre)), east_north_m);
  return georeference.crs_point_of(target).value_or(centre) - centre;
}

Vec2 map_metres_per_unit(const Georeference& georeference, Vec2 near) {
  const std::optional<double> nominal = georeference.metres_per_unit();
  const auto along = [&](Vec2 axis) {
    const double on_ground = georeference.length_m(near, axis);
    // Through a float, to lose PROJ's last digits, on which C libraries differ.
    return nominal && std::abs(on_ground / *nominal - 1) < 0.02 ? *nominal : static_cast<float>(on_ground);
  };
  return {along({1, 0}), along({0, 1})};
}

Vec2 cell_size_in_crs(double cell_m, const Georeference& georeference, Vec2 near) {
  const auto side = [&](double metres_per_unit) {
    const double exact = cell_m / metres_per_unit;
    if (metres_per_unit == georeference.metres_per_unit()) return exact;
    return parse_number(fmt::format("{:.3g}", exact)).value_or(exact);
  };
  const Vec2 metres_per_unit = map_metres_per_unit(georeference, near);
  return {side(metres_per_unit.x), side(metres_per_unit.y)};
}

Vec2 Placement::metres_per_unit() const {
  return {georeference.length_m(bounds.centre(), {1, 0}), georeference.length_m(bounds.centre(), {0, 1})};
}

Frame Placement::frame(Lattice lattice, GridSize size) const {
  lattice.origin = lattice.origin + shift;
  return {georeference, lattice, size};
}

Placement place(const std::vector<FileExtent>& files, const LoadOptions& options) {
  if (options.cell_m && !Interval{0.1, 10'000}.contains(*options.cell_m)) {
    throw Error(ErrorCode::bad_setting, "The cell size is {} m; it must be from 0.1 to 10,000.", *options.cell_m);
  }
  Placement placement{.crop = Box::everywhere()};
  SiteFacts& facts = placement.facts;
  for (const FileExtent& file : files) placement.bounds.include(file.bounds);

  DeclaredCrs declared = agreed_crs(files, options, facts);
  if (!options.crs.empty()) {
    declared = overridden(declared, options.crs);
  } else if (!declared.horizontal && files.front().could_be_degrees &&
             Box{{-180, 360}, {-90, 90}}.contains(placement.bounds.centre())) {
    declared.horizontal = parse_crs("EPSG:4326").horizontal;
    facts.warnings.emplace_back(
        "The file names no coordinate system, but its coordinates look like degrees; WGS 84 was assumed.");
  }

  refuse_antimeridian(files, declared, placement.bounds);

  double metres_per_unit = 1;
  if (auto georeference = georeference_in(declared, placement.bounds, !options.crs.empty(), facts)) {
    placement.georeference = std::move(*georeference);
    metres_per_unit = declared.horizontal.value().metres_per_unit().value_or(1);
    if (placement.georeference.crs() && !placement.georeference.datum_shift().accuracy_m) {
      facts.warnings.emplace_back(
          "PROJ knows no shift from this datum to that of GNSS, so the terrain may be tens of metres out. Check it "
          "against a known point, and name the system (--crs) or move it (--offset-m).");
    }
  } else {
    // One unit for all three axes keeps slopes true even if it is the wrong one.
    metres_per_unit = declared.metres_per_unit.value_or(declared.metres_per_height_unit.value_or(1));
    placement.georeference = Georeference::local(metres_per_unit);
    facts.warnings.push_back(fmt::format(
        "The terrain has no usable coordinate system (CRS): {}. It is in a local frame, with x and y taken as {}. To "
        "use latitude and longitude, name the system (--crs).",
        declared.problem, unit_name(metres_per_unit)));
  }
  placement.metres_per_height_unit = height_unit(declared, metres_per_unit, options, facts);
  check_unit("x and y", metres_per_unit);
  check_unit("heights", placement.metres_per_height_unit);

  if (options.bounds) {
    const Position centre = placement.georeference.position_of(placement.bounds.centre());
    placement.crop = crop_in_crs(*options.bounds, placement.georeference);
    placement.bounds = placement.bounds.within(placement.crop);
    if (placement.bounds.empty()) {
      throw Error(ErrorCode::bad_setting, "The bounds miss the terrain, whose centre is {}.", describe(centre));
    }
  }
  refuse_stray_coordinates(placement.bounds);
  if (options.offset_m) placement.shift = shift_in_crs({(*options.offset_m)[0], (*options.offset_m)[1]}, placement);
  return placement;
}

void check_site_size(Vec2 cell_counts, Vec2 cell_m) {
  const Vec2 size_m = cell_counts * cell_m;
  if (!(size_m.x <= max_site_extent_m && size_m.y <= max_site_extent_m)) {
    throw Error(ErrorCode::too_large, "The terrain spans {} by {}, and the limit is {} a side. Crop it (--bounds).",
                describe_distance(size_m.x), describe_distance(size_m.y), describe_distance(max_site_extent_m));
  }
  if (const double cells = cell_counts.x * cell_counts.y; cells > max_site_cells) {
    const double fitting_cell_m = std::ceil(std::sqrt(cells / max_site_cells) * 1.01) * std::max(cell_m.x, cell_m.y);
    throw Error(ErrorCode::too_large,
                "The terrain spans {} by {}, which is {} cells; the limit is {}. Use coarser cells (--cell-m {:.3g}) "
                "or crop it (--bounds).",
                describe_distance(size_m.x), describe_distance(size_m.y), with_thousands(cells),
                with_thousands(max_site_cells), fitting_cell_m);
  }
}

}  // namespace cairn
