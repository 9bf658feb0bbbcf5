#include "cairn/variation/internal/navigation.hpp"

namespace cairn::variation {

Navigation::Navigation(Settings& settings)
    : type_(settings.owner()),
      place_(settings.place()),
      robot_diameter_m_(settings.get("robot_diameter").number(Sign::positive)) {
  if (const auto file = settings.find("map_file")) own_map_ = MapSource{file->file(), nullptr, file->text()};
}

Configuration Navigation::child_of(const Configuration& parent, const Context& context) const {
  Configuration child = parent;
  if (own_map_) {
    const MapSource& own = *own_map_;
    if (parent.map && parent.map->key() != own.key()) {
      throw mistake(parent, fmt::format("map_file is {}, but an earlier variation already gave the map {}. Remove one.",
                                        own.file.path, parent.map->file.path));
    }
    if (const auto old = parent.find_map(); old && old->key() != own.key()) child.route.reset();
    child.map = own;
  }
  if (!own_map_ && parent.map && context.scenario_map && parent.map->key() == context.scenario_map->key()) {
    Configuration unmapped = parent;
    unmapped.map.reset();
    if (const auto named = unmapped.find_map(); named && named->key() != parent.map->key()) {
      throw mistake(parent, fmt::format("the parameter map_file is {}, but an earlier variation used {}. Set it first.",
                                        named->file.path, parent.map->file.path));
    }
  }
  if (!child.find_map()) child.map = context.scenario_map;
  if (!child.find_map()) {
    throw mistake(parent,
                  "there is no map. Give it a map_file, set the parameter map_file, or make a floorplan first.");
  }
  return child;
}

std::shared_ptr<GridPlanner> Navigation::planner_for(const Configuration& child, Context& context) const {
  return context.maps.planner(child.find_map().value(), robot_diameter_m_);
}

void Navigation::require_drivable(const GridPlanner& planner, const std::vector<Vec2>& stops_m,
                                  const Configuration& child, bool has_start) const {
  const auto describe = [&](std::size_t stop) {
    return fmt::format("the {} pose ({:g}, {:g})", stop == 0 && has_start ? "start" : "goal", stops_m[stop].x,
                       stops_m[stop].y);
  };
  for (std::size_t stop = 0; stop < stops_m.size(); ++stop) {
    if (!planner.map().frame.cell_under(stops_m[stop])) throw impossible(child, describe(stop) + " is off the map.");
    const std::optional<Cell> cell = planner.open_cell_at(stops_m[stop]);
    if (!cell) {
      throw impossible(child,
                       fmt::format("{} is in or too near a wall or unknown space for a robot_diameter of {:g} m.",
                                   describe(stop), robot_diameter_m_));
    }
    if (!planner.are_joined(planner.open_cell_at(stops_m.front()).value(), *cell)) {
      throw impossible(child, fmt::format("{} cannot be reached from {} with a robot_diameter of {:g} m.",
                                          describe(stop), describe(0), robot_diameter_m_));
    }
  }
}

Remark Navigation::remark(const Configuration& parent, std::string_view sentence) const {
  return {place_, fmt::format("{} for {}: {}", type_, parent.name, sentence)};
}

DetailedError Navigation::impossible(const Configuration& parent, std::string_view reason) const {
  return remark(parent, reason).as_error(ErrorCode::no_route);
}

DetailedError Navigation::mistake(const Configuration& parent, std::string_view reason) const {
  return remark(parent, reason).as_error(ErrorCode::bad_setting);
}

StartSetting::StartSetting(Settings& settings) {
  const std::optional<Setting> setting = settings.find("start_pose");
  if (!setting) return;
  const std::optional<std::string> name = as_reference(*setting);
  is_reference = name.has_value();
  if (name) {
    parameter = *name;
  } else {
    literal = read_pose(*setting);
  }
}

std::optional<Pose> StartSetting::pose_for(const Configuration& parent) const {
  const std::optional<Setting> given = is_reference ? parent.find(parameter) : std::nullopt;
  return given ? read_pose(*given) : literal;
}

std::vector<Vec2> positions_of(const std::vector<Pose>& poses) {
  std::vector<Vec2> positions;
  positions.reserve(poses.size());
  for (const Pose& pose : poses) positions.push_back(pose.position_m);
  return positions;
}

}  // namespace cairn::variation
