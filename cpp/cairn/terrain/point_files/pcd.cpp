// The Point Cloud Library's PCD: "KEY values" lines, which end with DATA.
#include <algorithm>
#include <map>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/load_options.hpp"
#include "cairn/terrain/point_files/point_table.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t longest_pcd_header_bytes = 1'000'000;

/// In lower case.
using PcdHeader = std::map<std::string, std::vector<std::string>>;

PcdHeader read_pcd_keys(Lines& lines) {
  PcdHeader header;
  while (!header.contains("data")) {
    const std::optional<std::string_view> line = lines.next();
    if (!line || lines.position().offset > longest_pcd_header_bytes) {
      throw Error(ErrorCode::corrupt_file, "Its PCD header does not end with a DATA line.");
    }
    const std::string lower = lowercase(*line);
    const std::vector<std::string_view> words = split(lower, " \t");
    if (words.size() > 1) header[std::string(words.front())].assign(words.begin() + 1, words.end());
  }
  return header;
}

NumberType pcd_type(const std::string& letter, const std::string& size) {
  const auto bytes = static_cast<std::size_t>(header_count(size, "a SIZE", 8));
  if (letter == "f" && (bytes == 4 || bytes == 8)) return {NumberType::Kind::floating, bytes};
  if (letter == "i" && std::has_single_bit(bytes)) return {NumberType::Kind::signed_integer, bytes};
  if (letter == "u" && std::has_single_bit(bytes)) return {NumberType::Kind::unsigned_integer, bytes};
  throw Error(ErrorCode::corrupt_file, "Its header has a field of TYPE {} and SIZE {}, which PCD does not allow.",
              excerpt(letter), bytes);
}

std::vector<PointField> pcd_fields(PcdHeader& header) {
  const std::vector<std::string>& names = header["fields"];
  // These are PCL's own defaults, for the oldest files.
  const auto of_each = [&](const std::string& key, const char* usual) {
    const std::vector<std::string>& values = header.try_emplace(key, names.size(), usual).first->second;
    if (values.size() == names.size()) return values;
    throw Error(ErrorCode::corrupt_file, "Its header has {} fields, but gives the {} of {}.", names.size(), key,
                values.size());
  };
  const std::vector<std::string> types = of_each("type", "f");
  const std::vector<std::string> sizes = of_each("size", "4");
  const std::vector<std::string> counts = of_each("count", "1");
  std::vector<PointField> fields;
  fields.reserve(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    fields.push_back({names[index], pcd_type(types[index], sizes[index]),
                      static_cast<std::size_t>(header_count(counts[index], "a COUNT", 1e6))});
  }
  return fields;
}

std::uint64_t pcd_point_count(const PcdHeader& header) {
  const auto count = [&](const std::string& key) -> std::optional<std::uint64_t> {
    if (!header.contains(key)) return std::nullopt;
    return header_count(header.at(key).front(), "its " + key, max_survey_points);
  };
  const std::optional<std::uint64_t> points = count("points");
  const std::optional<std::uint64_t> width = count("width");
  if (!points && !width) throw Error(ErrorCode::corrupt_file, "Its header does not say how many POINTS there are.");
  const std::uint64_t height = count("height").value_or(1);
  if (points && width && *points != *width * height) {
    throw Error(ErrorCode::corrupt_file, "Its header gives {} POINTS, but a WIDTH of {} and a HEIGHT of {}.", *points,
                *width, height);
  }
  return points ? *points : header_count(std::to_string(*width * height), "its points", max_survey_points);
}

PointTable::Encoding pcd_encoding(const std::string& name) {
  if (name == "ascii") return PointTable::Encoding::text;
  if (name == "binary") return PointTable::Encoding::little_endian;
  if (name == "binary_compressed") return PointTable::Encoding::lzf_columns;
  throw Error(ErrorCode::unsupported_file, "Its DATA is {}. Save it as ascii, binary or binary_compressed.",
              excerpt(name));
}

}  // namespace

bool is_pcd(std::string_view head) {
  const std::string lower = lowercase(without_byte_order_mark(head));
  const auto has_key = [lines = lines_of(lower)](std::string_view key) {
    return std::ranges::any_of(lines, [&](std::string_view line) {
      const std::string_view text = trim(line);
      return text.substr(0, text.find_first_of(" \t")) == key;
    });
  };
  return lower.starts_with("# .pcd") || (has_key("fields") && has_key("points") && has_key("data"));
}

PointTable read_pcd_header(ByteSource& source) {
  Lines lines(source);
  PcdHeader header = read_pcd_keys(lines);
  PointTable table{.encoding = pcd_encoding(header["data"].front()),
                   .start = lines.position(),
                   .row_count = pcd_point_count(header)};
  // VIEWPOINT is where the sensor stood. As in PCL, it does not move the points.
  table.lay_out(pcd_fields(header));
  return table;
}

}  // namespace cairn
