#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cairn/base/geometry.hpp"
#include "cairn/base/io.hpp"
#include "cairn/terrain/geokeys.hpp"

namespace cairn {

/// What is needed to plan the reading of a LAS or LAZ file. LASzip's interface leaves out the extended records and the
/// chunking, so these are read here.
struct LasHeader {
  /// The chunk size of early LAZ files, which can be decoded only from their start.
  static constexpr std::uint64_t one_chunk = UINT32_MAX;

  std::uint64_t point_count = 0;
  Box bounds;
  Interval heights;
  double xy_resolution = 0;
  /// Decoding can start at any multiple of this without wasted work.
  std::uint64_t points_per_chunk = 1;

  /// The laz-rs library, which laspy writes with, labels the coding of waveform packets as version 2. There is only
  /// version 1, and LASzip refuses any other. This is where in the file that label is.
  std::optional<std::uint64_t> mislabelled_version_offset;

  GeoKeys geokeys;
  std::string wkt;
  /// Which of the two records the file declares to be the authority.
  bool prefers_wkt = false;

  [[nodiscard]] DeclaredCrs crs() const;
};

/// Throws `corrupt_file` if the file is shorter than its header says, or the header makes no sense.
LasHeader read_las_header(ByteSource& source);

}  // namespace cairn
