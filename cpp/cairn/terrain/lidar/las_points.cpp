#include "cairn/terrain/lidar/las_points.hpp"

#include <array>
#include <istream>
#include <sstream>

#include <laszip/laszip_api.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/lidar/las_header.hpp"
#include "cairn/terrain/lidar/laz_buffer.hpp"

namespace cairn {
namespace {

class Laszip {
 public:
  Laszip() { laszip_create(&handle_); }
  Laszip(const Laszip&) = delete;
  Laszip& operator=(const Laszip&) = delete;
  ~Laszip() {
    // LASzip refuses to be destroyed while anything is open.
    laszip_close_reader(handle_);
    laszip_close_writer(handle_);
    laszip_destroy(handle_);
  }

  [[nodiscard]] laszip_POINTER get() const { return handle_; }

  [[nodiscard]] laszip_header& header() const {
    laszip_header* header = nullptr;
    laszip_get_header_pointer(handle_, &header);
    return *header;
  }

  [[nodiscard]] laszip_point& point() const {
    laszip_point* point = nullptr;
    laszip_get_point_pointer(handle_, &point);
    return *point;
  }

  void check(laszip_I32 status, ErrorCode code) const {
    if (status == 0) return;
    laszip_CHAR* message = nullptr;
    laszip_get_error(handle_, &message);
    throw Error(code, "LASzip failed: {}.", message);
  }

 private:
  laszip_POINTER handle_ = nullptr;
};

constexpr int first_extended_format = 6;

void describe_points(std::span<const LasPoint> points, const LasLayout& layout, laszip_header& header) {
  constexpr auto header_sizes = std::to_array<laszip_U16>({227, 227, 227, 235, 375});
  constexpr auto record_sizes = std::to_array<laszip_U16>({20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67});
  header.version_minor = static_cast<laszip_U8>(layout.minor_version);
  header.offset_to_point_data = header.header_size = header_sizes.at(header.version_minor);
  header.point_data_format = static_cast<laszip_U8>(layout.point_format);
  header.point_data_record_length = record_sizes.at(header.point_data_format);
  header.global_encoding = layout.wkt.empty() ? 0 : 0x10;
  header.extended_number_of_point_records = points.size();
  if (layout.point_format < first_extended_format) {
    header.number_of_point_records = static_cast<laszip_U32>(points.size());
  }

  Box bounds;
  Interval heights;
  for (const LasPoint& point : points) {
    bounds.include(point.xy);
    heights.include(point.z);
  }
  std::tie(header.min_x, header.max_x) = std::pair(bounds.x.low, bounds.x.high);
  std::tie(header.min_y, header.max_y) = std::pair(bounds.y.low, bounds.y.high);
  std::tie(header.min_z, header.max_z) = std::pair(heights.low, heights.high);
  header.x_offset = std::floor(bounds.x.low);
  header.y_offset = std::floor(bounds.y.low);
  header.x_scale_factor = header.y_scale_factor = layout.xy_resolution;
  header.z_scale_factor = 0.001;
}

}  // namespace

struct LasReader::State {
  State(ByteSource& source, const LazFraming& framing) : buffer(source, framing), stream(&buffer) {}

  LazBuffer buffer;
  std::istream stream;
  Laszip laszip;
  std::uint64_t next_point = 0;
};

LasReader::LasReader(ByteSource& source, std::uint64_t first_point)
    : LasReader(source, first_point, read_las_header(source).framing) {}

LasReader::LasReader(ByteSource& source, std::uint64_t first_point, const LazFraming& framing)
    : state_(std::make_unique<State>(source, framing)) {
  const Laszip& laszip = state_->laszip;
  // Formats 6 to 10 compress each field apart, so times, colours and intensities need not be decoded.
  laszip_decompress_selective(laszip.get(), laszip_DECOMPRESS_SELECTIVE_Z | laszip_DECOMPRESS_SELECTIVE_CLASSIFICATION |
                                                laszip_DECOMPRESS_SELECTIVE_FLAGS);
  laszip_BOOL is_compressed = 0;
  laszip.check(laszip_open_reader_stream(laszip.get(), state_->stream, &is_compressed), ErrorCode::corrupt_file);
  // The first seek makes LASzip read the chunk table.
  laszip.check(laszip_seek_point(laszip.get(), 0), ErrorCode::corrupt_file);
  state_->buffer.expect_chunks();
  laszip.check(laszip_seek_point(laszip.get(), static_cast<laszip_I64>(first_point)), ErrorCode::corrupt_file);
  state_->next_point = first_point;
}

LasReader::~LasReader() = default;

void LasReader::read(std::span<LasPoint> points) {
  const laszip_header& header = state_->laszip.header();
  const laszip_point& raw = state_->laszip.point();
  const bool is_extended = header.point_data_format >= first_extended_format;
  for (LasPoint& point : points) {
    if (laszip_read_point(state_->laszip.get()) != 0) {
      const std::uint64_t promised =
          std::max<std::uint64_t>(header.number_of_point_records, header.extended_number_of_point_records);
      throw Error(
          ErrorCode::corrupt_file,
          "The file is damaged: its header promises {} points, and decoding fails after {}. Copy or download it again.",
          with_thousands(promised), with_thousands(state_->next_point));
    }
    ++state_->next_point;
    point = {.xy = {raw.X * header.x_scale_factor + header.x_offset, raw.Y * header.y_scale_factor + header.y_offset},
             .z = raw.Z * header.z_scale_factor + header.z_offset,
             .classification = is_extended ? raw.extended_classification : raw.classification,
             .is_withheld = raw.withheld_flag != 0,
             .is_see_through = is_extended ? raw.extended_return_number < raw.extended_number_of_returns
                                           : raw.return_number < raw.number_of_returns};
  }
}

void write_las(std::span<const LasPoint> points, const LasLayout& layout, Sink& sink) {
  // LASzip seeks back to fill in the chunk table's offset, which a sink cannot do.
  std::ostringstream stream;
  const Laszip laszip;
  const auto check = [&](laszip_I32 status) { laszip.check(status, ErrorCode::internal); };
  const auto add_crs_record = [&](laszip_U16 id, const void* content, std::size_t size) {
    check(laszip_add_vlr(laszip.get(), "LASF_Projection", id, static_cast<laszip_U16>(size), "",
                         static_cast<const laszip_U8*>(content)));
  };
  describe_points(points, layout, laszip.header());
  if (!layout.wkt.empty()) add_crs_record(2112, layout.wkt.c_str(), layout.wkt.size() + 1);
  if (!layout.geokey_directory.empty()) {
    add_crs_record(34735, layout.geokey_directory.data(), 2 * layout.geokey_directory.size());
  }
  check(laszip_set_chunk_size(laszip.get(), layout.points_per_chunk));
  check(laszip_open_writer_stream(laszip.get(), stream, layout.is_compressed ? 1 : 0, /*do_not_write_header=*/0));

  laszip_point& raw = laszip.point();
  for (const LasPoint& point : points) {
    const std::array coordinates{point.xy.x, point.xy.y, point.z};
    check(laszip_set_coordinates(laszip.get(), coordinates.data()));
    raw.extended_point_type = layout.point_format >= first_extended_format ? 1 : 0;
    raw.extended_classification = point.classification;
    raw.classification = point.classification < 32 ? point.classification : 0;
    raw.withheld_flag = point.is_withheld ? 1 : 0;
    raw.extended_classification_flags = point.is_withheld ? 4 : 0;
    raw.extended_return_number = raw.return_number = 1;
    raw.extended_number_of_returns = raw.number_of_returns = point.is_see_through ? 2 : 1;
    check(laszip_write_point(laszip.get()));
  }
  check(laszip_close_writer(laszip.get()));
  sink.write(stream.view());
}

}  // namespace cairn
