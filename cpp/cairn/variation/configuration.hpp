#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cairn/variation/map_cache.hpp"
#include "cairn/variation/pose.hpp"

namespace cairn::variation {

/// The parameters that hold a route's poses.
struct PoseNames {
  std::string start = "start_pose";
  std::string goal = "goal_poses";
  bool is_goal_list = true;

  static PoseNames for_one_goal() { return {.goal = "goal_pose", .is_goal_list = false}; }
};

/// What a variation seeded its stream with.
struct SeedUsed {
  std::string variation;
  std::int64_t seed = 0;
};

/// The obstacle that appears when the robot comes near.
struct Trigger {
  Vec2 point_m;
  double distance_m = 0;
};

struct GeneratedPlan {
  std::string map_parameter;
  std::string mesh_parameter;
  std::shared_ptr<const floorplan::Layout> layout;
};

/// One run of a scenario.
struct Configuration {
  std::string name;
  Value::Map parameters;

  // Later variations inherit the rest, but scenario.config does not hold it.
  std::optional<MapSource> map;
  /// Their files go beside scenario.config.
  std::vector<GeneratedPlan> plans;
  std::shared_ptr<const Route> route;
  /// Unless a path variation chose them, they are whichever of the usual ones are there.
  std::optional<PoseNames> chosen_pose_names;
  std::optional<Trigger> trigger;
  std::vector<SeedUsed> seeds;
  /// What a search drew for it, by dimension. Null if it comes from no search.
  Value search_values;
  /// How many of the obstacles that a search asked for found no room.
  std::size_t obstacles_left_out = 0;

  /// Forgets what was derived from the parameter's old value.
  void set(const std::string& parameter, Value value);
  /// `poses` are the start, then the goals.
  void set_route(std::shared_ptr<const Route> planned, const std::vector<Pose>& poses, const PoseNames& names);

  [[nodiscard]] std::optional<Setting> find(const std::string& parameter) const;
  [[nodiscard]] PoseNames pose_names() const;
  /// The one that a variation gave it, or else its parameter `map_file`.
  [[nodiscard]] std::optional<MapSource> find_map() const;
};

}  // namespace cairn::variation
