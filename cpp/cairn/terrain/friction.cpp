#include "cairn/terrain/friction.hpp"

#include <numbers>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/geo/projection_mesh.hpp"
#include "cairn/terrain/raster/height_scale.hpp"
#include "cairn/terrain/raster/raster.hpp"

namespace cairn {
namespace {

constexpr double max_friction_pixels = 200e6;
constexpr int most_samples_a_side = 8;

std::unique_ptr<Raster> open_friction(const FileTree& files) {
  std::vector<std::string> paths = files.paths();
  std::erase_if(paths, is_sidecar);
  if (paths.size() != 1) {
    throw Error(ErrorCode::bad_usage, "Friction is one GeoTIFF, and {} files were given.", paths.size());
  }
  return in_file(file_name_of(paths.front()), [&] {
    const std::string mark = files.open(paths.front())->read(0, 2);
    if (mark != "II" && mark != "MM") {
      throw Error(ErrorCode::unsupported_file, "Friction must be a GeoTIFF. Convert it: gdal_translate FILE out.tif");
    }
    return open_geotiff(files, Sidecars(files), paths.front());
  });
}

/// Where the corner of each of the site's cells lies among the raster's pixels.
ProjectionMesh mesh_onto(const Raster& raster, const Site& site, std::vector<std::string>& warnings) {
  const std::optional<Crs>& own = raster.crs.horizontal;
  std::optional<Georeference> georeference;
  if (own && !site.frame.is_local()) {
    georeference = Georeference::create(*own, raster.lattice.bounds(raster.size).centre());
    if (!georeference) {
      throw Error(ErrorCode::bad_crs, "{}: its coordinates do not fit {}.", raster.name, own->code_or_name());
    }
  } else if (!site.frame.is_local()) {
    warnings.push_back(
        fmt::format("{} names no coordinate system, and was taken to be in the terrain's.", raster.name));
  }
  // In one system, going by way of GNSS's datum could only add error.
  if (georeference && own->same_as(site.frame.georeference().crs().value())) georeference.reset();
  return {site.size(), [&](Cell corner) {
            const Vec2 point =
                georeference
                    ? georeference->crs_point_of(site.frame.position_of(as_vector(corner))).value_or(Vec2{NAN, NAN})
                    : site.frame.lattice().to_crs(as_vector(corner));
            const Vec2 pixel = raster.lattice.to_grid(point);
            // As in `Frame`, this keeps PROJ's last digits out of the search.
            return Vec2{std::round(pixel.x * 1e4), std::round(pixel.y * 1e4)} / 1e4;
          }};
}

Window window_under(const ProjectionMesh& mesh, GridSize cells, const Raster& raster) {
  Box pixels;
  const auto include = [&](Cell cell) {
    for (const Vec2 corner : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}}) {
      if (const Vec2 pixel = mesh.grid_point(cell, corner); std::isfinite(pixel.x + pixel.y)) pixels.include(pixel);
    }
  };
  for (int col = 0; col < cells.cols; ++col)
    std::ranges::for_each(std::array{Cell{col, 0}, Cell{col, cells.rows - 1}}, include);
  for (int row = 0; row < cells.rows; ++row)
    std::ranges::for_each(std::array{Cell{0, row}, Cell{cells.cols - 1, row}}, include);
  pixels = pixels.within(raster.size.box());
  if (pixels.empty()) return {};
  if (pixels.size().x * pixels.size().y > max_friction_pixels) {
    throw Error(ErrorCode::too_large, "{} has more than {} pixels over the site. Resample it to the terrain's cells.",
                raster.name, with_thousands(max_friction_pixels));
  }
  const Cell first = cell_at(pixels.low());
  const Cell end = cell_at(pixels.high()) + Cell{1, 1};
  return {first, {end.col - first.col, end.row - first.row}};
}

/// The pixels of a window, within `Friction::range`, or NaN.
struct FrictionPixels {
  Window window;
  Grid<float> factors{window.size, NAN};
  double too_low = 0;
  double too_high = 0;

  void add(Cell first, std::span<const double> values) {
    Cell cell = first - window.first;
    for (const double value : values) {
      if (factors.contains(cell) && !std::isnan(value) && !is_no_data_marker(value)) {
        too_low += value < Friction::range.low ? 1 : 0;
        too_high += value > Friction::range.high ? 1 : 0;
        factors[cell] = static_cast<float>(std::clamp(value, Friction::range.low, Friction::range.high));
      }
      ++cell.col;
    }
  }

  /// NaN if none of the cell's samples has a value.
  [[nodiscard]] double mean_in(const ProjectionMesh& mesh, Cell cell, int samples_a_side) const {
    double sum = 0;
    int count = 0;
    for (int sample = 0; sample < samples_a_side * samples_a_side; ++sample) {
      const Vec2 offset = centre_of({sample % samples_a_side, sample / samples_a_side}) / samples_a_side;
      const Vec2 pixel = mesh.grid_point(cell, offset) - as_vector(window.first);
      const float factor = factors.size().box().contains(pixel) ? factors.value_or(cell_at(pixel), NAN) : NAN;
      if (std::isnan(factor)) continue;
      sum += factor;
      ++count;
    }
    return count > 0 ? sum / count : NAN;
  }
};

void warn_of_values(const FrictionPixels& pixels, Friction& friction) {
  std::vector<std::string>& warnings = friction.warnings;
  if (pixels.too_low > 0) {
    warnings.push_back(fmt::format(
        "{} has {} pixels under 1, which count as 1. Friction is a factor on cost, so firm ground is 1 and softer "
        "ground is more.",
        friction.name, with_thousands(pixels.too_low)));
  }
  if (pixels.too_high > 0) {
    warnings.push_back(fmt::format(
        "{} has {} pixels over {:g}, which count as that. No friction forbids ground: use a no-go zone (--avoid).",
        friction.name, with_thousands(pixels.too_high), Friction::range.high));
  }
  if (friction.covered_share < 0.99) {
    warnings.push_back(fmt::format("{} has values for {:.0f}% of the site. The rest counts as firm ground.",
                                   friction.name, std::floor(100 * friction.covered_share)));
  }
}

Job<Friction> lay_friction(const FileTree& files, const Site& site) {
  const std::unique_ptr<Raster> raster = open_friction(files);
  Friction friction{.name = raster->name, .factors = Grid<float>(site.size(), 1)};
  const ProjectionMesh mesh = mesh_onto(*raster, site, friction.warnings);
  FrictionPixels pixels{window_under(mesh, site.size(), *raster)};
  if (pixels.window.size.cell_count() > 0) {
    Job<> reading =
        raster->read(pixels.window, [&](Cell first, std::span<const double> values) { pixels.add(first, values); });
    while (!reading.step({})) co_yield Progress{"Reading friction", reading.progress().fraction};
    in_file(raster->name, [&] { reading.finish(); });
  }

  const Cell middle = cell_at(site.size().box().centre());
  const double pixels_a_cell = norm(mesh.grid_point(middle, {1, 1}) - mesh.grid_point(middle)) / std::numbers::sqrt2;
  const int samples_a_side =
      pixels_a_cell > 1.01 ? static_cast<int>(std::min<double>(std::ceil(pixels_a_cell - 0.01), most_samples_a_side))
                           : 1;
  double covered = 0;
  co_await for_each_cell("Placing friction", site.size(), [&](Cell cell) {
    const double factor = pixels.mean_in(mesh, cell, samples_a_side);
    if (std::isnan(factor)) return;
    friction.factors[cell] = static_cast<float>(factor);
    ++covered;
  });
  if (covered == 0) {
    throw Error(ErrorCode::off_terrain, "{} has no values on the terrain. Check its coordinate system.", raster->name);
  }
  friction.covered_share = covered / static_cast<double>(site.size().cell_count());
  warn_of_values(pixels, friction);
  co_return friction;
}

}  // namespace

Job<Friction> read_friction(const FileTree& files, const Site& site) {
  try {
    co_return co_await lay_friction(files, site);
  } catch (const Error& error) {
    // So that a caller can tell it from a fault of the terrain.
    throw DetailedError(error, {.settings = {"friction"}});
  }
}

}  // namespace cairn
