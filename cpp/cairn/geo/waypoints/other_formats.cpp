// Files that people may well try and Cairn does not read, each with the step that converts it.
#include <algorithm>
#include <array>

#include "cairn/base/text.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {
namespace {

struct OtherFormat {
  /// What gives it away, as its table explains.
  std::string_view mark;
  std::string_view name;
  std::string_view remedy;
  std::size_t offset = 0;
};

constexpr std::string_view save_as_csv = "Save it as CSV UTF-8";
constexpr std::string_view copy_the_text = "Copy its coordinates into a text file";
constexpr std::string_view convert_with_gdal = "Convert it: ogr2ogr out.gpkg FILE";
constexpr std::string_view unpack_first = "Unpack it first";
constexpr std::string_view open_as_terrain = "Give it as the terrain";

/// By the bytes at `offset`.
constexpr auto formats_by_signature = std::to_array<OtherFormat>({
    {"\xFF\xFE", "UTF-16 text", "Save it as UTF-8, or from a spreadsheet as CSV UTF-8"},
    {"\xFE\xFF", "UTF-16 text", "Save it as UTF-8, or from a spreadsheet as CSV UTF-8"},
    {"\xD0\xCF\x11\xE0", "an Excel .xls or another Office file", save_as_csv},
    {"%PDF-", "a PDF", copy_the_text},
    {"{\\rtf", "rich text", "Save it as plain text"},
    {"fgb\x03", "FlatGeobuf", convert_with_gdal},
    {"PAR1\x15", "Parquet", convert_with_gdal},
    {"  0\r\nSECTION", "a DXF drawing", convert_with_gdal},
    {"  0\nSECTION", "a DXF drawing", convert_with_gdal},
    {"0\r\nSECTION", "a DXF drawing", convert_with_gdal},
    {"0\nSECTION", "a DXF drawing", convert_with_gdal},
    {"AC10", "a DWG drawing", "Export it as a shapefile"},
    {".FIT", "a Garmin FIT file", "Convert it: gpsbabel -i garmin_fit -f FILE -o gpx -F out.gpx", 8},
    {"MsRc", "a Garmin database", "Export it as GPX"},
    {"\x03", "a dBASE table", "Give the .shp that it belongs to, or save it as CSV UTF-8"},
    {"\x1F\x8B", "a gzip archive", unpack_first},
    {"7z\xBC\xAF", "a 7-Zip archive", unpack_first},
    {"Rar!\x1A", "a RAR archive", unpack_first},
    {"LASF", "a LiDAR survey", open_as_terrain},
    {{"II*\0", 4}, "a TIFF", open_as_terrain},
    {{"MM\0*", 4}, "a TIFF", open_as_terrain},
    {"\x89PNG", "a picture", copy_the_text},
    {"\xFF\xD8\xFF", "a picture", copy_the_text},
});

/// By how a path inside the zip ends, in lower case.
constexpr auto formats_by_zip_entry = std::to_array<OtherFormat>({
    {"xl/workbook.xml", "an Excel workbook (.xlsx)", save_as_csv},
    {"xl/workbook.bin", "an Excel workbook (.xlsb)", save_as_csv},
    {"meta-inf/manifest.xml", "an OpenDocument file, such as .ods", save_as_csv},
    {".iwa", "an Apple Numbers or Pages file", "Export it as CSV"},
    {"word/document.xml", "a Word document", copy_the_text},
    {".gdbtable", "an Esri file geodatabase", convert_with_gdal},
    {".qgs", "a QGIS project, which only points to its layers", "Export the layer as a GeoPackage"},
});

/// By the root element, in lower case.
constexpr auto formats_by_xml_root = std::to_array<OtherFormat>({
    {"featurecollection", "GML", convert_with_gdal},
    {"osm", "OpenStreetMap XML", convert_with_gdal},
    {"workbook", "an Excel workbook in XML", save_as_csv},
    {"trainingcenterdatabase", "a Garmin TCX file", "Convert it: gpsbabel -i gtrnctr -f FILE -o gpx -F out.gpx"},
    {"landxml", "LandXML", "Export its points as CSV"},
    {"html", "a web page", "Download the file itself"},
});

template <class Formats, class Matches>
void refuse_matching(const Formats& formats, Matches matches) {
  const auto format = std::ranges::find_if(formats, matches);
  if (format != formats.end()) throw Error(ErrorCode::bad_waypoints, "This is {}. {}.", format->name, format->remedy);
}

}  // namespace

void refuse_other_file(std::string_view bytes) {
  const bool is_binary = bytes.find('\0') != std::string_view::npos;
  refuse_matching(formats_by_signature, [&](const OtherFormat& format) {
    // A list may begin with a waypoint named AC101.
    const bool could_be_name = std::ranges::all_of(format.mark, [](char c) { return is_letter(c) || is_digit(c); });
    return bytes.substr(std::min(format.offset, bytes.size())).starts_with(format.mark) &&
           (is_binary || (!could_be_name && format.offset == 0));
  });
  if (!is_binary) return;
  throw Error(ErrorCode::bad_waypoints,
              "This file has zero bytes in it, so it is either UTF-16 text or a binary format that Cairn does not "
              "read. Export it as CSV UTF-8, GeoJSON or a GeoPackage.");
}

void refuse_other_zip(std::span<const std::string> paths) {
  refuse_matching(formats_by_zip_entry, [&](const OtherFormat& format) {
    return std::ranges::any_of(paths, [&](const std::string& path) { return lowercase(path).ends_with(format.mark); });
  });
  throw Error(ErrorCode::bad_waypoints,
              "This archive holds no KML, shapefile or GeoPackage. Unpack it, and give the file that you need.");
}

void refuse_other_xml(std::string_view root) {
  refuse_matching(formats_by_xml_root, [&](const OtherFormat& format) { return format.mark == root; });
  throw Error(ErrorCode::bad_waypoints, "This XML is neither GPX nor KML: it starts with {}.", excerpt(root));
}

}  // namespace cairn::waypoint_formats
