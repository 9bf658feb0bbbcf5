#include "cairn/terrain/index/node_points.hpp"

#include <algorithm>
#include <functional>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/files/zstd.hpp"
#include "cairn/terrain/index/copc.hpp"
#include "cairn/terrain/lidar/las_header.hpp"

namespace cairn {
namespace {

using PointReader = std::function<void(std::span<LasPoint>)>;

/// Zero for a field that the record lacks.
double field_value(const RecordField& field, std::string_view record) {
  if (field.type == RecordField::Type::absent) return 0;
  std::uint64_t bits = 0;
  record.copy(reinterpret_cast<char*>(&bits), field.bytes, field.place);
  const int unused_bits = 64 - 8 * field.bytes;
  auto value = static_cast<double>(bits);
  if (field.type == RecordField::Type::signed_integer) {
    value = static_cast<double>(static_cast<std::int64_t>(bits << unused_bits) >> unused_bits);
  } else if (field.type == RecordField::Type::floating) {
    value = field.bytes == sizeof(float) ? value_at<float>(record, field.place) : std::bit_cast<double>(bits);
  }
  return value * field.scale + field.offset;
}

LasPoint point_in_record(const RecordLayout& layout, std::string_view record) {
  const auto value = [&](const RecordField& field) { return field_value(field, record); };
  const auto byte = [&](const RecordField& field) {
    const double number = value(field);
    return number >= 0 && number < 256 ? static_cast<unsigned>(number) : 0U;
  };
  // Before PDAL gave the flags fields of their own, they were the top three bits of the class, as in LAS 1.2.
  const bool has_flags_in_class = !layout.has_extended_classes && layout.withheld.type == RecordField::Type::absent;
  const unsigned flags = has_flags_in_class ? byte(layout.classification) >> 5U : byte(layout.class_flags);
  return {.xy = {value(layout.x), value(layout.y)},
          .z = value(layout.z),
          .classification = static_cast<std::uint8_t>(byte(layout.classification) & (has_flags_in_class ? 31U : 255U)),
          .is_withheld = (flags & 4U) != 0 || value(layout.withheld) != 0,
          .is_see_through = value(layout.return_number) < value(layout.return_count)};
}

std::string unpacked_records(std::string_view frame, std::uint64_t listed_bytes) {
  const std::uint64_t size = zstd_stated_size(frame).value_or(listed_bytes);
  if (size > max_piece_bytes) throw Error(ErrorCode::corrupt_file, "It unpacks to {} bytes.", with_thousands(size));
  std::string records(static_cast<std::size_t>(size), '\0');
  zstd_decompress(frame, std::as_writable_bytes(std::span(records)));
  return records;
}

/// A node may hold more than the hierarchy lists, and then all are used. With fewer, a hazard could be among the rest.
Job<std::vector<LasPoint>> sound_points(PointReader read, std::uint64_t count, NodeBatch::Node node,
                                        const NodeBatch& batch, Box crop) {
  constexpr std::uint64_t points_per_step = 4096;
  if (count < node.point_count || count > NodeBatch::most_points_in_node) {
    throw Error(ErrorCode::corrupt_file, "It holds {} points, and the hierarchy lists {}.", with_thousands(count),
                with_thousands(node.point_count));
  }
  // LAZ has no checksums, but damage scatters points far and wide.
  const Volume own = batch.cube.part(node.key);
  const Volume plausible = own.widened(own.footprint.x.size() / 16 + 2 * batch.format.resolution);
  std::vector<LasPoint> kept;
  kept.reserve(static_cast<std::size_t>(std::min<std::uint64_t>(count, 100'000)));
  std::vector<LasPoint> points;
  for (std::uint64_t done = 0; done < count; done += points.size()) {
    points.resize(static_cast<std::size_t>(std::min(points_per_step, count - done)));
    read(points);
    for (LasPoint point : points) {
      if (!plausible.contains(point.xy, point.z)) {
        throw Error(ErrorCode::corrupt_file, "It is damaged: its points fall outside it.");
      }
      point.z *= batch.height_factor;
      if (crop.contains(point.xy)) kept.push_back(point);
    }
    co_yield Progress{};
  }
  co_return kept;
}

Job<NodePoints> read_laz_node(std::string file, NodeBatch::Node node, const NodeBatch& batch, Box crop) {
  if (!file.starts_with("LASF")) throw Error(ErrorCode::corrupt_file, "It is not a LAZ file.");
  MemorySource source(file);
  const LasHeader header = read_las_header(source);
  LasReader reader(source, 0, header.framing);
  const PointReader read = [&](std::span<LasPoint> points) { reader.read(points); };
  std::vector<LasPoint> points = co_await sound_points(read, header.point_count, node, batch, crop);
  co_return NodePoints{std::move(points), header.has_extended_classes};
}

Job<NodePoints> read_binary_node(std::string records, NodeBatch::Node node, const NodeBatch& batch, Box crop) {
  const RecordLayout& layout = batch.format.record;
  if (records.size() % layout.bytes != 0) throw Error(ErrorCode::corrupt_file, "It ends in the middle of a point.");
  std::string_view rest = records;
  const PointReader read = [&](std::span<LasPoint> points) {
    for (LasPoint& point : points) {
      point = point_in_record(layout, rest);
      rest.remove_prefix(layout.bytes);
    }
  };
  std::vector<LasPoint> points = co_await sound_points(read, records.size() / layout.bytes, node, batch, crop);
  co_return NodePoints{std::move(points), layout.has_extended_classes};
}

}  // namespace

Job<NodePoints> read_node(std::string bytes, NodeBatch::Node node, const NodeBatch& batch, Box crop) {
  const NodeFormat& format = batch.format;
  switch (format.encoding) {
    case NodeFormat::Encoding::laz_file:
      return read_laz_node(std::move(bytes), node, batch, crop);
    case NodeFormat::Encoding::laz_chunk:
      if (bytes.size() < node.range.value().length) throw Error(ErrorCode::corrupt_file, "It is cut short.");
      return read_laz_node(laz_file_of_chunk(bytes, format), node, batch, crop);
    case NodeFormat::Encoding::zstandard:
      bytes = unpacked_records(bytes, std::uint64_t{node.point_count} * format.record.bytes);
      break;
    case NodeFormat::Encoding::binary:
      break;
  }
  return read_binary_node(std::move(bytes), node, batch, crop);
}

}  // namespace cairn
