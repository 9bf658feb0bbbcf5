#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/terrain/index/point_index.hpp"
#include "cairn/terrain/lidar/preview.hpp"
#include "cairn/terrain/remote/piece.hpp"

namespace cairn {

/// Refuses a site that is past the limits. `point_count` need only be an estimate. Unless the density is given,
/// the points are taken to fill the bounds.
Binning binning_for(const Placement& placement, const LoadOptions& options, double point_count,
                    std::optional<double> points_per_m2 = std::nullopt);

/// Places the indexes, and refuses what their headers alone show to be past the limits.
Placement plan_survey(const PointIndexes& indexes, const LoadOptions& options);

Job<PointBins> decode(ByteSource& source, DecodeTask task);
/// The same for a part that has pieces. A node that is missing or damaged is no error: the bins record its ground as
/// unknown.
Job<PointBins> decode(std::vector<Reply> replies, DecodeTask task);

/// LAS, LAZ, COPC and EPT on their way to being a site: decode every task, in any order, and merge the results.
class Survey {
 public:
  using Part = SurveyPart;

  /// Reads the headers and indexes, and refuses a survey that is past the limits. Each of `remote` has its selection.
  Survey(const FileTree& files, const std::vector<std::string>& paths, const LoadOptions& options,
         const PointIndexes& remote = {});

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_.parts(); }
  [[nodiscard]] std::span<const Piece> pieces(std::size_t part) const { return parts_.pieces(part); }
  void merge(std::size_t part, PointBins bins);
  /// Of the points, from 0 to 1.
  [[nodiscard]] double merged_share() const { return merged_share_; }
  [[nodiscard]] Preview preview() const { return preview_of(bins_, binning_, placement_.bounds); }
  Job<Site> finish();

 private:
  /// A file, or an EPT survey.
  struct Member {
    std::string name;
    Box bounds;
    PointTotals totals;
  };

  void add_member(const PointIndex& index, double height_factor);
  /// Throws at once if a loss takes all the ground, as that of the root does.
  [[nodiscard]] Losses checked(const Losses& losses, const Member& member) const;
  void warn_of_classes();

  Placement placement_;
  Binning binning_;
  PartList parts_;
  std::vector<Member> members_;
  std::vector<std::size_t> member_of_part_;
  double point_count_ = 0;
  double merged_share_ = 0;
  PointBins bins_;
  Losses index_losses_;
  /// Kept apart, so that the first is the same in whatever order the parts are merged.
  std::map<std::size_t, Losses> losses_by_part_;
};

}  // namespace cairn
