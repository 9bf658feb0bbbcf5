#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/terrain/internal/placement.hpp"
#include "cairn/terrain/lidar/bins.hpp"
#include "cairn/terrain/lidar/preview.hpp"
#include "cairn/terrain/remote/piece.hpp"

namespace cairn {

/// A run of points that one worker can decode with nothing but its file: no PROJ, and no other run.
struct DecodeTask {
  std::uint64_t first_point = 0;
  std::uint64_t point_count = 0;
  std::uint64_t points_in_file = 0;
  Binning binning;
  /// LAZ has no checksums, but damage scatters points far beyond what the header allows for.
  Box plausible_bounds = Box::everywhere();
  Interval plausible_height_m = Box::everywhere().x;
  LazFraming framing;
};

/// Refuses a site that is past the limits. `point_count` need only be an estimate. Unless the density is given,
/// the points are taken to fill the bounds.
Binning binning_for(const Placement& placement, const LoadOptions& options, double point_count,
                    std::optional<double> points_per_m2 = std::nullopt);

Job<PointBins> decode(ByteSource& source, DecodeTask task);
/// Of a part that has pieces. A node that is missing or damaged is no error: the bins record its ground as unknown.
Job<PointBins> decode(std::vector<Reply> replies, DecodeTask task);

/// One or more LAS or LAZ files on their way to being a site: decode every task, in any order, and merge the results.
class Survey {
 public:
  struct Part {
    std::string path;
    DecodeTask task;
  };

  /// Reads the headers, and refuses a survey that is past the limits.
  Survey(const FileTree& files, const std::vector<std::string>& paths, const LoadOptions& options);

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] std::span<const Piece> pieces(std::size_t /*part*/) const { return {}; }
  void merge(std::size_t part, PointBins bins);
  /// Of the points, from 0 to 1.
  [[nodiscard]] double merged_share() const { return merged_share_; }
  [[nodiscard]] Preview preview() const { return preview_of(bins_, binning_, placement_.bounds); }
  Job<Site> finish();

 private:
  Placement placement_;
  Binning binning_;
  std::vector<Part> parts_;
  double point_count_ = 0;
  double merged_share_ = 0;
  PointBins bins_;
  std::map<std::string, PointTotals> totals_by_path_;
};

}  // namespace cairn
