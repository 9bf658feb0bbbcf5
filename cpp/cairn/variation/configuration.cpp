#include "cairn/variation/configuration.hpp"

#include <algorithm>

namespace cairn::variation {

void Configuration::set(const std::string& parameter, Value value) {
  if (route && (parameter == pose_names().start || parameter == pose_names().goal)) route.reset();
  if (!map && parameter == "map_file") route.reset();
  const auto replaced = std::ranges::find(plans, parameter, &GeneratedPlan::map_parameter);
  if (replaced != plans.end() && map && map->plan == replaced->layout) {
    map.reset();
    route.reset();
  }

  const auto old = std::ranges::find(parameters, parameter, &Entry::key);
  if (old == parameters.end()) {
    parameters.push_back({parameter, std::move(value)});
  } else {
    old->value = std::move(value);
  }
}

void Configuration::set_route(std::shared_ptr<const Route> planned, const std::vector<Pose>& poses,
                              const PoseNames& names) {
  set(names.start, value_of(poses.front()));
  set(names.goal, names.is_goal_list ? value_of(std::vector(poses.begin() + 1, poses.end())) : value_of(poses.at(1)));
  chosen_pose_names = names;
  route = std::move(planned);
}

std::optional<Setting> Configuration::find(const std::string& parameter) const {
  const Value* value = find_in(parameters, parameter);
  return value != nullptr ? std::optional(Setting{parameter, *value}) : std::nullopt;
}

PoseNames Configuration::pose_names() const {
  return chosen_pose_names.value_or(find("goal_poses") ? PoseNames{} : PoseNames::for_one_goal());
}

std::optional<MapSource> Configuration::find_map() const {
  const std::optional<Setting> parameter = find("map_file");
  if (map || !parameter) return map;
  const auto* path = parameter->value.scalar<std::string>();
  if (path == nullptr || path->empty() || !parameter->value.place.file) return std::nullopt;
  return MapSource{parameter->file()};
}

}  // namespace cairn::variation
