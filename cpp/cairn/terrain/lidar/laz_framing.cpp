#include "cairn/terrain/lidar/laz_framing.hpp"

#include <algorithm>
#include <array>

#include "cairn/base/error.hpp"
#include "cairn/files/bytes.hpp"

namespace cairn {
namespace {

enum class Compressor : std::uint8_t { none, pointwise, pointwise_chunked, layered_chunked };

/// The fields of a point are compressed in groups.
struct Item {
  static constexpr std::uint16_t waveform_packet = 9;

  std::uint16_t type;
  std::uint16_t size;
  std::uint16_t version;

  /// Zero for those of formats 0 to 5.
  [[nodiscard]] std::uint32_t layer_count() const {
    switch (type) {
      case 10:  // The point itself.
        return 9;
      case 11:  // Colour.
      case 13:  // Waveform.
        return 1;
      case 12:  // Colour and infrared.
        return 2;
      case 14:  // Extra bytes.
        return size;
      default:
        return 0;
    }
  }
};

}  // namespace

LazRecord read_laz_record(std::string_view content, std::uint64_t offset) {
  const auto require = [](bool holds) {
    if (holds) return;
    throw Error(ErrorCode::corrupt_file,
                "The record of how the points are compressed is damaged. Copy or download it again.");
  };
  constexpr std::size_t items_offset = 34;
  // LASzip goes by the count of items, and crashes in cleaning up if that takes it past the end of the file.
  require(content.size() == items_offset + sizeof(Item) * value_at<std::uint16_t>(content, 32));
  const auto compressor = Compressor{value_at<std::uint8_t>(content, 0)};
  LazRecord record;
  if (compressor == Compressor::none) return record;

  const std::vector items = values_in<Item>(content.substr(items_offset));
  const bool is_layered = compressor == Compressor::layered_chunked;
  // The point itself comes first, and only there.
  const auto is_point = [&](const Item& item) { return item.type == (is_layered ? 10 : 6); };
  require(std::ranges::count_if(items, is_point) == 1 && is_point(items.front()));
  for (std::uint64_t place = offset + items_offset; const Item& item : items) {
    require((item.layer_count() > 0) == is_layered);
    record.framing.first_point_bytes += item.size;
    record.framing.layer_count += item.layer_count();
    if (item.type == Item::waveform_packet && item.version == 2) {
      record.framing.mislabelled_version_offset = place + offsetof(Item, version);
    }
    place += sizeof item;
  }
  if (compressor != Compressor::pointwise) {
    const auto chunk_size = value_at<std::uint32_t>(content, 12);
    record.points_per_chunk = chunk_size > 0 ? chunk_size : LazRecord::varying;
  }
  return record;
}

std::optional<std::uint32_t> count_tabled_chunks(ByteSource& source, std::uint64_t pointer_offset) {
  const auto pointer_at = [&](std::uint64_t offset) { return value_at<std::uint64_t>(source.read(offset, 8), 0); };
  std::uint64_t table_offset = pointer_at(pointer_offset);
  // A writer that could not seek back leaves the pointer at the end.
  if (table_offset == UINT64_MAX) table_offset = pointer_at(source.size() - 8);
  // The table is a version, a count, and then a code.
  const std::string head = source.read(table_offset, 12);
  if (table_offset <= pointer_offset || head.size() < 12 || !can_start_laz_code(head.substr(8))) return std::nullopt;
  const auto count = value_at<std::uint32_t>(head, 4);
  constexpr std::uint64_t smallest_chunk_bytes = 24;
  // A writer may end with an empty chunk.
  const std::uint64_t most = std::min<std::uint64_t>((table_offset - pointer_offset) / smallest_chunk_bytes + 1, 1e8);
  const bool is_sound = value_at<std::uint32_t>(head, 0) == 0 && count > 0 && count <= most;
  return is_sound ? std::optional(count) : std::nullopt;
}

std::vector<std::uint64_t> copc_chunk_starts(std::string_view hierarchy) {
  std::vector entries = values_in<CopcEntry>(hierarchy);
  std::ranges::sort(entries, {}, &CopcEntry::offset);
  std::vector<std::uint64_t> starts{0};
  for (const CopcEntry& entry : entries) {
    if (entry.points > 0) starts.push_back(starts.back() + static_cast<std::uint64_t>(entry.points));
  }
  return starts;
}

std::uint64_t copc_chunk_bytes(std::string_view hierarchy) {
  std::uint64_t bytes = 0;
  for (const CopcEntry& entry : values_in<CopcEntry>(hierarchy)) bytes += entry.points > 0 ? entry.bytes : 0;
  return bytes;
}

}  // namespace cairn
