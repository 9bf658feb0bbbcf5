#include "cairn/variation/map_cache.hpp"

namespace cairn::variation {
namespace {

/// A planner takes up to 26 bytes a cell.
constexpr std::size_t most_kept_cells = 16'000'000;

}  // namespace

void MapCache::make_room(const OccupancyMap& map) {
  if (kept_cells_ > most_kept_cells) {
    maps_.clear();
    planners_.clear();
    kept_cells_ = 0;
  }
  kept_cells_ += map.frame.size.cell_count();
}

std::shared_ptr<const OccupancyMap> MapCache::map(const MapSource& source) {
  if (const auto kept = maps_.find(source.key()); kept != maps_.end()) return kept->second;
  auto map = std::make_shared<const OccupancyMap>(source.plan ? map_of(*source.plan) : read_map(files_, source.file));
  make_room(*map);
  return maps_[source.key()] = map;
}

std::shared_ptr<GridPlanner> MapCache::planner(const MapSource& source, double robot_diameter_m) {
  const std::pair key{source.key(), robot_diameter_m};
  if (!planners_.contains(key)) {
    const auto bare = map(source);
    make_room(*bare);
    planners_.emplace(key, std::make_shared<GridPlanner>(bare, robot_diameter_m));
  }
  // So that a result does not depend on what other blocks of the file planned.
  planners_[key]->forget_tree();
  return planners_[key];
}

}  // namespace cairn::variation
