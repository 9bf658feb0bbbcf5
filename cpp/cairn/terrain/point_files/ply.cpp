// Stanford's PLY: a header that declares elements and their properties, then a table of each element in turn.
#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/load_options.hpp"
#include "cairn/terrain/point_files/point_table.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t longest_ply_header_bytes = 1'000'000;
/// A camera or a material may come before the vertices. Nothing large does.
constexpr std::uint64_t most_rows_before_vertices = 100'000;

struct PlyElement {
  std::string name;
  std::uint64_t count = 0;
  std::vector<PointField> properties;
  /// Its rows then differ in length.
  bool has_list = false;
};

struct PlyHeader {
  std::string format;
  std::vector<PlyElement> elements;
};

NumberType ply_type(std::string_view name) {
  using enum NumberType::Kind;
  struct Named {
    std::string_view old_name;
    std::string_view name;
    NumberType type;
  };
  for (const Named& known :
       {Named{"char", "int8", {signed_integer, 1}}, Named{"uchar", "uint8", {unsigned_integer, 1}},
        Named{"short", "int16", {signed_integer, 2}}, Named{"ushort", "uint16", {unsigned_integer, 2}},
        Named{"int", "int32", {signed_integer, 4}}, Named{"uint", "uint32", {unsigned_integer, 4}},
        Named{"float", "float32", {floating, 4}}, Named{"double", "float64", {floating, 8}}}) {
    if (name == known.old_name || name == known.name) return known.type;
  }
  throw Error(ErrorCode::corrupt_file, "Its header has a property of type {}, which PLY does not have.", excerpt(name));
}

PlyHeader read_ply_declarations(Lines& lines) {
  PlyHeader header;
  for (auto line = lines.next(); line && lines.position().offset <= longest_ply_header_bytes; line = lines.next()) {
    const std::string lower = lowercase(*line);
    std::vector<std::string_view> words = split(lower, " \t");
    words.resize(3);
    if (words[0] == "end_header") return header;
    if (words[0] == "format") header.format = words[1];
    if (words[0] == "element") {
      header.elements.push_back(
          {std::string(words[1]), header_count(words[2], "an element's count", 4 * max_survey_points)});
    }
    if (words[0] != "property" || header.elements.empty()) continue;
    if (PlyElement& element = header.elements.back(); words[1] == "list") {
      element.has_list = true;
    } else {
      element.properties.push_back({std::string(words[2]), ply_type(words[1])});
    }
  }
  throw Error(ErrorCode::corrupt_file, "Its PLY header does not end with end_header.");
}

PointTable::Encoding ply_encoding(const std::string& format) {
  if (format == "ascii") return PointTable::Encoding::text;
  if (format == "binary_little_endian") return PointTable::Encoding::little_endian;
  if (format == "binary_big_endian") return PointTable::Encoding::big_endian;
  throw Error(ErrorCode::unsupported_file, "Its PLY format is {}. Save it as ASCII or binary.", excerpt(format));
}

/// Where the vertices start, after the elements that come before them.
TextPosition skip_ply_elements(std::span<const PlyElement> elements, bool is_text, Lines& lines) {
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
  for (const PlyElement& element : elements) {
    rows += element.count;
    if (rows > most_rows_before_vertices || (!is_text && element.has_list && element.count > 0)) {
      throw Error(ErrorCode::unsupported_file, "Its element {} comes before its vertices. Save only the points.",
                  excerpt(element.name));
    }
    for (const PointField& property : element.properties) bytes += element.count * property.type.bytes;
  }
  if (!is_text) return {.offset = lines.position().offset + bytes};
  while (rows > 0) {
    const std::optional<std::string_view> line = lines.next();
    if (!line || !trim(*line).empty()) --rows;
  }
  return lines.position();
}

}  // namespace

bool is_ply(std::string_view head) {
  const std::string_view text = trim(without_byte_order_mark(head));
  return lowercase(trim(text.substr(0, text.find_first_of("\r\n")))) == "ply";
}

PointTable read_ply_header(ByteSource& source) {
  Lines lines(source);
  const auto [format, elements] = read_ply_declarations(lines);
  const auto vertices = std::ranges::find(elements, "vertex", &PlyElement::name);
  if (vertices == elements.end()) throw Error(ErrorCode::no_ground, "Its PLY header declares no vertices.");
  if (vertices->has_list) {
    throw Error(ErrorCode::unsupported_file, "Each of its vertices holds a list. Save only their x, y and z.");
  }
  const auto has_rows = [](const PlyElement& element) { return element.count > 0; };
  PointTable table{.encoding = ply_encoding(format),
                   .row_count = vertices->count,
                   .is_followed = std::any_of(vertices + 1, elements.end(), has_rows)};
  table.start = skip_ply_elements({elements.begin(), vertices}, table.encoding == PointTable::Encoding::text, lines);
  table.lay_out(vertices->properties);
  if (const auto faces = std::ranges::find(elements, "face", &PlyElement::name);
      faces != elements.end() && has_rows(*faces)) {
    table.warnings.emplace_back(
        "is a mesh, and only its vertices were read. A wall or a slope that is one large face can be missed: sample "
        "points on the mesh first.");
  }
  return table;
}

}  // namespace cairn
