#include "cairn/terrain/index/ept.hpp"

#include <algorithm>
#include <charconv>

#include <zlib.h>

#include "cairn/base/text.hpp"
#include "cairn/files/json.hpp"
#include "cairn/terrain/file_kind.hpp"
#include "cairn/terrain/index/ept_sources.hpp"
#include "cairn/terrain/index/octree.hpp"
#include "cairn/terrain/internal/datum_warning.hpp"

namespace cairn {
namespace {

Error damaged_description() {
  return {ErrorCode::corrupt_file, "Its ept.json is damaged, or does not describe an EPT survey."};
}

/// Nothing if the stream is damaged, or holds more than `most_bytes`.
std::optional<std::string> gunzipped(std::string_view packed, std::size_t most_bytes) {
  constexpr int gzip_window_bits = 16 + MAX_WBITS;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                  .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ending(&stream, inflateEnd);
  std::string bytes;
  std::array<char, 16'384> buffer{};
  int status = Z_OK;
  while (status == Z_OK && bytes.size() <= most_bytes) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = static_cast<uInt>(buffer.size());
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.append(buffer.data(), buffer.size() - stream.avail_out);
  }
  return status == Z_STREAM_END ? std::optional(std::move(bytes)) : std::nullopt;
}

template <class Whole>
std::optional<Whole> whole_number_in(std::string_view text) {
  Whole value = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

std::optional<NodeKey> node_key_in(std::string_view text) {
  const std::vector<std::string_view> words = split(text, "-");
  if (words.size() != 4) return std::nullopt;
  const auto number = [&](std::size_t index) { return whole_number_in<std::int32_t>(words[index]).value_or(-1); };
  return NodeKey{number(0), number(1), number(2), number(3)};
}

/// Any part of it may be missing, and codes are numbers in some writers' files.
DeclaredCrs crs_in_srs(const Json& srs) {
  const auto text = [&](const char* key) -> std::string {
    if (!srs.contains(key) || srs[key].is_null()) return "";
    return srs[key].is_string() ? srs[key].get<std::string>() : to_text(srs[key]);
  };
  const auto coded = [&](const char* key) {
    const std::string code(trim(text(key)));
    return code.empty() ? code : fmt::format("{}:{}", text("authority").empty() ? "EPSG" : text("authority"), code);
  };
  DeclaredCrs declared;
  for (const std::string& definition : {coded("horizontal"), coded("vertical"), text("wkt"), text("wkt2")}) {
    if (definition.empty() || (declared.horizontal && declared.metres_per_height_unit)) continue;
    const DeclaredCrs parsed = parse_crs(definition);
    declared.complete_from(parsed);
    declared.problem = parsed.problem;
  }
  return declared;
}

RecordField field_in_schema(const Json& dimension, std::uint32_t place) {
  using Type = RecordField::Type;
  const std::string name = dimension.at("type");
  const double bytes = dimension.at("size");
  const bool is_float = name == "float" || name == "floating";
  const bool is_number = bytes == 4 || bytes == 8 || (!is_float && (bytes == 1 || bytes == 2));
  if (!is_number || !(is_float || name == "signed" || name == "unsigned")) throw damaged_description();
  const Type integer = name == "signed" ? Type::signed_integer : Type::unsigned_integer;
  return {is_float ? Type::floating : integer, static_cast<std::uint8_t>(bytes), place, dimension.value("scale", 1.0),
          dimension.value("offset", 0.0)};
}

RecordLayout layout_in_schema(const Json& schema) {
  constexpr auto fields = std::to_array<std::pair<std::string_view, RecordField RecordLayout::*>>({
      {"X", &RecordLayout::x},
      {"Y", &RecordLayout::y},
      {"Z", &RecordLayout::z},
      {"Classification", &RecordLayout::classification},
      {"ClassFlags", &RecordLayout::class_flags},
      {"Withheld", &RecordLayout::withheld},
      {"ReturnNumber", &RecordLayout::return_number},
      {"NumberOfReturns", &RecordLayout::return_count},
  });
  RecordLayout layout;
  for (const Json& dimension : schema) {
    const std::string name = dimension.at("name");
    const double bytes = dimension.at("size");
    if (!(bytes >= 1 && layout.bytes + bytes <= UINT16_MAX)) throw damaged_description();
    for (const auto& [known, field] : fields) {
      if (name == known) layout.*field = field_in_schema(dimension, layout.bytes);
    }
    // Only LAS formats 6 to 10 have these.
    if (name == "ScanChannel" || name == "ClassFlags") layout.has_extended_classes = true;
    layout.bytes += static_cast<std::uint32_t>(bytes);
  }
  for (const RecordField& axis : {layout.x, layout.y, layout.z}) {
    if (axis.type == RecordField::Type::absent || !std::isnormal(axis.scale)) throw damaged_description();
  }
  return layout;
}

struct EptDataType {
  std::string_view name;
  std::string_view extension;
  NodeFormat::Encoding encoding;
  /// Of the size of the records, in aerial surveys.
  double packed_share;
};

constexpr auto ept_data_types = std::to_array<EptDataType>({
    {"laszip", "laz", NodeFormat::Encoding::laz_file, 0.2},
    {"binary", "bin", NodeFormat::Encoding::binary, 1},
    {"zstandard", "zst", NodeFormat::Encoding::zstandard, 0.35},
});

class Ept final : public Octree {
 public:
  Ept(const Json& json, Fetcher& fetcher, EptFolder folder, const LoadOptions& options)
      : Octree(fetcher), folder_(std::move(folder)), z_unit_(options.z_unit) {
    cube = volume_in(json.at("bounds"));
    const Volume conforming = json.contains("boundsConforming") ? volume_in(json["boundsConforming"]) : cube;
    const double points = json.at("points");
    if (!cube.is_finite() || !conforming.is_finite() || !(points >= 0 && points < 1e18)) throw damaged_description();
    point_count = static_cast<std::uint64_t>(points);
    read_format(json);
    extent = {.crs = crs_in_srs(json.value("srs", Json())),
              .bounds = conforming.footprint.within(cube.footprint),
              .could_be_degrees = std::abs(format.record.x.scale) <= 1e-5};
    if (extent.bounds.empty()) throw damaged_description();

    // Such a survey was reprojected, so its system says nothing of its heights, nor of the datum that it was made on.
    const DeclaredCrs& crs = extent.crs;
    const bool is_reprojected = crs.horizontal && crs.horizontal->code() == "EPSG:3857";
    seeks_height_unit_ =
        is_reprojected && !crs.metres_per_height_unit && !parse_crs(options.crs).metres_per_height_unit;
    seeks_datum_ = is_reprojected && options.crs.empty() && !options.offset_m;
    if (seeks_height_unit_ && z_unit_.empty()) extent.crs.metres_per_height_unit = 1;
  }

  Job<> select(Box box) override {
    co_await Octree::select(box);
    selection.has_exact_bytes = false;
    if (!(seeks_height_unit_ || seeks_datum_) || selection.points_to_read == 0) co_return;
    const Originals originals = co_await read_originals(fetcher, folder_, box);
    if (seeks_height_unit_) take_height_unit(originals.metres_per_height_unit);
    if (seeks_datum_) take_datum(originals.georeference);
  }

 private:
  void take_height_unit(std::optional<double> unit_m) {
    if (!z_unit_.empty()) {
      warn_if_flattened(z_unit_, unit_m, selection.warnings);
    } else if (unit_m) {
      selection.metres_per_height_unit = unit_m;
      selection.assumptions.push_back(
          fmt::format("The heights of {} are in {}, going by its record of the files that it was made from.",
                      extent.name, unit_name(*unit_m)));
    } else {
      selection.warnings.push_back(fmt::format(
          "{} does not give the unit of its heights; metres were assumed. Some such surveys are in feet, and then "
          "every "
          "slope and step seems three times its size. Check the range of heights, and set the unit (--z-unit us-ft).",
          extent.name));
    }
  }

  /// Reprojection takes PROJ's usual operation, and so leaves the same gap as loading the original would.
  void take_datum(const std::optional<Georeference>& original) {
    if (!original) {
      selection.warnings.push_back(unknown_datum_warning());
      return;
    }
    SiteFacts facts;
    warn_of_datum(*original, original->record().near, facts);
    selection.datum_offset_m = facts.datum_offset_m;
    std::ranges::copy(facts.warnings, std::back_inserter(selection.warnings));
  }

  void read_format(const Json& json) {
    const std::string data_name = json.at("dataType");
    const std::string hierarchy_name = json.value("hierarchyType", "json");
    const auto data_type = std::ranges::find(ept_data_types, data_name, &EptDataType::name);
    if (data_type == ept_data_types.end()) {
      throw Error(ErrorCode::unsupported_file, "Its dataType is {}; Cairn reads laszip, binary and zstandard.",
                  excerpt(data_name));
    }
    if (hierarchy_name != "json" && hierarchy_name != "gzip") {
      throw Error(ErrorCode::unsupported_file, "Its hierarchyType is {}; Cairn reads json and gzip.",
                  excerpt(hierarchy_name));
    }
    node_extension_ = data_type->extension;
    page_extension_ = hierarchy_name == "gzip" ? "json.gz" : "json";
    format.encoding = data_type->encoding;
    format.record = layout_in_schema(json.at("schema"));
    format.resolution = format.record.x.type == RecordField::Type::floating ? 0 : std::abs(format.record.x.scale);
    typical_bytes_per_point = data_type->packed_share * format.record.bytes;
  }

  [[nodiscard]] std::string address_of(const Entry& entry) const override {
    return folder_.address_of(entry.is_page() ? fmt::format("ept-hierarchy/{}.{}", entry.key.text(), page_extension_)
                                              : fmt::format("ept-data/{}.{}", entry.key.text(), node_extension_));
  }

  // A page is one flat object, with far more keys than `Json` can take in good time.
  [[nodiscard]] std::vector<Entry> entries_in(const Entry& page, std::string_view bytes) const override {
    // By content, since a server may have unpacked it on the way.
    const bool is_packed = bytes.starts_with("\x1F\x8B");
    const std::string unpacked = is_packed ? gunzipped(bytes, most_page_bytes).value_or("") : "";
    const std::string_view text = trim(without_byte_order_mark(is_packed ? unpacked : bytes));
    if (text.size() > most_page_bytes || !text.starts_with('{') || !text.ends_with('}')) throw damaged_page();

    const std::vector<std::string_view> words = split(text, "{}\":, \t\r\n");
    if (words.size() % 2 != 0) throw damaged_page();
    std::vector<Entry> entries;
    for (std::size_t word = 0; word < words.size(); word += 2) {
      const std::optional<NodeKey> key = node_key_in(words[word]);
      const std::optional<std::int64_t> count = whole_number_in<std::int64_t>(words[word + 1]);
      if (!key || !count) throw damaged_page();
      entries.push_back({*key, *count});
    }
    if (std::ranges::count(entries, page.key, &Entry::key) == 0) throw damaged_page();
    return entries;
  }

  EptFolder folder_;
  std::string z_unit_;
  std::string_view node_extension_;
  std::string_view page_extension_;
  bool seeks_height_unit_ = false;
  bool seeks_datum_ = false;
};

}  // namespace

bool is_ept(std::string_view path) { return file_name_of(path) == ept_file_name; }

Job<std::unique_ptr<PointIndex>> open_ept(Fetcher& fetcher, std::string path, std::string query, LoadOptions options) {
  const EptFolder folder{path.substr(0, path.size() - ept_file_name.size()), std::move(query)};
  const Piece description{folder.address_of(ept_file_name)};
  const std::string text = co_await fetcher.fetch_one(description);
  try {
    auto ept = std::make_unique<Ept>(read_stored_json(text), fetcher, folder, options);
    ept->address = description.address;
    ept->extent.name = terrain_name_of(path);
    co_return ept;
  } catch (const Json::exception&) {
    throw damaged_description();
  }
}

}  // namespace cairn
