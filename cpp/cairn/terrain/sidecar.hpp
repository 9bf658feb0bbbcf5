#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/geo/crs.hpp"

// Small files that stand beside a terrain file and share its name.
namespace cairn {

bool is_sidecar(std::string_view path);

/// In lower case, the paths that a sidecar of `path` may have in any letter case.
std::vector<std::string> sidecar_names(std::string_view path);

/// The sidecars among a set of files, listed once so that a mosaic need not search its tiles for each.
class Sidecars {
 public:
  /// `files` must outlive this.
  explicit Sidecars(const FileTree& files);

  /// `suffix` is ".prj", ".tfw", ".aux.xml" or ".msk".
  [[nodiscard]] std::optional<std::string> find(std::string_view path, std::string_view suffix) const;
  /// Empty if there is none.
  [[nodiscard]] std::string read(std::string_view path, std::string_view suffix) const;
  /// From the .prj file or else the .aux.xml, if there is one.
  [[nodiscard]] DeclaredCrs crs(std::string_view path) const;
  /// From the .aux.xml alone, where GDAL, QGIS and ArcGIS put a system that a user has corrected.
  [[nodiscard]] DeclaredCrs aux_xml_crs(std::string_view path) const;

 private:
  const FileTree& files_;
  std::map<std::string, std::string> paths_by_lowercase_;
};

}  // namespace cairn
