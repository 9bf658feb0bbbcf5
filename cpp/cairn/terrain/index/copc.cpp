#include "cairn/terrain/index/copc.hpp"

#include "cairn/files/bytes.hpp"
#include "cairn/terrain/index/octree.hpp"

namespace cairn {
namespace {

// Sizes and offsets of the LAS 1.4 specification.
constexpr std::size_t las_header_bytes = 375;
constexpr std::size_t record_header_bytes = 54;
constexpr std::size_t points_offset_place = 96;
constexpr std::size_t laz_record_place = las_header_bytes + record_header_bytes;
constexpr std::size_t table_pointer_bytes = 8;

template <class Value>
void put_value(std::string& bytes, std::size_t offset, Value value) {
  bytes.replace(offset, sizeof value, bytes_of(std::array{value}));
}

/// The file's own header, with only the record of how the points are compressed, and no table of chunks.
std::string head_for_one_chunk(std::string_view head, std::string_view laz_record) {
  constexpr std::uint16_t laz_record_id = 22204;
  constexpr std::size_t extended_fields_place = 227;
  constexpr std::size_t legacy_counts_place = 107;
  constexpr std::size_t legacy_counts_bytes = 24;
  std::string bytes(head.substr(0, extended_fields_place));
  bytes.resize(laz_record_place);
  bytes.replace(legacy_counts_place, legacy_counts_bytes, legacy_counts_bytes, '\0');
  put_value(bytes, 100, std::uint32_t{1});
  put_value(bytes, las_header_bytes + 2, std::to_array("laszip encoded"));
  put_value(bytes, las_header_bytes + 18, laz_record_id);
  put_value(bytes, las_header_bytes + 20, static_cast<std::uint16_t>(laz_record.size()));
  bytes += laz_record;
  put_value(bytes, points_offset_place, static_cast<std::uint32_t>(bytes.size()));
  // A pointer to itself is how LASzip marks a file without a table.
  return bytes.append(bytes_of(std::array{std::uint64_t{bytes.size()}}));
}

class Copc final : public Octree {
 public:
  Copc(std::string_view head, const LasHeader& header, Fetcher& fetcher) : Octree(fetcher) {
    const auto [x, y, z, half_side] = value_at<std::array<double, 4>>(head, laz_record_place);
    cube = Volume{{{x, x}, {y, y}}, {z, z}}.widened(half_side);
    root_page.range = value_at<ByteRange>(head, laz_record_place + 40);
    extent = {.bounds = header.bounds,
              .could_be_degrees = header.xy_resolution <= 1e-5 && norm(header.bounds.size()) < 1};
    point_count = header.point_count;
    format.encoding = NodeFormat::Encoding::laz_chunk;
    format.resolution = header.xy_resolution;

    const std::string laz_head = head_for_one_chunk(head, header.laz_record);
    laz_head.copy(format.laz_head.data(), format.laz_head.size());
    const Volume reach = cube.widened(half_side / 100 + format.resolution);
    const ByteRange root = *root_page.range;
    is_usable = !header.laz_record.empty() && laz_head.size() <= format.laz_head.size() && cube.is_finite() &&
                !header.bounds.empty() && reach.contains(header.bounds.low(), header.heights.low) &&
                reach.contains(header.bounds.high(), header.heights.high) && root.offset < max_file_offset &&
                root.length > 0 && root.length <= most_page_bytes;
  }

  bool is_usable = false;

 private:
  [[nodiscard]] std::string address_of(const Entry& /*entry*/) const override { return address; }

  [[nodiscard]] std::vector<Entry> entries_in(const Entry& /*page*/, std::string_view bytes) const override {
    if (bytes.size() % sizeof(CopcEntry) != 0) throw damaged_page();
    std::vector<Entry> entries;
    for (const auto& [key, offset, length, points] : values_in<CopcEntry>(bytes)) {
      entries.push_back({{key[0], key[1], key[2], key[3]}, points, ByteRange{offset, length}});
    }
    return entries;
  }
};

}  // namespace

bool is_copc(std::string_view head) {
  return head.size() >= copc_head_bytes && head.starts_with("LASF") && head.substr(377, 4) == "copc" &&
         value_at<std::uint16_t>(head, 393) == 1;
}

std::unique_ptr<PointIndex> open_copc(ByteSource& source, const LasHeader& header, Fetcher& fetcher,
                                      std::string address) {
  const std::string head = source.read(0, copc_head_bytes);
  if (!is_copc(head)) return nullptr;
  auto copc = std::make_unique<Copc>(head, header, fetcher);
  copc->address = std::move(address);
  return copc->is_usable ? std::move(copc) : nullptr;
}

std::string laz_file_of_chunk(std::string_view chunk, const NodeFormat& format) {
  const std::string_view head = bytes_of(format.laz_head);
  std::string file(head.substr(0, value_at<std::uint32_t>(head, points_offset_place) + table_pointer_bytes));
  // A chunk starts with one point as it is, and then the count of all.
  const auto count = value_at<std::uint32_t>(chunk, value_at<std::uint16_t>(head, 105));
  put_value(file, 247, std::uint64_t{count});
  put_value(file, laz_record_place + 12, count);
  return file.append(chunk);
}

}  // namespace cairn
