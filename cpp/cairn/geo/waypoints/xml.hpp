#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {

/// One GPX or KML file, or the KML files of a KMZ, which are read as one.
class XmlFiles {
 public:
  /// `path` is for messages, and is empty for the main file. Returns where the file's network links lead.
  std::vector<std::string> add(const std::string& path, std::string bytes);

  [[nodiscard]] WaypointList waypoints(Prefer prefer) const;
  [[nodiscard]] ZoneList shapes() const;

  /// What was not read, of which the results warn.
  std::vector<std::string> unfollowed_links;
  std::vector<std::string> unlinked_paths;

  struct File;

 private:
  [[nodiscard]] std::string root_tag() const;
  void warn_of_unread(std::vector<std::string>& warnings) const;

  std::vector<std::shared_ptr<const File>> files_;
};

}  // namespace cairn::waypoint_formats
