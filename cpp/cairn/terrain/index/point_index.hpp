#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cairn/base/job.hpp"
#include "cairn/terrain/index/node_batch.hpp"
#include "cairn/terrain/internal/losses.hpp"
#include "cairn/terrain/internal/placement.hpp"
#include "cairn/terrain/lidar/bins.hpp"

namespace cairn {

/// Points that one worker can decode with nothing but their bytes: no PROJ, and no other task. They are a run of one
/// file's points, or else a batch of nodes.
struct DecodeTask {
  std::uint64_t first_point = 0;
  std::uint64_t point_count = 0;
  std::uint64_t points_in_file = 0;
  Binning binning;
  /// LAZ has no checksums, but damage scatters points far beyond what the header allows for.
  Box plausible_bounds = Box::everywhere();
  Interval plausible_height_m = Box::everywhere().x;
  LazFraming framing;
  NodeBatch batch;
};

struct SurveyPart {
  std::string path;
  DecodeTask task;
};

/// The parts of a load, as its indexes add them.
class PartList {
 public:
  explicit PartList(std::uint64_t all_points = 0) : all_points_(all_points), points_left_(all_points) {}

  /// About how many the next part should have.
  [[nodiscard]] std::uint64_t wanted_points() const;
  void add(SurveyPart part, std::vector<Piece> pieces = {});

  [[nodiscard]] const std::vector<SurveyPart>& parts() const { return parts_; }
  [[nodiscard]] const std::vector<Piece>& pieces(std::size_t part) const { return pieces_.at(part); }

 private:
  std::uint64_t all_points_;
  std::uint64_t points_left_;
  std::vector<SurveyPart> parts_;
  std::vector<std::vector<Piece>> pieces_;
};

/// What an index has for a box.
struct Selection {
  /// Zero if the box misses it.
  std::uint64_t points_to_read = 0;
  /// An estimate.
  double points_in_box = 0;
  /// To judge the density by: a count of points and the bounds that hold them, as near to the box as the index can
  /// tell.
  double counted_points = 0;
  Box counted_bounds;
  /// The size of the nodes, which is an estimate unless the index lists it.
  double bytes = 0;
  bool has_exact_bytes = true;
  /// Of the pages and nodes that are already known to be missing or damaged.
  Losses losses;
  /// If that was learnt only in looking up the box. It overrides the unit in the index's extent.
  std::optional<double> metres_per_height_unit;
  /// As in `SiteFacts`, where the index knows of a datum that its coordinate system hides.
  std::optional<Vec2> datum_offset_m;
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
};

/// A LAS or LAZ file, a COPC file or an EPT survey, whose header has been read. It knows which parts a box needs.
class PointIndex {
 public:
  virtual ~PointIndex() = default;

  /// Reads as much of the index as the box needs, and fills in `selection`. What follows is of that box.
  virtual Job<> select(Box box) = 0;
  /// Points a square metre where the points are, which bounds can hide. It errs low.
  [[nodiscard]] virtual double probed_density(Vec2 metres_per_unit) const = 0;
  /// `common` has what its tasks share: the binning, and the factor for heights.
  virtual void add_parts(const DecodeTask& common, PartList& parts) const = 0;

  /// Its path or address, as it was given.
  std::string address;
  FileExtent extent;
  /// In all of it.
  std::uint64_t point_count = 0;
  /// Whether its parts convert their heights, so that its unit need not be that of the others.
  bool converts_heights = false;
  Selection selection;
};

using PointIndexes = std::vector<std::shared_ptr<PointIndex>>;

/// By area.
double share_within(const Box& bounds, const Box& crop);

}  // namespace cairn
