#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "cairn/variation/planner.hpp"

namespace cairn::variation {

/// A map's YAML file, or a floorplan and the path that its map is written to.
struct MapSource {
  FileName file;
  std::shared_ptr<const floorplan::Layout> plan;
  /// The path as a variation or the scenario gives it, if one does.
  std::string written;

  using Key = std::pair<std::string, std::shared_ptr<const floorplan::Layout>>;
  [[nodiscard]] Key key() const { return {file.path, plan}; }
};

/// Reads each map once, and inflates it once for each robot, for as long as they fit in memory.
class MapCache {
 public:
  /// `files` must outlive the cache.
  explicit MapCache(const FileTree& files) : files_(files) {}

  std::shared_ptr<const OccupancyMap> map(const MapSource& source);
  std::shared_ptr<GridPlanner> planner(const MapSource& source, double robot_diameter_m);

 private:
  void make_room(const OccupancyMap& map);

  const FileTree& files_;
  std::map<MapSource::Key, std::shared_ptr<const OccupancyMap>> maps_;
  std::map<std::pair<MapSource::Key, double>, std::shared_ptr<GridPlanner>> planners_;
  std::size_t kept_cells_ = 0;
};

/// Its earlier name, which programs may still use.
using Atlas = MapCache;

}  // namespace cairn::variation
