#include "cairn/terrain/lidar/survey.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/file_kind.hpp"
#include "cairn/terrain/index/ept.hpp"
#include "cairn/terrain/index/las_index.hpp"
#include "cairn/terrain/index/node_points.hpp"
#include "cairn/terrain/lidar/density.hpp"
#include "cairn/terrain/lidar/ground.hpp"
#include "cairn/terrain/nodes.hpp"
#include "cairn/terrain/sidecar.hpp"

namespace cairn {
namespace {

constexpr std::size_t points_per_pause = 4096;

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

/// `files` and `fetcher` must outlive them.
PointIndexes open_indexes(const FileTree& files, Fetcher& fetcher, const std::vector<std::string>& paths,
                          const LoadOptions& options) {
  PointIndexes indexes;
  const Sidecars sidecars(files);
  for (const std::string& path : paths) {
    indexes.push_back(in_file(terrain_name_of(path), [&] {
      return is_ept(path) ? open_ept(fetcher, path, "", options).finish() : open_las(files, fetcher, sidecars, path);
    }));
  }
  return indexes;
}

/// The unit that the indexes which can convert their heights bring them to.
std::optional<double> shared_height_unit_m(const PointIndexes& indexes) {
  for (const bool converts : {false, true}) {
    for (const auto& index : indexes) {
      const std::optional<double> unit_m = index->extent.crs.metres_per_height_unit;
      if (unit_m && index->converts_heights == converts) return unit_m;
    }
  }
  return std::nullopt;
}

double height_factor_of(const PointIndex& index, std::optional<double> shared_unit_m) {
  const std::optional<double> found_m = index.selection.metres_per_height_unit;
  const std::optional<double> own_m = found_m ? found_m : index.extent.crs.metres_per_height_unit;
  if (!own_m || !shared_unit_m || !index.converts_heights) return 1;
  in_file(index.extent.name, [&] { check_unit("heights", *own_m); });
  return *own_m / *shared_unit_m;
}

/// Points a square metre, by the counts, unless a look at the largest index shows that they hide a dense survey.
double density_of(const PointIndexes& indexes, Vec2 metres_per_unit) {
  if (indexes.empty()) return 0;
  double count = 0;
  Box bounds;
  for (const auto& index : indexes) {
    count += index->selection.counted_points;
    bounds.include(index->selection.counted_bounds);
  }
  const double by_counts = density_within(count, bounds.size() * metres_per_unit);
  if (by_counts >= least_very_dense_per_m2) return by_counts;
  const auto& largest =
      *std::ranges::max_element(indexes, {}, [](const auto& index) { return index->selection.points_to_read; });
  const double probed = largest->probed_density(metres_per_unit);
  // Counts are the same however the points are ordered, so they stand unless they are missing or plainly wrong.
  return count == 0 || probed >= least_very_dense_per_m2 ? probed : by_counts;
}

void check_point_count(double count, const LoadOptions& options) {
  if (count <= max_survey_points) return;
  throw Error(ErrorCode::too_large, "The survey has {} points, and the limit is {}. {}", with_thousands(count),
              with_thousands(max_survey_points),
              options.bounds ? "Load fewer tiles." : "Load fewer tiles, or only an area of it (--bounds).");
}

void check_size(const Box& bounds, const Binning& binning) {
  check_site_size(bounds.size() / binning.cell_size, {binning.cell_m, binning.cell_m});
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

Job<PointBins> decode_run(ByteSource& source, DecodeTask task) {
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

using NodeBytes = std::function<std::string(const NodeBatch::Node&)>;

Job<PointBins> decode_nodes(NodeBytes bytes_of_node, DecodeTask task) {
  PointBins bins;
  const NodeBatch& batch = task.batch;
  double listed_points = 0;
  for (const NodeBatch::Node& node : std::span(batch.nodes).first(batch.size)) {
    const Progress progress{"Reading points", listed_points / static_cast<double>(task.point_count)};
    listed_points += node.point_count;
    co_yield progress;
    NodePoints sound;
    try {
      sound = co_await read_node(bytes_of_node(node), node, batch, task.binning.crop);
    } catch (const Error& error) {
      bins.losses.add(batch.cube.part(node.key).footprint,
                      Error(error.code, "Node {}: {}", node.key.text(), error.what()));
    }
    Binning binning = task.binning;
    if (!sound.has_extended_classes) binning.use_legacy_classes();
    for (std::span<const LasPoint> rest = sound.points; !rest.empty();) {
      const std::size_t count = std::min(points_per_pause, rest.size());
      bins.add(rest.first(count), binning);
      check_size(bins.totals.bounds, binning);
      rest = rest.subspan(count);
      co_yield progress;
    }
  }
  co_return bins;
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

Placement plan_survey(const PointIndexes& indexes, const LoadOptions& options) {
  const std::optional<double> shared_unit_m = shared_height_unit_m(indexes);
  std::vector<FileExtent> extents;
  double point_count = 0;
  for (const auto& index : indexes) {
    std::optional<double>& unit_m = extents.emplace_back(index->extent).crs.metres_per_height_unit;
    if (unit_m && index->converts_heights) unit_m = shared_unit_m;
    point_count += static_cast<double>(index->point_count);
  }
  Placement placement = place(extents, options);
  if (!options.bounds) check_point_count(point_count, options);
  // The sparsest survey has the fewest cells, so if that is too large there is no need to look at an index.
  binning_for(placement, options, 1, 0);
  return placement;
}

Job<PointBins> decode(ByteSource& source, DecodeTask task) {
  if (task.batch.size == 0) return decode_run(source, task);
  return decode_nodes([&source](const NodeBatch::Node& node) { return read_piece(source, node.range); }, task);
}

Job<PointBins> decode(std::vector<Reply> replies, DecodeTask task) {
  const auto bytes_of_node =
      [replies = std::make_shared<const std::vector<Reply>>(std::move(replies))](const NodeBatch::Node& node) {
        MemorySource piece(bytes_in(replies->at(node.piece)));
        return read_piece(piece, node.range);
      };
  return decode_nodes(bytes_of_node, task);
}

Survey::Survey(const FileTree& files, const std::vector<std::string>& paths, const LoadOptions& options,
               const PointIndexes& remote) {
  LocalFetcher fetcher(files);
  const PointIndexes local = open_indexes(files, fetcher, paths, options);
  PointIndexes indexes = local;
  indexes.insert(indexes.end(), remote.begin(), remote.end());
  const std::string first_name = indexes.front()->extent.name;
  std::erase_if(indexes, [](const auto& index) { return index->point_count == 0; });
  if (indexes.empty()) throw Error(ErrorCode::no_ground, "{}: The header says that there are no points.", first_name);

  placement_ = plan_survey(indexes, options);
  const std::optional<double> shared_unit_m = options.z_unit.empty() ? shared_height_unit_m(indexes) : std::nullopt;
  for (const auto& index : local) {
    if (index->point_count > 0) in_file(index->extent.name, [&] { index->select(placement_.crop).finish(); });
  }
  double points_in_crop = 0;
  for (const auto& index : indexes) {
    index_losses_.merge(checked(index->selection.losses, {index->extent.name, index->extent.bounds}));
    point_count_ += static_cast<double>(index->selection.points_to_read);
    points_in_crop += index->selection.points_in_box;
  }
  std::erase_if(indexes, [](const auto& index) { return index->selection.points_to_read == 0; });
  const Vec2 metres_per_unit = map_metres_per_unit(placement_.georeference, placement_.bounds.centre());
  binning_ = binning_for(placement_, options, points_in_crop, density_of(indexes, metres_per_unit));
  check_point_count(point_count_, options);
  // Growing would leave holes among the bins, in a heap that never shrinks. The count is a draw, hence the margin.
  bins_.cloud.reserve(static_cast<std::size_t>(std::min(point_count_, 1.02 * most_cloud_points)));

  parts_ = PartList(static_cast<std::uint64_t>(point_count_));
  for (const auto& index : indexes) add_member(*index, height_factor_of(*index, shared_unit_m));
}

void Survey::add_member(const PointIndex& index, double height_factor) {
  index.add_parts({.binning = binning_, .batch = {.height_factor = height_factor}}, parts_);
  member_of_part_.resize(parts().size(), members_.size());
  members_.push_back({index.extent.name, index.extent.bounds});
  if (!placement_.facts.datum_offset_m) placement_.facts.datum_offset_m = index.selection.datum_offset_m;
  std::ranges::copy(index.selection.assumptions, std::back_inserter(placement_.facts.assumptions));
  std::ranges::copy(index.selection.warnings, std::back_inserter(placement_.facts.warnings));
}

Losses Survey::checked(const Losses& losses, const Member& member) const {
  Losses named = losses.of(member.name);
  for (Box& footprint : named.footprints) {
    footprint = footprint.within(member.bounds);
    if (placement_.bounds.within(footprint) == placement_.bounds) throw named.failure();
  }
  return named;
}

void Survey::merge(std::size_t part, PointBins bins) {
  Member& member = members_[member_of_part_.at(part)];
  member.totals.merge(bins.totals);
  if (!bins.losses.empty()) losses_by_part_[part] = checked(std::exchange(bins.losses, {}), member);
  merged_share_ = std::min(1.0, merged_share_ + static_cast<double>(parts()[part].task.point_count) / point_count_);
  bins_.merge(std::move(bins), binning_);
  check_size(bins_.totals.bounds, binning_);
}

void Survey::warn_of_classes() {
  for (const auto& [name, bounds, totals] : members_) {
    if (totals.ground > 0 || totals.points == 0 || bins_.totals.ground == 0) continue;
    placement_.facts.warnings.push_back(fmt::format(
        "{} has no ground class, unlike the other files, so its ground is unknown. Load it alone to have it estimated.",
        name));
  }
  for (const auto& [doubtful, warning] : doubtful_classes) {
    if (bins_.totals.other_classes[doubtful] && !binning_.dropped_classes[doubtful]) {
      placement_.facts.warnings.emplace_back(warning);
    }
  }
}

Job<Site> Survey::finish() {
  Losses losses = index_losses_;
  for (const auto& [part, more] : losses_by_part_) losses.merge(more);
  if (bins_.totals.bounds.empty() && !losses.empty()) throw losses.failure();
  if (bins_.totals.points == 0 && placement_.crop != Box::everywhere()) {
    throw Error(ErrorCode::no_ground, "The bounds miss the survey: none of its points lie within them.");
  }
  warn_of_classes();
  Site site = co_await build_site(std::move(bins_), binning_, placement_);
  forget_lost_ground(site, losses, placement_.shift);
  co_return site;
}

}  // namespace cairn
