// Esri's ASCII grid: "key value" lines, then the heights from north to south.
#include <algorithm>
#include <array>
#include <map>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/raster/raster.hpp"
#include "cairn/terrain/sidecar.hpp"

namespace cairn {
namespace {

constexpr auto header_keys = std::to_array<std::string_view>(
    {"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"});

/// Commas are decimal points in "1368,7 1369,0" and separators in "1368.7,1369.0" or "1368,1369,1370".
bool has_decimal_commas(std::string_view head) {
  const std::string lower = lowercase(head);
  const std::string_view body = std::string_view(lower).substr(std::min(lower.find("ncols"), lower.size()));
  return std::ranges::none_of(split(body, " \t\r\n;\""), [](std::string_view word) {
    const auto commas = std::ranges::count(word, ',');
    return commas > 1 ||
           (commas == 1 && (word.find('.') != std::string_view::npos || word.ends_with(',') || is_letter(word[0])));
  });
}

/// The words of a file of any length.
class Words {
 public:
  explicit Words(std::unique_ptr<ByteSource> source)
      : source_(std::move(source)),
        buffer_(*source_),
        has_decimal_commas_(has_decimal_commas(source_->read(0, 4096))) {}

  /// Empty at the end of the file. The view lasts until the next call.
  std::string_view next() {
    constexpr std::size_t longest = 400;
    word_.clear();
    for (int c = buffer_.sgetc(); c != EOF && word_.size() < longest; c = buffer_.snextc()) {
      const bool separates = c <= ' ' || c == ';' || c == '"' || c == '|' || (c == ',' && !has_decimal_commas_);
      if (separates && !word_.empty()) break;
      if (!separates) word_ += c == ',' ? '.' : static_cast<char>(c);
    }
    return word_;
  }

 private:
  std::unique_ptr<ByteSource> source_;
  SourceBuffer buffer_;
  bool has_decimal_commas_;
  std::string word_;
};

struct Header {
  std::map<std::string, std::string, std::less<>> values;
  std::string first_height;

  /// Leaves `words` just after the first height.
  explicit Header(Words& words) {
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
      const std::string key = lowercase(trim(without_byte_order_mark(word), ":="));
      if (std::ranges::count(header_keys, key) > 0) {
        values[key] = words.next();
      } else if (!values.empty()) {
        first_height = word;
        return;
      }
    }
  }

  [[nodiscard]] double number(std::string_view key) const {
    const auto found = values.find(key);
    if (found == values.end()) throw Error(ErrorCode::corrupt_file, "The grid's header lacks {}.", key);
    const std::optional<double> value = parse_number(found->second);
    if (value && std::isfinite(*value)) return *value;
    throw Error(ErrorCode::corrupt_file, "The grid's {} is {}, not a number.", key, excerpt(found->second));
  }

  [[nodiscard]] double positive(std::string_view key) const {
    if (number(key) > 0) return number(key);
    throw Error(ErrorCode::corrupt_file, "The grid's {} is {}; it must be above zero.", key, number(key));
  }

  [[nodiscard]] int count(std::string_view key) const { return static_cast<int>(std::clamp(positive(key), 1.0, 5e8)); }

  [[nodiscard]] double low_edge(const std::string& axis, double cell_size) const {
    return values.contains(axis + "llcenter") ? number(axis + "llcenter") - cell_size / 2 : number(axis + "llcorner");
  }
};

class AsciiGrid final : public Raster {
 public:
  AsciiGrid(const FileTree& files, const Sidecars& sidecars, std::string path) : files_(files), path_(std::move(path)) {
    Words words(files.open(path_));
    const Header header(words);
    name = file_name_of(path_);
    crs = sidecars.crs(path_);
    size = {header.count("ncols"), header.count("nrows")};
    const bool is_square = !header.values.contains("dx");
    const Vec2 cell{header.positive(is_square ? "cellsize" : "dx"), header.positive(is_square ? "cellsize" : "dy")};
    lattice = {
        {header.low_edge("x", cell.x), header.low_edge("y", cell.y) + size.rows * cell.y}, {cell.x, 0}, {0, -cell.y}};
  }

  Job<> read(Window /*window*/, RunSink sink) override {
    Words words(files_.open(path_));
    Header header(words);
    const std::string no_data_word = header.values["nodata_value"];
    const double no_data = parse_number(no_data_word).value_or(NAN);
    std::string_view word = header.first_height;
    std::vector<double> heights;
    for (int row = 0; row < size.rows; ++row) {
      for (heights.clear(); std::ssize(heights) < size.cols; word = words.next()) {
        if (word.empty()) fail_count(1.0 * row * size.cols + static_cast<double>(heights.size()));
        const std::optional<double> height = word == no_data_word ? NAN : parse_number(word);
        if (!height) {
          throw Error(ErrorCode::corrupt_file, "Row {}, column {} holds {}, not a number.", row + 1, heights.size() + 1,
                      excerpt(word));
        }
        heights.push_back(*height == no_data ? NAN : *height);
      }
      sink({0, row}, heights);
      co_yield Progress{"Reading heights", 1.0 * row / size.rows};
    }
    // Surplus heights mean that ncols is wrong, and every row has slipped.
    double surplus = 0;
    for (; parse_number(word); word = words.next()) ++surplus;
    if (surplus > 0) fail_count(1.0 * size.rows * size.cols + surplus);
  }

 private:
  [[noreturn]] void fail_count(double found) const {
    throw Error(ErrorCode::corrupt_file, "The header promises {} heights ({} by {}), and the file holds {}.",
                with_thousands(1.0 * size.cols * size.rows), size.cols, size.rows, with_thousands(found));
  }

  const FileTree& files_;
  std::string path_;
};

}  // namespace

std::unique_ptr<Raster> open_ascii_grid(const FileTree& files, const Sidecars& sidecars, const std::string& path) {
  return std::make_unique<AsciiGrid>(files, sidecars, path);
}

}  // namespace cairn
