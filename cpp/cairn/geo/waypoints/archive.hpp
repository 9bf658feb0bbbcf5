#pragma once

#include <map>
#include <string>
#include <string_view>

#include "cairn/files/zip.hpp"
#include "cairn/geo/waypoints/layer.hpp"
#include "cairn/geo/waypoints/xml.hpp"

namespace cairn::waypoint_formats {

/// A KMZ, or a zip of shapefiles or GeoPackages. All that is unpacked from it counts towards one file's limit.
class Archive {
 public:
  /// `bytes` must outlive the archive.
  explicit Archive(std::string_view bytes);

  [[nodiscard]] bool has_kml() const { return !paths_ending("kml").empty(); }
  /// The main document, which is the first .kml file, and all those that it leads to by links.
  XmlFiles kml();
  /// Throws `bad_waypoints`, with what the archive seems to be, if there are none.
  LayerSet layers();

 private:
  [[nodiscard]] std::vector<std::string> paths_ending(std::string_view extension) const;
  /// In any letter case, since archives are often made on Windows.
  [[nodiscard]] const std::string* find(std::string_view path) const;
  std::string unpack(const std::string& path);

  ZipTree zip_;
  std::map<std::string, std::string> paths_by_lowercase_;
  std::size_t unpacked_bytes_ = 0;
};

}  // namespace cairn::waypoint_formats
