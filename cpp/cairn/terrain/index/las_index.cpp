#include "cairn/terrain/index/las_index.hpp"

#include "cairn/base/text.hpp"
#include "cairn/terrain/index/copc.hpp"
#include "cairn/terrain/lidar/density.hpp"
#include "cairn/terrain/lidar/las_header.hpp"

namespace cairn {
namespace {

class LasIndex final : public PointIndex {
 public:
  LasIndex(const FileTree& files, Fetcher& fetcher, const Sidecars& sidecars, std::string path)
      : files_(files), fetcher_(fetcher) {
    address = std::move(path);
    const std::unique_ptr<ByteSource> source = files.open(address);
    header_ = read_las_header(*source);
    extent = {.name = file_name_of(address), .crs = header_.crs(), .bounds = header_.bounds};
    extent.crs.complete_from(sidecars.crs(address));
    point_count = header_.point_count;
    if (point_count == 0) return;

    LasPoint first;
    LasReader(*source, 0, header_.framing).read({&first, 1});
    Box& bounds = extent.bounds;
    has_true_bounds_ = !bounds.empty() && std::isfinite(norm(bounds.size())) &&
                       norm(bounds.nearest_to(first.xy) - first.xy) <= 100 * header_.xy_resolution &&
                       Interval{header_.heights.low - 1, header_.heights.high + 1}.contains(first.z);
    if (!has_true_bounds_) bounds = {{first.xy.x, first.xy.x}, {first.xy.y, first.xy.y}};
    extent.could_be_degrees = header_.xy_resolution <= 1e-5 && norm(bounds.size()) < 1;
  }

  Job<> select(Box box) override {
    const Box shared = header_.bounds.within(box);
    if (has_true_bounds_ && shared.empty()) co_return;
    if (has_true_bounds_ && shared != header_.bounds) octree_ = selected_octree(box);
    if (octree_) {
      selection = octree_->selection;
      co_return;
    }
    const auto count = static_cast<double>(point_count);
    selection = {.points_to_read = point_count,
                 .points_in_box = count * share_within(extent.bounds, box),
                 .counted_points = has_true_bounds_ ? count : 0,
                 .counted_bounds = has_true_bounds_ ? header_.bounds : Box()};
  }

  [[nodiscard]] double probed_density(Vec2 metres_per_unit) const override {
    return octree_ ? octree_->probed_density(metres_per_unit)
                   : probe_density(*files_.open(address), header_, metres_per_unit);
  }

  void add_parts(const DecodeTask& common, PartList& parts) const override {
    if (octree_) {
      octree_->add_parts(common, parts);
      return;
    }
    for (DecodeTask task = whole_task(common.binning); task.first_point < point_count;
         task.first_point += task.point_count) {
      task.point_count = header_.next_start(task.first_point + parts.wanted_points()) - task.first_point;
      parts.add({address, task});
    }
  }

 private:
  /// Nothing unless the file is COPC with a sound hierarchy. An editor that knows only LAZ can leave that stale.
  [[nodiscard]] std::unique_ptr<PointIndex> selected_octree(const Box& box) const {
    if (header_.chunk_starts.empty()) return nullptr;
    try {
      std::unique_ptr<PointIndex> octree = open_copc(*files_.open(address), header_, fetcher_, address);
      if (octree) octree->select(box).finish();
      return octree && octree->selection.losses.empty() ? std::move(octree) : nullptr;
    } catch (const Error& error) {
      if (error.code != ErrorCode::corrupt_file) throw;
      return nullptr;
    }
  }

  /// The margins are wide, since editing a file can leave its header a little stale.
  [[nodiscard]] DecodeTask whole_task(const Binning& binning) const {
    DecodeTask task{.points_in_file = point_count, .binning = binning, .framing = header_.framing};
    if (!header_.has_extended_classes) task.binning.use_legacy_classes();
    if (!has_true_bounds_) return task;
    const auto widened = [](Interval range, double margin) {
      return Interval{range.low - range.size() - margin, range.high + range.size() + margin};
    };
    const Vec2 kilometre = binning.cell_size * (1000 / binning.cell_m);
    task.plausible_bounds = {widened(header_.bounds.x, kilometre.x), widened(header_.bounds.y, kilometre.y)};
    const double unit_m = binning.metres_per_height_unit;
    task.plausible_height_m = widened({header_.heights.low * unit_m, header_.heights.high * unit_m}, 500);
    return task;
  }

  const FileTree& files_;
  Fetcher& fetcher_;
  LasHeader header_;
  /// Some writers leave the bounds at zero, or stale.
  bool has_true_bounds_ = true;
  std::unique_ptr<PointIndex> octree_;
};

}  // namespace

std::unique_ptr<PointIndex> open_las(const FileTree& files, Fetcher& fetcher, const Sidecars& sidecars,
                                     const std::string& path) {
  return std::make_unique<LasIndex>(files, fetcher, sidecars, path);
}

}  // namespace cairn
