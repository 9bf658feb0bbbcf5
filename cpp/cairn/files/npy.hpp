#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"

// NumPy's .npy files, for tables of numbers.
namespace cairn {

/// What comes before the rows of a table whose values are of `type`, such as "<f8".
std::string npy_header(std::string_view type, std::uint64_t rows, std::uint64_t cols);

/// A two-dimensional array of 32- or 64-bit floats or integers, in either order, read a piece at a time.
class NpyTable {
 public:
  /// `source` must outlive the table.
  explicit NpyTable(ByteSource& source);

  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  /// The values of `count` rows, row by row.
  [[nodiscard]] std::vector<double> read_rows(std::uint64_t first, std::size_t count) const;

 private:
  [[nodiscard]] std::vector<double> read_values(std::uint64_t first, std::size_t count) const;

  ByteSource& source_;
  std::string type_;
  bool is_by_column_ = false;
  std::uint64_t data_offset_ = 0;
  std::uint64_t rows_ = 0;
  std::size_t cols_ = 0;
};

}  // namespace cairn
