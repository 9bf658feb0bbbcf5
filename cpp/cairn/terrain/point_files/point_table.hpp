#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/terrain/lidar/las_points.hpp"
#include "cairn/terrain/point_files/lines.hpp"
#include "cairn/terrain/point_files/text_rows.hpp"

// XYZ, PCD and PLY files are each a table with one row a point. They differ in how a header describes it.
namespace cairn {

struct NumberType {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating };

  Kind kind = Kind::floating;
  std::size_t bytes = 8;

  friend bool operator==(NumberType, NumberType) = default;
};

/// As a PCD or PLY header declares it.
struct PointField {
  std::string name;
  NumberType type;
  std::size_t count = 1;
};

struct PointTable {
  /// `lzf_columns` is PCD's binary_compressed: little-endian, a whole column at a time, and packed with LZF.
  enum class Encoding : std::uint8_t { text, little_endian, big_endian, lzf_columns };

  struct Column {
    /// The fields before it in a row of text, or else the bytes.
    std::size_t position = 0;
    NumberType type;
  };

  Encoding encoding = Encoding::text;
  TextPosition start;
  /// Nothing if the header does not say.
  std::optional<std::uint64_t> row_count;
  /// Other tables follow this one in its file.
  bool is_followed = false;
  /// In fields for text, or else in bytes.
  std::size_t row_width = 0;
  std::array<Column, 3> xyz;
  std::optional<Column> las_class;

  RowSyntax syntax;
  /// The `RowSyntax::numeric_width` of a row of text. A note after that is ignored.
  std::size_t numeric_width = 0;
  /// Joining files repeats their line of column names.
  std::string header_line;

  std::optional<double> metres_per_height_unit;
  /// Each follows the file's name.
  std::vector<std::string> warnings;

  /// Finds the columns among a header's fields, once the encoding is known.
  void lay_out(std::span<const PointField> fields);
};

/// Whether the start of a file holds at least this many like rows of three or more numbers.
bool has_xyz_rows(std::string_view head, std::size_t fewest_rows);
bool is_pcd(std::string_view head);
bool is_ply(std::string_view head);

PointTable read_xyz_header(ByteSource& source);
PointTable read_pcd_header(ByteSource& source);
PointTable read_ply_header(ByteSource& source);

/// A count in a header, which must be a whole number from 0 to `most`.
std::uint64_t header_count(std::string_view word, std::string_view of_what, double most);

using PointSink = std::function<void(std::span<const LasPoint>)>;

/// Gives the points in batches, leaving out those with a coordinate that is missing or NaN. `table` must outlive the
/// job.
Job<> read_points(ByteSource& source, const PointTable& table, PointSink sink);

}  // namespace cairn
