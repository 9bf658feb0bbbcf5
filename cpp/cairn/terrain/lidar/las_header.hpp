#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cairn/base/geometry.hpp"
#include "cairn/base/io.hpp"
#include "cairn/terrain/internal/geokeys.hpp"
#include "cairn/terrain/lidar/laz_framing.hpp"

namespace cairn {

/// What is needed to plan the reading of a LAS or LAZ file. LASzip's interface leaves out the extended records and the
/// chunking, so these are read here.
struct LasHeader {
  /// The chunk size of a LAZ file that can be decoded only from its start.
  static constexpr std::uint64_t one_chunk = UINT32_MAX;

  std::uint64_t point_count = 0;
  Box bounds;
  Interval heights;
  double xy_resolution = 0;
  /// Decoding can start at any multiple of this; `next_start` also knows of COPC.
  std::uint64_t points_per_chunk = 1;

  /// The same as the framing's.
  std::optional<std::uint64_t> mislabelled_version_offset;

  GeoKeys geokeys;
  std::string wkt;
  /// Which of the two records the file declares to be the authority.
  bool prefers_wkt = false;

  LazFraming framing;
  /// Of a COPC file, whose chunks differ in size: each one's first point, and then the count of points.
  std::vector<std::uint64_t> chunk_starts;
  /// Point formats 6 to 10 give meanings to classes that the older formats reserve.
  bool has_extended_classes = true;
  /// How the points are compressed, as the file has it.
  std::string laz_record;

  [[nodiscard]] DeclaredCrs crs() const;
  /// The first point from `point` on at which decoding can start, or else the count of points.
  [[nodiscard]] std::uint64_t next_start(std::uint64_t point) const;
};

/// Throws `corrupt_file` if the file is shorter than its header says, or the header makes no sense.
LasHeader read_las_header(ByteSource& source);
/// The same without the framing, for which it would have to read tables from all over the file.
LasHeader read_las_records(ByteSource& source);

}  // namespace cairn
