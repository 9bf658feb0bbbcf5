#include "cairn/variation/json.hpp"

#include "cairn/base/units.hpp"
#include "cairn/variation/internal/obstacle.hpp"

namespace cairn::variation {
namespace {

constexpr int manifest_version = 1;

Json value_json(const Value& value);

Json map_json(const Value::Map& map) {
  Json::object_t object;
  // The keys are distinct already, and `emplace` would compare each with all before it.
  for (const auto& [key, value] : map) object.emplace_back(key, value_json(value));
  return object;
}

Json value_json(const Value& value) {
  if (const auto* text = value.scalar<std::string>()) return *text;
  if (const auto* number = value.scalar<double>()) return *number;
  if (const auto* whole = value.scalar<std::int64_t>()) return *whole;
  if (const auto* truth = value.scalar<bool>()) return *truth;
  if (value.map() != nullptr) return map_json(*value.map());
  if (value.list() == nullptr) return nullptr;
  Json items = Json::array();
  for (const Value& item : *value.list()) items.push_back(value_json(item));
  return items;
}

double to_micrometre(double length_m) { return round_to(length_m, 1e6); }

Json pose_json(const Pose& pose) { return {{"x", pose.position_m.x}, {"y", pose.position_m.y}, {"yaw", pose.yaw_rad}}; }

void add_poses(const Value& value, Json& poses) {
  for (const Value& item : value.list() != nullptr ? *value.list() : Value::List{value}) {
    if (const std::optional<Pose> pose = as_pose(item)) poses.push_back(pose_json(*pose));
  }
}

void add_search_values(const Configuration& configuration, Json& json) {
  if (!configuration.search_values.is_null()) json["search_values"] = value_json(configuration.search_values);
  if (configuration.obstacles_left_out > 0) json["obstacles_left_out"] = configuration.obstacles_left_out;
}

}  // namespace

Json configuration_json(const Configuration& configuration) {
  Json json{{"name", configuration.name}, {"parameters", map_json(configuration.parameters)}};
  add_search_values(configuration, json);
  if (!configuration.route) return json;
  json["path_length_m"] = to_micrometre(configuration.route->length_m());
  Json& path = json["path"];
  for (const Vec2 corner : configuration.route->corners_m()) {
    path.push_back(Json::array({to_micrometre(corner.x), to_micrometre(corner.y)}));
  }
  return json;
}

Json scene_json(const Configuration& configuration) {
  const PoseNames names = configuration.pose_names();
  Json starts = Json::array();
  Json goals = Json::array();
  for (const auto& [key, value] : configuration.parameters) {
    if (key == names.start) add_poses(value, starts);
    // Some scenarios number their goals: goal_pose1, goal_pose2.
    if (key == names.goal || (!configuration.route && key.starts_with("goal_pose"))) add_poses(value, goals);
  }
  Json obstacles = Json::array();
  for (const Obstacle& obstacle : obstacles_in(configuration.parameters)) {
    Json& shown = obstacles.emplace_back(pose_json(obstacle.pose));
    const Footprint& footprint = obstacle.footprint;
    shown["shape"] = footprint.radius_m > 0 ? "disc" : "box";
    shown["width_m"] = 2 * (footprint.half_size_m.x + footprint.radius_m);
    shown["length_m"] = 2 * (footprint.half_size_m.y + footprint.radius_m);
  }
  Json scene{{"goals", goals}, {"obstacles", obstacles}};
  if (!starts.empty()) scene["start"] = starts.front();
  if (const auto& trigger = configuration.trigger) {
    scene["trigger"] = {{"x", trigger->point_m.x}, {"y", trigger->point_m.y}, {"distance_m", trigger->distance_m}};
  }
  return scene;
}

Json missing_files_json(const Campaign& campaign) {
  Json missing = Json::array();
  for (const NamedFile& named : campaign.named_files) {
    if (!named.size_bytes) missing.push_back({{"path", named.relative_path}, {"configurations", named.configurations}});
  }
  return missing;
}

Json manifest_json(const Campaign& campaign) {
  Json configurations = Json::array();
  for (const Block& block : campaign.blocks) {
    for (const Configuration& configuration : block.configurations) {
      Json seeds = Json::array();
      for (const auto& [type, seed] : configuration.seeds) seeds.push_back({{"variation", type}, {"seed", seed}});
      Json& entry = configurations.emplace_back(Json{{"name", configuration.name}, {"seeds", seeds}});
      add_search_values(configuration, entry);
      if (configuration.route) entry["path_length_m"] = to_micrometre(configuration.route->length_m());
    }
  }
  Json manifest{{"version", manifest_version},
                {"cairn_version", CAIRN_VERSION},
                {"vast_version", 1},
                {"source", campaign.source},
                {"configurations", configurations}};
  if (Json missing = missing_files_json(campaign); !missing.empty()) manifest["missing_files"] = std::move(missing);
  return manifest;
}

}  // namespace cairn::variation
