#include "cairn/terrain/internal/not_terrain.hpp"

#include <algorithm>
#include <array>

#include "cairn/base/text.hpp"
#include "cairn/terrain/internal/unzipped_tree.hpp"

namespace cairn {
namespace {

struct UnreadFormat {
  std::string_view name;
  std::string_view extensions;
  /// How its files start, if they all do alike.
  std::string_view signature;
  /// With {} for the file.
  std::string_view conversion;
};

constexpr std::string_view by_gdal = "Convert it with GDAL: gdal_translate {} terrain.tif";
constexpr std::string_view by_pdal = "Convert it with PDAL: pdal translate {} terrain.laz";
constexpr std::string_view by_sampling = "Open it in CloudCompare, sample points on the mesh, and save those as LAZ.";

constexpr auto unread_formats = std::to_array<UnreadFormat>({
    {"an ERDAS Imagine raster (IMG)", "", "EHFA_HEADER_TAG", by_gdal},
    {"a PDS raster", "lbl", "PDS_VERSION_ID", by_gdal},
    {"an IMG raster", "img", "", by_gdal},
    {"an ISIS cube", "cub", "Object = IsisCube", by_gdal},
    {"a raw raster (BIL, BIP, BSQ or FLT)", "bil bip bsq flt", "", by_gdal},
    {"a GDAL virtual raster (VRT)", "vrt", "<VRTDataset", by_gdal},
    {"part of an ArcInfo binary grid", "adf", "", by_gdal},
    {"a DTED tile", "dt0 dt1 dt2", "UHL1", by_gdal},
    {"a USGS DEM", "dem", "", by_gdal},
    {"a netCDF or HDF file", "nc nc4 h5 hdf", "\x89HDF", by_gdal},
    {"a JPEG 2000 raster", "jp2", "", by_gdal},
    {"a Surfer or GMT grid", "grd", "DSAA", by_gdal},
    {"a SAGA grid", "sdat", "", by_gdal},
    {"a binary terrain file (BT)", "bt", "binterr", by_gdal},
    {"a GeoPackage", "gpkg", "", "If it holds a raster, convert it with GDAL: gdal_translate {} terrain.tif"},
    {"an E57 point cloud", "e57", "ASTM-E57", by_pdal},
    {"a Leica PTX point cloud", "ptx", "", by_pdal},
    {"a BPF point cloud", "bpf", "BPF!", by_pdal},
    {"an Esri zLAS point cloud", "zlas", "ZLAS", "Convert it to LAS with ArcGIS's Convert LAS tool."},
    {"an Autodesk ReCap point cloud", "rcp rcs", "", "Export it from ReCap as PTS."},
    {"a 3D model", "obj stl fbx glb gltf dae", "glTF", by_sampling},
});

const UnreadFormat* unread_format_of(const std::string& path, std::string_view head) {
  auto found = std::ranges::find_if(unread_formats, [&](const UnreadFormat& format) {
    return !format.signature.empty() && head.starts_with(format.signature);
  });
  if (found == unread_formats.end()) {
    found = std::ranges::find_if(unread_formats, [extension = extension_of(path)](const UnreadFormat& format) {
      return std::ranges::count(split(format.extensions, " "), extension) > 0;
    });
  }
  return found == unread_formats.end() ? nullptr : &*found;
}

/// A name that is safe to paste into any shell, or else a stand-in for it.
std::string command_argument(const std::string& name) {
  const auto is_made_of = [&](std::string_view marks) {
    return std::ranges::all_of(
        name, [&](char c) { return is_letter(c) || is_digit(c) || marks.find(c) != std::string_view::npos; });
  };
  if (name.starts_with('-') || !is_made_of("._-+ ()")) return "FILE";
  return is_made_of("._-+") ? name : '"' + name + '"';
}

/// What went wrong on the file's way here, whatever its format. Empty if nothing did.
std::string_view mishap_of(std::string_view head) {
  const std::string start = lowercase(trim(without_byte_order_mark(head)).substr(0, 64));
  if (head.empty()) return "It is empty.";
  if (start.starts_with("version https://git-lfs")) return "It is a Git LFS pointer: run git lfs pull.";
  if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
    return "It is a web page, so the download probably failed.";
  }
  return "";
}

std::string_view what_else(const std::string& path, std::string_view head) {
  if (is_zip(head) || head.starts_with("\x1F\x8B") || head.starts_with("7z\xBC\xAF") || head.starts_with("Rar!") ||
      head.starts_with("BZh") || head.starts_with("\xFD\x37zXZ") || extension_of(path) == "tar") {
    return "It is an archive: unpack it first. Cairn opens only a zip, and not one inside another.";
  }
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return "It is UTF-16 text: save it as UTF-8.";
  if (head.starts_with("\x89PNG") || head.starts_with("RIFF")) {
    return "A tile has a position only inside its z/x/y folders.";
  }
  if (const std::string extension = extension_of(path); extension == "xyz" || extension == "csv") {
    return "XYZ text is many rows of at least three plain numbers, with no units and no marks between thousands.";
  }
  return "Cairn reads LAS, LAZ, PCD, PLY, XYZ text, GeoTIFF, Esri ASCII grids, .hgt files, z/x/y folders of terrain "
         "tiles, a zip of any of these, and its own .cairn files.";
}

}  // namespace

bool is_unread_terrain_format(const std::string& path) { return unread_format_of(path, "") != nullptr; }

Error not_terrain(const FileTree& files, const std::string& path) {
  const std::string name = file_name_of(path);
  const std::string head = files.open(path)->read(0, UnzippedTree::head_bytes);
  const std::string_view mishap = mishap_of(head);
  if (const UnreadFormat* format = unread_format_of(path, head); format != nullptr && mishap.empty()) {
    return {ErrorCode::unsupported_file, "{} is {}, which Cairn does not read as terrain. {}", name, format->name,
            replace_all(format->conversion, "{}", command_argument(name))};
  }
  return {ErrorCode::unsupported_file, "{} is not a terrain file. {}", name,
          mishap.empty() ? what_else(path, head) : mishap};
}

}  // namespace cairn
