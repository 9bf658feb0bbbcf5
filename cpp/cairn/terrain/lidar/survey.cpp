#include "cairn/terrain/lidar/survey.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/lidar/density.hpp"
#include "cairn/terrain/lidar/ground.hpp"
#include "cairn/terrain/lidar/las_header.hpp"
#include "cairn/terrain/nodes.hpp"
#include "cairn/terrain/sidecar.hpp"

namespace cairn {
namespace {

constexpr std::size_t points_per_pause = 4096;

/// Each task costs a start and a merge, so the first are large. They shrink with what is left, to keep every worker
/// busy to the end.
std::uint64_t points_for_task(std::uint64_t points_left, std::uint64_t all_points) {
  const auto most = std::max<std::uint64_t>(800'000, all_points / 96);
  return std::clamp<std::uint64_t>(points_left / 12, 100'000, most);
}

/// Classes whose meaning differs from survey to survey, and what was made of them.
constexpr auto doubtful_classes = std::to_array<std::pair<std::uint8_t, std::string_view>>({
    {las_class::road,
     "The points of class 11 were dropped. It means road only in point formats 6 to 10, and older surveys mark "
     "withheld points with it."},
    {las_class::overlap,
     "The points of class 12 count as obstacles. It usually marks where flight lines overlap, but some surveys keep "
     "their trees and buildings in it. Drop it (--ignore-classes 12) only if the survey's report says that it is "
     "overlap."},
});

struct SurveyFile {
  std::string path;
  LasHeader header;
  FileExtent extent;
  /// Some writers leave the bounds at zero, or stale.
  bool has_true_bounds = true;
};

SurveyFile inspect(const FileTree& files, const Sidecars& sidecars, const std::string& path) {
  const std::unique_ptr<ByteSource> source = files.open(path);
  SurveyFile file{.path = path, .header = read_las_header(*source)};
  file.extent = {.name = file_name_of(path), .crs = file.header.crs(), .bounds = file.header.bounds};
  file.extent.crs.complete_from(sidecars.crs(path));
  if (file.header.point_count == 0) return file;

  LasPoint first;
  LasReader(*source, 0, file.header.framing).read({&first, 1});
  Box& bounds = file.extent.bounds;
  file.has_true_bounds = !bounds.empty() && std::isfinite(norm(bounds.size())) &&
                         norm(bounds.nearest_to(first.xy) - first.xy) <= 100 * file.header.xy_resolution &&
                         Interval{file.header.heights.low - 1, file.header.heights.high + 1}.contains(first.z);
  if (!file.has_true_bounds) bounds = {{first.xy.x, first.xy.x}, {first.xy.y, first.xy.y}};
  file.extent.could_be_degrees = file.header.xy_resolution <= 1e-5 && norm(bounds.size()) < 1;
  return file;
}

/// By area.
double share_within(const Box& bounds, const Box& crop) {
  const Vec2 shares = bounds.within(crop).size() / bounds.size();
  return std::isnan(shares.x * shares.y) ? 1 : shares.x * shares.y;
}

/// Points a square metre, by the headers, unless a look at the largest file shows that they hide a dense survey.
double density_of(const FileTree& files, const std::vector<SurveyFile>& survey, Vec2 metres_per_unit) {
  if (survey.empty()) return 0;
  double count = 0;
  Box bounds;
  for (const SurveyFile& file : survey) {
    if (!file.has_true_bounds) continue;
    count += static_cast<double>(file.header.point_count);
    bounds.include(file.header.bounds);
  }
  const double by_headers = density_within(count, bounds.size() * metres_per_unit);
  if (by_headers >= least_very_dense_per_m2) return by_headers;
  const SurveyFile& largest =
      *std::ranges::max_element(survey, {}, [](const SurveyFile& file) { return file.header.point_count; });
  const double probed = probe_density(*files.open(largest.path), largest.header, metres_per_unit);
  // Headers are the same however the points are ordered, so they stand unless they are missing or plainly wrong.
  return count == 0 || probed >= least_very_dense_per_m2 ? probed : by_headers;
}

void check_size(const Box& bounds, const Binning& binning) {
  check_site_size(bounds.size() / binning.cell_size, {binning.cell_m, binning.cell_m});
}

/// For the whole file. The margins are wide, since editing a file can leave its header a little stale.
DecodeTask task_for(const SurveyFile& file, const Binning& binning) {
  DecodeTask task{.point_count = file.header.point_count,
                  .points_in_file = file.header.point_count,
                  .binning = binning,
                  .framing = file.header.framing};
  task.binning.has_extended_classes = file.header.has_extended_classes;
  if (!file.header.has_extended_classes) task.binning.dropped_classes.set(las_class::road);
  if (!file.has_true_bounds) return task;
  const auto widened = [](Interval range, double margin) {
    return Interval{range.low - range.size() - margin, range.high + range.size() + margin};
  };
  const Vec2 kilometre = binning.cell_size * (1000 / binning.cell_m);
  task.plausible_bounds = {widened(file.header.bounds.x, kilometre.x), widened(file.header.bounds.y, kilometre.y)};
  const auto [low, high] = file.header.heights;
  task.plausible_height_m = widened({low * binning.metres_per_height_unit, high * binning.metres_per_height_unit}, 500);
  return task;
}

void check_plausible(const PointTotals& totals, const DecodeTask& task, std::uint64_t sound_points) {
  if (totals.bounds.within(task.plausible_bounds) == totals.bounds &&
      totals.ground_height_m.within(task.plausible_height_m) == totals.ground_height_m) {
    return;
  }
  throw Error(
      ErrorCode::corrupt_file,
      "The file is damaged: its header promises {} points, and after about {} they fall far outside its bounds. "
      "Copy or download it again.",
      with_thousands(task.points_in_file), with_thousands(sound_points));
}

}  // namespace

Binning binning_for(const Placement& placement, const LoadOptions& options, double point_count,
                    std::optional<double> points_per_m2) {
  const Vec2 centre = placement.bounds.centre();
  // A wider cell could collect enough points to overflow its sums.
  if (options.cell_m > 50) throw Error(ErrorCode::bad_setting, "LiDAR cells may be at most 50 m.");
  const Vec2 size_m = placement.bounds.size() * map_metres_per_unit(placement.georeference, centre);
  const auto [cell_m, bins_per_cell, is_dense] =
      choose_cells(options.cell_m, points_per_m2.value_or(density_within(point_count, size_m)), size_m.x * size_m.y);
  Binning binning{.cell_size = cell_size_in_crs(cell_m, placement.georeference, centre) / bins_per_cell,
                  .cell_m = cell_m / bins_per_cell,
                  .metres_per_height_unit = placement.metres_per_height_unit,
                  .crop = placement.crop,
                  .cloud_share = std::min(1.0, most_cloud_points / point_count),
                  .bins_per_cell = bins_per_cell,
                  .is_dense = is_dense};
  check_size(placement.bounds, binning);
  if (options.nodes) {
    binning.nodes = node_binning(*options.nodes, placement.georeference, centre, placement.metres_per_height_unit);
    check_nodes_fit(*options.nodes, point_count,
                    std::min(size_m.x * size_m.y, point_count / points_per_m2.value_or(0)));
  }

  binning.dropped_classes.set(las_class::low_noise).set(las_class::high_noise);
  for (const int ignored : options.ignore_classes) {
    if (ignored < 0 || ignored > 255) {
      throw Error(ErrorCode::bad_setting, "{} is not a LAS class; they run from 0 to 255.", ignored);
    }
    binning.dropped_classes.set(static_cast<std::size_t>(ignored));
  }
  return binning;
}

Job<PointBins> decode(ByteSource& source, DecodeTask task) {
  PointBins bins;
  LasReader reader(source, task.first_point, task.framing);
  std::vector<LasPoint> points;
  for (std::uint64_t done = 0; done < task.point_count; done += points.size()) {
    points.resize(static_cast<std::size_t>(std::min<std::uint64_t>(points_per_pause, task.point_count - done)));
    reader.read(points);
    bins.add(points, task.binning);
    check_plausible(bins.totals, task, task.first_point + done);
    check_size(bins.totals.bounds, task.binning);
    co_yield Progress{"Reading points", static_cast<double>(done) / static_cast<double>(task.point_count)};
  }
  // LASzip checks a chunk only on entering the next.
  if (task.first_point + task.point_count < task.points_in_file) reader.read(std::span(points).first(1));
  co_return bins;
}

Job<PointBins> decode(std::vector<Reply> replies, DecodeTask task) {
  MemorySource source(replies.at(0).bytes);
  co_return co_await decode(source, task);
}

Survey::Survey(const FileTree& files, const std::vector<std::string>& paths, const LoadOptions& options) {
  std::vector<SurveyFile> inspected;
  std::vector<FileExtent> extents;
  const Sidecars sidecars(files);
  for (const std::string& path : paths) {
    SurveyFile file = in_file(file_name_of(path), [&] { return inspect(files, sidecars, path); });
    if (file.header.point_count == 0) continue;
    extents.push_back(file.extent);
    inspected.push_back(std::move(file));
  }
  if (inspected.empty()) {
    throw Error(ErrorCode::no_ground, "{}: The header says that there are no points.", file_name_of(paths.front()));
  }

  placement_ = place(extents, options);

  std::erase_if(inspected, [&](const SurveyFile& file) {
    return file.has_true_bounds && file.header.bounds.within(placement_.crop).empty();
  });
  double points_in_crop = 0;
  for (const SurveyFile& file : inspected) {
    point_count_ += static_cast<double>(file.header.point_count);
    points_in_crop += static_cast<double>(file.header.point_count) * share_within(file.extent.bounds, placement_.crop);
  }
  const Vec2 metres_per_unit = map_metres_per_unit(placement_.georeference, placement_.bounds.centre());
  binning_ = binning_for(placement_, options, points_in_crop, density_of(files, inspected, metres_per_unit));
  if (point_count_ > max_survey_points) {
    throw Error(ErrorCode::too_large, "The survey has {} points, and the limit is {}. Load fewer tiles.",
                with_thousands(point_count_), with_thousands(max_survey_points));
  }
  // Growing would leave holes among the bins, in a heap that never shrinks. The count is a draw, hence the margin.
  bins_.cloud.reserve(static_cast<std::size_t>(std::min(point_count_, 1.02 * most_cloud_points)));

  const auto all_points = static_cast<std::uint64_t>(point_count_);
  std::uint64_t points_left = all_points;
  for (const SurveyFile& file : inspected) {
    for (DecodeTask task = task_for(file, binning_); task.first_point < task.points_in_file;
         task.first_point += task.point_count) {
      const std::uint64_t end = file.header.next_start(task.first_point + points_for_task(points_left, all_points));
      task.point_count = end - task.first_point;
      points_left -= task.point_count;
      parts_.push_back({file.path, task});
    }
  }
}

void Survey::merge(std::size_t part, PointBins bins) {
  totals_by_path_[parts_.at(part).path].merge(bins.totals);
  merged_share_ = std::min(1.0, merged_share_ + static_cast<double>(parts_[part].task.point_count) / point_count_);
  bins_.merge(std::move(bins), binning_);
  check_size(bins_.totals.bounds, binning_);
}

Job<Site> Survey::finish() {
  for (const auto& [path, totals] : totals_by_path_) {
    if (totals.ground > 0 || totals.points == 0 || bins_.totals.ground == 0) continue;
    placement_.facts.warnings.push_back(fmt::format(
        "{} has no ground class, unlike the other files, so its ground is unknown. Load it alone to have it estimated.",
        file_name_of(path)));
  }
  for (const auto& [doubtful, warning] : doubtful_classes) {
    if (bins_.totals.other_classes[doubtful] && !binning_.dropped_classes[doubtful]) {
      placement_.facts.warnings.emplace_back(warning);
    }
  }
  return build_site(std::move(bins_), binning_, placement_);
}

}  // namespace cairn
