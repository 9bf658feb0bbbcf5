#include "cairn/terrain/file_kind.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "cairn/base/text.hpp"
#include "cairn/terrain/index/ept.hpp"
#include "cairn/terrain/internal/not_terrain.hpp"
#include "cairn/terrain/internal/unzipped_tree.hpp"
#include "cairn/terrain/point_files/point_table.hpp"
#include "cairn/terrain/raster/tiles.hpp"
#include "cairn/terrain/sidecar.hpp"
#include "cairn/terrain/site_file.hpp"

namespace cairn {
namespace {

bool has_extension_among(const std::string& path, std::string_view extensions) {
  return std::ranges::count(split(extensions, " "), extension_of(path)) > 0;
}

bool is_ascii_grid(const std::string& path, std::string_view head) {
  const std::string lower = lowercase(head.substr(0, 1024));
  const auto mentions = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  // A read-me may well describe the header.
  return mentions("ncols") && (extension_of(path) == "asc" || mentions("llcorner") || mentions("llcenter")) &&
         !lowercase(file_name_of(path)).starts_with("readme");
}

/// By content where the format has a signature, since names get changed.
FileKind kind_of(const FileTree& files, const std::string& path) {
  if (is_ept(path)) return FileKind::las;
  if (tile_id_of(path)) return FileKind::tile;
  // An .ovr is itself a TIFF, and an .hdr looks like the start of an ASCII grid.
  if (is_sidecar(path) || has_extension_among(path, "ovr xml lax hdr") || file_name_of(path).starts_with('.')) {
    return FileKind::companion;
  }
  if (extension_of(path) == "hgt") return FileKind::hgt;
  const std::string head = files.open(path)->read(0, UnzippedTree::head_bytes);
  if (head.starts_with("LASF")) return FileKind::las;
  if (is_site_file(head.substr(0, 1024)) || (extension_of(path) == "cairn" && is_zip(head))) return FileKind::site;
  if (is_tiff(head)) return FileKind::geotiff;
  if (is_ply(head) || is_pcd(head)) return FileKind::point_file;
  if (is_ascii_grid(path, head)) return FileKind::ascii_grid;
  if (has_extension_among(path, "xyz pts") && has_xyz_rows(head, 1)) return FileKind::point_file;
  const bool is_text = has_extension_among(path, "txt csv tsv dat asc") || extension_of(path).empty();
  return is_text && has_xyz_rows(head, 20) ? FileKind::numeric_text : FileKind::unknown;
}

/// Without the files of EPT surveys that are reached through their `ept.json`.
std::vector<std::string> outside_ept(std::vector<std::string> paths) {
  std::set<std::string> descriptions;
  for (const std::string& path : paths) {
    if (is_ept(path)) descriptions.insert(path);
  }
  std::erase_if(paths, [&](const std::string& path) {
    const std::size_t start = ("/" + path).rfind("/ept-");
    return start != std::string::npos && descriptions.contains(path.substr(0, start).append(ept_file_name));
  });
  return paths;
}

/// Of files that hold no terrain, the one that the user most likely meant.
const std::string& likeliest_meant(const std::vector<std::string>& paths) {
  const auto known = std::ranges::find_if(paths, is_unread_terrain_format);
  return known == paths.end() ? paths.front() : *known;
}

}  // namespace

bool is_tiff(std::string_view head) {
  using namespace std::string_view_literals;
  return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, head.substr(0, 4)) > 0;
}

std::string terrain_name_of(std::string_view path) {
  const std::vector<std::string_view> names = split(path, "/");
  return is_ept(path) && names.size() > 1 ? std::string(names[names.size() - 2]) : file_name_of(path);
}

Error different_kinds(std::string_view first_name, std::string_view second_name) {
  return {ErrorCode::unsupported_file, "{} and {} are different kinds of terrain. Load one kind at a time.", first_name,
          second_name};
}

TerrainFiles find_terrain(const FileTree& files) {
  std::map<FileKind, std::vector<std::string>> by_kind;
  for (const std::string& path : outside_ept(files.paths())) by_kind[kind_of(files, path)].push_back(path);
  by_kind.erase(FileKind::companion);
  const auto take = [&](FileKind kind) {
    auto entry = by_kind.extract(kind);
    return entry ? std::move(entry.mapped()) : std::vector<std::string>();
  };
  std::vector<std::string> left_out = take(FileKind::unknown);
  for (const std::string& path : left_out) {
    // This is a piece of the terrain whose download failed, and leaving it out would leave a hole.
    if (has_extension_among(path, "las laz tif tiff asc xyz pcd ply cairn")) throw not_terrain(files, path);
  }
  if (by_kind.size() > 1) std::ranges::move(take(FileKind::numeric_text), std::back_inserter(left_out));

  if (by_kind.empty() && !left_out.empty()) throw not_terrain(files, likeliest_meant(left_out));
  if (by_kind.empty()) throw Error(ErrorCode::unsupported_file, "There is no terrain file among those given.");
  auto& [kind, paths] = *by_kind.begin();
  if (by_kind.size() > 1) {
    throw different_kinds(terrain_name_of(paths.front()), terrain_name_of(by_kind.rbegin()->second.front()));
  }
  return {kind == FileKind::numeric_text ? FileKind::point_file : kind, std::move(paths), std::move(left_out)};
}

void require_terrain(const FileTree& files, const std::string& path) {
  if (extension_of(path) != "zip" && kind_of(files, path) == FileKind::unknown) throw not_terrain(files, path);
}

}  // namespace cairn
