#include "cairn/terrain/point_files/load_point_files.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/lidar/ground.hpp"
#include "cairn/terrain/lidar/survey.hpp"
#include "cairn/terrain/point_files/xyz_grid.hpp"
#include "cairn/terrain/raster/height_scale.hpp"

namespace cairn {
namespace {

PointFile open_point_file(const FileTree& files, const Sidecars& sidecars, const std::string& path) {
  const std::unique_ptr<ByteSource> source = files.open(path);
  const std::string head = source->read(0, 4096);
  PointFile file{.path = path, .extent = {.name = file_name_of(path), .crs = sidecars.crs(path)}};
  if (is_ply(head)) {
    file.table = read_ply_header(*source);
  } else {
    file.table = is_pcd(head) ? read_pcd_header(*source) : read_xyz_header(*source);
  }
  file.extent.crs.complete_from({.metres_per_height_unit = file.table.metres_per_height_unit});
  return file;
}

bool is_xyz_text(const PointFile& file) { return !file.table.row_count; }

/// What the numbers themselves show to be wrong with a file.
void warn_of_coordinates(PointFile& file, Interval heights) {
  const Box& bounds = file.extent.bounds;
  const double farthest = std::max({-bounds.x.low, bounds.x.high, -bounds.y.low, bounds.y.high});
  // A float has 24 bits, so from 2^20 on its steps are an eighth of a unit or more.
  if (file.table.xyz[1].type == NumberType{NumberType::Kind::floating, 4} && farthest >= 0x1p20) {
    file.table.warnings.push_back(
        fmt::format("holds x and y as 32-bit floats, which round such large values to steps of {:g}. That roughens "
                    "every slope. Save it with 64-bit coordinates, or as LAZ.",
                    std::ldexp(1.0, std::ilogb(farthest) - 23)));
  }
  if (!is_xyz_text(file) && heights.size() > 2 * bounds.y.size()) {
    file.table.warnings.emplace_back(
        "reaches much farther along z than along y. Cairn takes z as up, but cameras and 3D programs often use y: if "
        "so, turn the cloud first.");
  }
}

/// The first pass, which finds each file's bounds and count. Gives the spacing of the points if they may be a grid.
Job<std::optional<Vec2>> measure_point_files(const FileTree& files, std::vector<PointFile>& point_files) {
  const bool may_be_grid = std::ranges::all_of(point_files, is_xyz_text);
  GridSpacing grid;
  double all_points = 0;
  for (PointFile& file : point_files) {
    Interval heights;
    co_await file.read(files, [&](std::span<const LasPoint> points) {
      for (const LasPoint& point : points) {
        file.extent.bounds.include(point.xy);
        heights.include(point.z);
      }
      if (may_be_grid) grid.add(points);
      file.point_count += static_cast<double>(points.size());
      if (all_points + file.point_count <= max_survey_points) return;
      throw Error(ErrorCode::too_large, "There are more than {} points, which is the limit. Load fewer files.",
                  with_thousands(max_survey_points));
    });
    all_points += file.point_count;
    // No site is less than a metre across.
    file.extent.could_be_degrees = is_xyz_text(file) && norm(file.extent.bounds.size()) < 1;
    warn_of_coordinates(file, heights);
  }
  co_return grid.spacing();
}

Job<Site> bin_point_files(const FileTree& files, const std::vector<PointFile>& point_files, LoadOptions options) {
  std::vector<FileExtent> extents;
  extents.reserve(point_files.size());
  for (const PointFile& file : point_files) extents.push_back(file.extent);
  const Placement placement = place(extents, options);
  double points_in_crop = 0;
  for (const PointFile& file : point_files) {
    const Vec2 shares = file.extent.bounds.within(placement.crop).size() / file.extent.bounds.size();
    points_in_crop += file.point_count * (std::isnan(shares.x * shares.y) ? 1 : shares.x * shares.y);
  }
  const Binning binning = binning_for(placement, options, points_in_crop);
  PointBins bins;
  std::vector<LasPoint> measured;
  for (const PointFile& file : point_files) {
    co_await file.read(files, [&](std::span<const LasPoint> points) {
      measured.assign(points.begin(), points.end());
      std::erase_if(measured, [](const LasPoint& point) { return is_no_data_marker(point.z); });
      bins.add(measured, binning);
    });
  }
  co_return co_await build_site(std::move(bins), binning, placement);
}

}  // namespace

Job<Site> load_point_files(const FileTree& files, std::vector<std::string> paths, LoadOptions options) {
  const Sidecars sidecars(files);
  std::vector<PointFile> point_files;
  point_files.reserve(paths.size());
  for (const std::string& path : paths) {
    point_files.push_back(in_file(file_name_of(path), [&] { return open_point_file(files, sidecars, path); }));
  }
  const std::optional<Vec2> spacing = co_await measure_point_files(files, point_files);
  std::erase_if(point_files, [](const PointFile& file) { return file.point_count == 0; });
  if (point_files.empty()) throw Error(ErrorCode::no_ground, "{} holds no points.", file_name_of(paths.front()));

  Rasters grids;
  if (spacing) grids = co_await open_as_grids(files, point_files, *spacing);
  Job<Site> building = grids.empty() ? bin_point_files(files, point_files, options) : mosaic(std::move(grids), options);
  Site site = co_await building;
  for (const PointFile& file : point_files) {
    for (const std::string& warning : file.table.warnings)
      site.facts.warnings.push_back(file.extent.name + " " + warning);
  }
  co_return site;
}

}  // namespace cairn
