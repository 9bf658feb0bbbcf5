#include "cairn/files/npy.hpp"

#include <algorithm>
#include <cstring>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"

namespace cairn {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t alignment_bytes = 64;
constexpr std::size_t max_header_bytes = 65'535;

/// What follows `key` in the header, which is a Python dictionary, up to the first of `ends`.
std::string_view value_of(std::string_view header, std::string_view key, std::string_view ends) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw Error(ErrorCode::corrupt_file, "Its header has no {}.", key);
  const std::string_view rest = header.substr(colon + 1);
  return trim(rest.substr(0, rest.find_first_of(ends)), " '\"(");
}

template <class Value>
std::vector<double> widened(const std::string& bytes) {
  const std::vector<Value> values = values_in<Value>(bytes);
  return {values.begin(), values.end()};
}

std::size_t bytes_each(const std::string& type) { return type.ends_with('8') ? 8 : 4; }

}  // namespace

std::string npy_header(std::string_view type, std::uint64_t rows, std::uint64_t cols) {
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}), }}", type, rows, cols);
  const std::size_t lead_bytes = magic.size() + 4;
  text.append(alignment_bytes - 1 - (lead_bytes + text.size()) % alignment_bytes, ' ').push_back('\n');
  return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size()) + '\0' + text;
}

NpyTable::NpyTable(ByteSource& source) : source_(source) {
  const std::string lead = source.read(0, 12);
  if (lead.size() < 12 || !lead.starts_with(magic)) throw Error(ErrorCode::corrupt_file, "This is not a NumPy array.");
  const std::size_t length_bytes = lead[6] == 1 ? 2 : 4;
  std::uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, &lead[8], length_bytes);
  const std::string header = source.read(8 + length_bytes, std::min<std::size_t>(header_bytes, max_header_bytes));
  data_offset_ = 8 + length_bytes + std::uint64_t{header_bytes};

  type_ = value_of(header, "descr", ",}");
  if (type_ != "<f8" && type_ != "<f4" && type_ != "<i8" && type_ != "<i4") {
    throw Error(ErrorCode::unsupported_file, "Its values are of type {}. Save them as float64.", excerpt(type_));
  }
  is_by_column_ = value_of(header, "fortran_order", ",}") == "True";
  const std::vector<std::string_view> shape = split(value_of(header, "shape", ")"), ", L");
  if (shape.size() != 2) {
    throw Error(ErrorCode::unsupported_file, "It has {} dimensions, where a table has 2.", shape.size());
  }
  const double rows = parse_number(shape[0]).value_or(-1);
  const double cols = parse_number(shape[1]).value_or(-1);
  const double needed_bytes = static_cast<double>(data_offset_) + rows * cols * static_cast<double>(bytes_each(type_));
  if (!(rows >= 0 && cols >= 1 && cols <= 1e6 && needed_bytes <= static_cast<double>(source.size()))) {
    throw Error(ErrorCode::corrupt_file, "It is cut short: its {} bytes cannot hold {} rows of {} values.",
                source.size(), excerpt(shape[0]), excerpt(shape[1]));
  }
  rows_ = static_cast<std::uint64_t>(rows);
  cols_ = static_cast<std::size_t>(cols);
}

std::vector<double> NpyTable::read_values(std::uint64_t first, std::size_t count) const {
  const std::string bytes = source_.read(data_offset_ + first * bytes_each(type_), count * bytes_each(type_));
  if (type_ == "<f8") return widened<double>(bytes);
  if (type_ == "<f4") return widened<float>(bytes);
  return type_ == "<i8" ? widened<std::int64_t>(bytes) : widened<std::int32_t>(bytes);
}

std::vector<double> NpyTable::read_rows(std::uint64_t first, std::size_t count) const {
  if (!is_by_column_) return read_values(first * cols_, count * cols_);
  std::vector<double> values(count * cols_);
  for (std::size_t col = 0; col < cols_; ++col) {
    const std::vector<double> column = read_values(col * rows_ + first, count);
    for (std::size_t row = 0; row < count; ++row) values[row * cols_ + col] = column[row];
  }
  return values;
}

}  // namespace cairn
