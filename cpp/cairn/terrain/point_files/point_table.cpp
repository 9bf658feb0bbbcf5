#include "cairn/terrain/point_files/point_table.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/terrain/point_files/lzf.hpp"

namespace cairn {
namespace {

constexpr std::size_t table_rows_per_pause = 4096;
constexpr std::size_t widest_table_row = 16'384;
constexpr std::uint32_t most_lzf_bytes = 1'000'000'000;

/// Gathers rows into a batch of points.
class PointBatch {
 public:
  PointBatch(const PointTable& table, PointSink sink) : table_(table), sink_(std::move(sink)) {}

  /// `value_in(column)` is the row's number there.
  template <class ValueIn>
  void add_row(ValueIn value_in) {
    const auto& [x, y, z] = table_.xyz;
    LasPoint point{.xy = {value_in(x), value_in(y)}, .z = value_in(z), .classification = las_class::unclassified};
    if (!std::isfinite(point.xy.x + point.xy.y + point.z)) return;
    if (const double code = table_.las_class ? value_in(*table_.las_class) : NAN; code >= 0 && code <= 255) {
      point.classification = static_cast<std::uint8_t>(code);
    }
    points_.push_back(point);
  }

  void flush() {
    sink_(points_);
    points_.clear();
  }

 private:
  const PointTable& table_;
  PointSink sink_;
  std::vector<LasPoint> points_;
};

Progress points_read(std::uint64_t done, std::uint64_t all) {
  return {"Reading points", static_cast<double>(done) / static_cast<double>(all)};
}

Error wrong_row_count(std::uint64_t promised, std::uint64_t held) {
  return {ErrorCode::corrupt_file, "Its header promises {} points, and it holds {}. Copy or save it again.",
          with_thousands(promised), with_thousands(held)};
}

/// NaN where the field is left empty, as spreadsheets and R do for no data.
double number_in_row(const PointTable& table, std::span<const std::string_view> fields, std::size_t column,
                     std::uint64_t line_number) {
  const std::string_view field = column < fields.size() ? fields[column] : "";
  if (const std::optional<double> number = table.syntax.number(field)) return *number;
  if (field.empty() || field == "NA") return NAN;
  throw Error(ErrorCode::corrupt_file, "Line {}, column {} holds {}, not a number{}.", with_thousands(line_number),
              column + 1, excerpt(field), table.syntax.has_decimal_commas ? " with a decimal comma" : "");
}

Job<> read_text_rows(ByteSource& source, const PointTable& table, PointBatch& batch) {
  Lines lines(source, table.start);
  std::vector<std::string_view> fields;
  std::uint64_t rows = 0;
  while (!(table.is_followed && rows == table.row_count)) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) break;
    const auto [offset, line_number] = lines.position();
    if (line_number % table_rows_per_pause == 0) {
      batch.flush();
      co_yield points_read(offset, source.size());
    }
    table.syntax.split(*line, fields);
    if (fields.empty() || *line == table.header_line) continue;
    // A value too many or too few would move the others into the wrong columns.
    if (fields.size() != table.row_width && table.syntax.numeric_width(fields) != table.numeric_width) {
      throw Error(ErrorCode::corrupt_file, "Line {} is {}, but a row should have {} values.",
                  with_thousands(line_number), excerpt(*line), table.row_width);
    }
    batch.add_row([&, number = line_number](const PointTable::Column& column) {
      return number_in_row(table, fields, column.position, number);
    });
    ++rows;
  }
  if (table.row_count && rows != *table.row_count) throw wrong_row_count(*table.row_count, rows);
}

double binary_number(std::string_view bytes, std::size_t offset, NumberType type, bool is_big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte < type.bytes; ++byte) {
    bits = bits << 8U | static_cast<unsigned char>(bytes[offset + (is_big_endian ? byte : type.bytes - 1 - byte)]);
  }
  if (type.kind == NumberType::Kind::unsigned_integer) return static_cast<double>(bits);
  if (type.kind == NumberType::Kind::floating) {
    return type.bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  }
  const std::uint64_t sign = std::uint64_t{1} << (8 * type.bytes - 1);
  return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
}

Job<> read_binary_rows(ByteSource& source, const PointTable& table, PointBatch& batch) {
  const std::uint64_t rows = table.row_count.value();
  const std::uint64_t held = (source.size() - std::min(source.size(), table.start.offset)) / table.row_width;
  if (held < rows) throw wrong_row_count(rows, held);
  const bool is_big_endian = table.encoding == PointTable::Encoding::big_endian;
  const std::uint64_t rows_per_read = 262'144 / table.row_width;
  for (std::uint64_t first = 0; first < rows; first += rows_per_read) {
    const auto count = static_cast<std::size_t>(std::min(rows_per_read, rows - first));
    const std::string bytes = source.read(table.start.offset + first * table.row_width, count * table.row_width);
    for (std::size_t row = 0; row < count; ++row) {
      batch.add_row([&](const PointTable::Column& column) {
        return binary_number(bytes, row * table.row_width + column.position, column.type, is_big_endian);
      });
    }
    batch.flush();
    co_yield points_read(first, rows);
  }
}

Job<> read_lzf_columns(ByteSource& source, const PointTable& table, PointBatch& batch) {
  const std::string sizes = source.read(table.start.offset, 8);
  const auto packed_bytes = value_at<std::uint32_t>(sizes, 0);
  const auto unpacked_bytes = value_at<std::uint32_t>(sizes, 4);
  if (unpacked_bytes != table.row_count.value() * table.row_width) {
    throw wrong_row_count(*table.row_count, unpacked_bytes / table.row_width);
  }
  if (std::max(packed_bytes, unpacked_bytes) > most_lzf_bytes) {
    throw Error(ErrorCode::too_large,
                "It unpacks to more than {} MB, the limit for a compressed PCD. Save it as plain binary.",
                most_lzf_bytes / 1'000'000);
  }
  const std::string bytes = co_await lzf_decompress(source.read(table.start.offset + 8, packed_bytes), unpacked_bytes);
  const auto rows = static_cast<std::size_t>(*table.row_count);
  for (std::size_t row = 0; row < rows; ++row) {
    batch.add_row([&](const PointTable::Column& column) {
      return binary_number(bytes, rows * column.position + row * column.type.bytes, column.type, false);
    });
    if (row % table_rows_per_pause != 0) continue;
    batch.flush();
    co_yield points_read(row, rows);
  }
}

}  // namespace

void PointTable::lay_out(std::span<const PointField> fields) {
  std::map<std::string, Column> columns;
  row_width = 0;
  for (const PointField& field : fields) {
    if (field.count == 1) columns.emplace(lowercase(field.name), Column{row_width, field.type});
    row_width += std::min(field.count, widest_table_row + 1) * (encoding == Encoding::text ? 1 : field.type.bytes);
    if (row_width > widest_table_row) {
      throw Error(ErrorCode::too_large, "Each of its points has more than {} bytes or values. Save only x, y and z.",
                  with_thousands(widest_table_row));
    }
  }
  numeric_width = row_width;
  const auto axis = [&](const std::string& name) {
    if (!columns.contains(name)) throw Error(ErrorCode::unsupported_file, "Its points have no field {}.", name);
    return columns.at(name);
  };
  xyz = {axis("x"), axis("y"), axis("z")};
  // The second is CloudCompare's name for it.
  for (const char* name : {"classification", "scalar_classification"}) {
    if (columns.contains(name)) las_class = columns.at(name);
  }
}

std::uint64_t header_count(std::string_view word, std::string_view of_what, double most) {
  const double count = parse_number(word).value_or(NAN);
  if (!(count >= 0) || count != std::floor(count)) {
    throw Error(ErrorCode::corrupt_file, "Its header gives {} as {}, which is no count.", of_what, excerpt(word));
  }
  if (count > most) {
    throw Error(ErrorCode::too_large, "Its header gives {} as {}, and the limit is {}.", of_what, with_thousands(count),
                with_thousands(most));
  }
  return static_cast<std::uint64_t>(count);
}

Job<> read_points(ByteSource& source, const PointTable& table, PointSink sink) {
  PointBatch batch(table, std::move(sink));
  if (table.encoding == PointTable::Encoding::text) {
    co_await read_text_rows(source, table, batch);
  } else if (table.encoding == PointTable::Encoding::lzf_columns) {
    co_await read_lzf_columns(source, table, batch);
  } else {
    co_await read_binary_rows(source, table, batch);
  }
  batch.flush();
}

}  // namespace cairn
