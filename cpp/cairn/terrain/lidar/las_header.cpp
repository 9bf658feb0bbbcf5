// Offsets are those of the ASPRS LAS 1.4 specification, which earlier versions share.
#include "cairn/terrain/lidar/las_header.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"

namespace cairn {
namespace {

std::string_view until_null(std::string_view text) { return text.substr(0, text.find('\0')); }

struct RecordList {
  std::uint64_t offset = 0;
  std::uint32_t count = 0;
  bool is_extended = false;
};

void take_crs_record(LasHeader& header, std::uint16_t id, std::string_view content) {
  constexpr std::uint16_t wkt_id = 2112;
  if (id == wkt_id) {
    if (const std::string_view wkt = trim(until_null(content), " \r\n'"); !wkt.empty()) header.wkt = wkt;
  } else if (id == GeoKeys::directory_tag) {
    header.geokeys.directory = values_in<std::uint16_t>(content);
  } else if (id == GeoKeys::doubles_tag) {
    header.geokeys.doubles = values_in<double>(content);
  } else if (id == GeoKeys::ascii_tag) {
    header.geokeys.ascii = content;
  }
}

/// The records that say how the points are cut into chunks.
struct ChunkRecords {
  LazRecord compression;
  std::uint64_t hierarchy_offset = 0;
  std::size_t hierarchy_bytes = 0;
};

void read_records(ByteSource& source, RecordList list, LasHeader& header, ChunkRecords& chunks) {
  constexpr std::uint16_t hierarchy_id = 1000;
  constexpr std::uint32_t most_records = 10'000;
  constexpr std::uint64_t longest_content = 32'000'000;
  if (list.count > most_records) {
    throw Error(ErrorCode::corrupt_file, "The header claims {} metadata records, so it is damaged.",
                with_thousands(list.count));
  }
  const std::size_t prefix_size = list.is_extended ? 60 : 54;
  for (std::uint32_t index = 0; index < list.count; ++index) {
    const std::string prefix = source.read(list.offset, prefix_size);
    const std::uint64_t length =
        list.is_extended ? value_at<std::uint64_t>(prefix, 20) : value_at<std::uint16_t>(prefix, 20);
    if (prefix.size() < prefix_size || length > source.size() - list.offset - prefix_size) {
      throw Error(ErrorCode::corrupt_file,
                  "The file is cut short: its header promises {} metadata records, and it holds {}.", list.count,
                  index);
    }
    const std::string_view owner = until_null(std::string_view(prefix).substr(2, 16));
    const std::uint64_t start = list.offset + prefix_size;
    const auto kept_length = static_cast<std::size_t>(std::min(length, longest_content));
    const auto id = value_at<std::uint16_t>(prefix, 18);
    if (owner == "LASF_Projection" || owner == "liblas") take_crs_record(header, id, source.read(start, kept_length));
    if (owner == "laszip encoded" && !list.is_extended) {
      header.laz_record = source.read(start, kept_length);
      chunks.compression = read_laz_record(header.laz_record, start);
    }
    if (owner == "copc" && id == hierarchy_id) {
      chunks.hierarchy_offset = start;
      chunks.hierarchy_bytes = kept_length;
    }
    list.offset += prefix_size + length;
  }
}

void check_length(ByteSource& source, std::string_view bytes, const LasHeader& header, const LazRecord& compression) {
  const auto points_offset = value_at<std::uint32_t>(bytes, 96);
  const bool is_compressed = value_at<std::uint8_t>(bytes, 104) >= 64;
  const auto record_size = value_at<std::uint16_t>(bytes, 105);
  if (record_size < 20) {
    throw Error(ErrorCode::corrupt_file, "The header gives points of {} bytes, so it is damaged.", record_size);
  }
  const std::uint64_t point_bytes = source.size() - std::min<std::uint64_t>(points_offset, source.size());
  std::string present;
  if (is_compressed) {
    // Compressed points start with the offset of the chunk table, which follows the last of them.
    const auto table_offset = value_at<std::int64_t>(source.read(points_offset, 8), 0);
    if (!compression.points_per_chunk || std::cmp_less_equal(table_offset, source.size())) return;
    const double share = static_cast<double>(point_bytes) / static_cast<double>(table_offset - points_offset);
    present = fmt::format("about {} ({} bytes of {})", with_thousands(share * static_cast<double>(header.point_count)),
                          with_thousands(source.size()), with_thousands(table_offset));
  } else {
    const std::uint64_t count = point_bytes / record_size;
    if (count >= header.point_count) return;
    present = with_thousands(count);
  }
  throw Error(ErrorCode::corrupt_file,
              "The file is cut short: its header promises {} points, and it holds {}. Copy or download it again.",
              with_thousands(header.point_count), present);
}

/// Works out where decoding can start. LASzip survives a start only on a chunk's first point, found by a sound table.
void frame_points(ByteSource& source, std::uint64_t points_offset, const LazRecord& compression, LasHeader& header) {
  header.framing = compression.framing;
  header.mislabelled_version_offset = header.framing.mislabelled_version_offset;
  const bool is_varying = compression.points_per_chunk == LazRecord::varying;
  if (!is_varying || header.chunk_starts.empty() || header.chunk_starts.back() != header.point_count) {
    header.chunk_starts.clear();
  }
  if (header.framing.first_point_bytes == 0) return;
  header.points_per_chunk = LasHeader::one_chunk;
  if (!compression.points_per_chunk || header.point_count == 0) return;

  const std::uint64_t chunks = count_tabled_chunks(source, points_offset).value_or(0);
  if (is_varying && chunks == 0) {
    throw Error(ErrorCode::corrupt_file, "The table of compressed chunks is damaged. Copy or download it again.");
  }
  if (chunks * *compression.points_per_chunk >= header.point_count) {
    header.points_per_chunk = *compression.points_per_chunk;
  } else {
    header.framing.broken_table_pointer_offset = points_offset;
  }
}

/// A table that lists one chunk more than a hierarchy, whose chunks fill the file, has one of no bytes.
void drop_empty_last_chunk(ByteSource& source, std::uint64_t points_offset, std::string_view hierarchy,
                           LasHeader& header) {
  if (header.chunk_starts.empty()) return;
  const auto node_count = static_cast<std::uint32_t>(header.chunk_starts.size() - 1);
  const auto table_offset = value_at<std::uint64_t>(source.read(points_offset, 8), 0);
  if (count_tabled_chunks(source, points_offset) == node_count + 1 &&
      points_offset + 8 + copc_chunk_bytes(hierarchy) == table_offset) {
    header.framing.miscounted_chunks_offset = table_offset + 4;
    header.framing.true_chunk_count = node_count;
  }
}

LasHeader header_in(std::string_view bytes) {
  const auto major = value_at<std::uint8_t>(bytes, 24);
  const auto minor = value_at<std::uint8_t>(bytes, 25);
  if (bytes.size() < (minor >= 4 ? 375 : 227)) {
    throw Error(ErrorCode::corrupt_file, "The file is cut short: its {} bytes end inside the header.", bytes.size());
  }
  if (major != 1 || minor > 4) {
    throw Error(ErrorCode::unsupported_file, "This is LAS {}.{}; Cairn reads 1.0 to 1.4.", major, minor);
  }
  const auto number = [&](std::size_t offset) { return value_at<double>(bytes, offset); };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!std::isnormal(number(131 + 8 * axis)) || !std::isfinite(number(155 + 8 * axis))) {
      throw Error(ErrorCode::corrupt_file, "The header's scale or offset is not a usable number, so it is damaged.");
    }
  }

  LasHeader header{.point_count = minor >= 4 ? value_at<std::uint64_t>(bytes, 247) : 0,
                   .bounds = {{number(187), number(179)}, {number(203), number(195)}},
                   .heights = {number(219), number(211)},
                   .xy_resolution = std::abs(number(131)),
                   .prefers_wkt = (value_at<std::uint16_t>(bytes, 6) & 0x10U) != 0,
                   // LAZ sets the top bits of the point format.
                   .has_extended_classes = (value_at<std::uint8_t>(bytes, 104) & 0x3FU) >= 6};
  if (header.point_count == 0) header.point_count = value_at<std::uint32_t>(bytes, 107);
  return header;
}

RecordList first_records_in(std::string_view bytes) {
  return {.offset = value_at<std::uint16_t>(bytes, 94), .count = value_at<std::uint32_t>(bytes, 100)};
}

/// They follow the points, and came with LAS 1.4.
RecordList extended_records_in(std::string_view bytes) {
  if (value_at<std::uint8_t>(bytes, 25) < 4) return {};
  return {value_at<std::uint64_t>(bytes, 235), value_at<std::uint32_t>(bytes, 243), true};
}

}  // namespace

std::uint64_t LasHeader::next_start(std::uint64_t point) const {
  if (point >= point_count) return point_count;
  if (!chunk_starts.empty()) return *std::ranges::lower_bound(chunk_starts, point);
  return std::min(point_count, (point + points_per_chunk - 1) / points_per_chunk * points_per_chunk);
}

DeclaredCrs LasHeader::crs() const {
  DeclaredCrs from_keys = geokeys.crs();
  if (wkt.empty()) return from_keys;
  const DeclaredCrs from_wkt = parse_crs(wkt);
  // Keys that name only a datum must not hide a projection in the WKT, nor the other way round.
  const auto rank = [](const DeclaredCrs& crs) {
    return std::pair(crs.horizontal.has_value(), crs.horizontal && crs.horizontal->metres_per_unit());
  };
  const bool wkt_wins =
      rank(from_wkt) == rank(from_keys) ? prefers_wkt || !geokeys.has_epsg_code() : rank(from_wkt) > rank(from_keys);
  DeclaredCrs declared = wkt_wins ? from_wkt : from_keys;
  declared.complete_from(wkt_wins ? from_keys : from_wkt);
  return declared;
}

LasHeader read_las_header(ByteSource& source) {
  const std::string bytes = source.read(0, 375);
  LasHeader header = header_in(bytes);
  ChunkRecords chunks;
  read_records(source, first_records_in(bytes), header, chunks);
  check_length(source, bytes, header, chunks.compression);
  read_records(source, extended_records_in(bytes), header, chunks);
  const std::string hierarchy = source.read(chunks.hierarchy_offset, chunks.hierarchy_bytes);
  const auto points_offset = value_at<std::uint32_t>(bytes, 96);
  header.chunk_starts = copc_chunk_starts(hierarchy);
  frame_points(source, points_offset, chunks.compression, header);
  drop_empty_last_chunk(source, points_offset, hierarchy, header);
  return header;
}

LasHeader read_las_records(ByteSource& source) {
  const std::string bytes = source.read(0, 375);
  LasHeader header = header_in(bytes);
  ChunkRecords chunks;
  for (const RecordList list : {first_records_in(bytes), extended_records_in(bytes)}) {
    read_records(source, list, header, chunks);
  }
  return header;
}

}  // namespace cairn
