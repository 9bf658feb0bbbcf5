#include "cairn/variation/internal/obstacle_list.hpp"

#include <ranges>

#include "cairn/base/text.hpp"

namespace cairn::variation {
namespace {

constexpr int most_obstacles = 10'000;
constexpr std::int64_t largest_seed = std::int64_t{1} << 62U;

}  // namespace

ObstacleList::Kind::Kind(const Setting& entry) : place(entry.value.place) {
  Settings settings({"An entry of obstacle_configs", entry.value});
  settings.require_not_both("amount", "amount_per_m");
  if (const auto densities = settings.find("amount_per_m")) {
    is_per_metre = true;
    amounts = densities->numbers(Sign::not_negative);
  } else if (const auto amount = settings.find("amount")) {
    for (const Setting& one : amount->each()) amounts.push_back(static_cast<double>(one.whole(0, most_obstacles)));
  } else {
    throw place.error("An entry of obstacle_configs needs amount or amount_per_m.");
  }
  max_distances_m = settings.get("max_distance").numbers(Sign::not_negative);
  model = settings.get("model").text();

  const Setting arguments = settings.get("xacro_arguments", "");
  const auto* text = arguments.value.scalar<std::string>();
  const std::optional<Footprint> shape = text != nullptr ? Footprint::of_model(model, *text) : std::nullopt;
  if (!shape) throw arguments.must_be(R"(text whose sizes are more than 0, such as "width:=0.5, length:=1.0")");
  footprint = *shape;
  if (settings.find("xacro_arguments")) xacro_arguments = arguments.value;
  settings.refuse_other_keys();
}

ObstacleList::ObstacleList(Settings& settings)
    : navigation(settings),
      seed(settings.get("seed").whole(-largest_seed, largest_seed)),
      count(settings.get("count", 1).whole(1, max_configurations)),
      parameter_(settings.get("name").text()) {
  for (const Setting& entry : settings.get("obstacle_configs").each()) kinds_.emplace_back(entry);
}

double ObstacleList::combination_count() const {
  double product = 1;
  for (const Kind& kind : kinds_) {
    product *= static_cast<double>(kind.amounts.size()) * static_cast<double>(kind.max_distances_m.size());
  }
  return product;
}

std::optional<double> ObstacleList::total_amount() const {
  double total = 0;
  for (const Kind& kind : kinds_) {
    if (kind.is_per_metre || kind.amounts.size() > 1) return std::nullopt;
    total += kind.amounts.front();
  }
  return total;
}

Job<> ObstacleList::give_route(Configuration& child, GridPlanner& planner) const {
  if (child.route && child.route->robot_diameter_m == navigation.robot_diameter_m()) co_return;
  std::vector<Vec2> stops_m = child.route ? child.route->stops_m : std::vector<Vec2>{};
  if (stops_m.empty()) {
    const PoseNames names = child.pose_names();
    for (const std::string& name : {names.start, names.goal}) {
      const std::optional<Setting> poses = child.find(name);
      if (!poses) {
        throw navigation.mistake(
            child, fmt::format("there is no {}. Set it under parameters, or put a path variation first.", name));
      }
      for (const Setting& pose : poses->each()) stops_m.push_back(read_pose(pose).position_m);
    }
  }
  navigation.require_drivable(planner, stops_m, child);
  child.route = std::make_shared<const Route>(co_await planner.route(stops_m));
}

std::vector<Batch> ObstacleList::batches(std::int64_t combination, const Configuration& child) const {
  auto rest = static_cast<std::size_t>(combination);
  const auto take = [&](const std::vector<double>& values) {
    return values[std::exchange(rest, rest / values.size()) % values.size()];
  };
  std::vector<Batch> batches;
  double total = 0;
  for (const Kind& kind : std::views::reverse(kinds_)) {
    const double max_distance_m = take(kind.max_distances_m);
    const double amount = std::floor(take(kind.amounts) * (kind.is_per_metre ? child.route->length_m() : 1) + 1e-9);
    total += amount;
    if (total > most_obstacles) {
      throw kind.place.error(ErrorCode::too_large, "This makes {} obstacles in {}, and the limit is {}.",
                             with_thousands(total), child.name, with_thousands(most_obstacles));
    }
    batches.push_back({kind.footprint, static_cast<std::size_t>(amount), max_distance_m});
  }
  std::ranges::reverse(batches);
  return batches;
}

Job<std::set<std::string>> ObstacleList::admit_others(const Configuration& child, Placement& placement) const {
  std::set<std::string> names;
  for (const Obstacle& earlier : obstacles_in(child.parameters)) {
    if (earlier.list == parameter_) continue;
    names.insert(earlier.name);
    if (co_await placement.admit(earlier.footprint)) continue;
    throw navigation.impossible(child, fmt::format("{} of {} leaves a goal unreachable.", earlier.name, earlier.list));
  }
  co_return names;
}

Job<std::vector<Pose>> ObstacleList::fill(Configuration& child, GridPlanner& planner, std::vector<Batch> batches,
                                          double skipped_m, PythonRandom& random, double& share_done,
                                          Remarks* shortfalls) const {
  const std::shared_ptr<const Route> route = child.route;
  Placement placement(planner, *route, skipped_m);
  const std::set<std::string> taken_names = co_await admit_others(child, placement);
  int next_number = 0;
  const auto fresh_name = [&] {
    while (taken_names.contains(fmt::format("obstacle_{}", next_number))) ++next_number;
    return fmt::format("obstacle_{}", next_number++);
  };

  std::vector<Pose> all_poses;
  Value::List items;
  for (std::size_t index = 0; index < batches.size(); ++index) {
    const Batch& batch = batches[index];
    const Kind& kind = kinds_[index];
    if (batch.amount > 0 && route->length_m() == 0) {
      throw navigation.impossible(child, "the start and the goal are the same, so there is no path for obstacles.");
    }
    const auto report = [&](double share) {
      share_done = (static_cast<double>(index) + share) / static_cast<double>(batches.size());
    };
    const std::vector<Pose> poses = co_await placement.place(batch, random, report);
    if (poses.size() < batch.amount) {
      const std::string reason = fmt::format(
          "only {} of the amount of {} obstacles fit within a max_distance of {:g} m of the {:.1f} m "
          "path. Of the places tried, {}.",
          poses.size(), batch.amount, batch.max_distance_m, route->length_m(), placement.describe_misses());
      if (shortfalls == nullptr) throw navigation.impossible(child, reason);
      shortfalls->push_back(navigation.remark(child, reason));
      child.obstacles_left_out += batch.amount - poses.size();
      for (const Pose& pose : poses) co_await placement.admit(batch.footprint.at(pose));
    }
    // A path is followed from the file in which it was written.
    Value model(kind.model);
    model.place = kind.place;
    for (const Pose& pose : poses) {
      Value::Map item{{"entity_name", Value(fresh_name())}, {"model", model}, {"spawn_pose", value_of(pose)}};
      if (kind.xacro_arguments) item.push_back({"xacro_arguments", *kind.xacro_arguments});
      items.emplace_back(std::move(item));
      all_poses.push_back(pose);
    }
  }
  co_yield Progress{};
  child.set(parameter_, Value(std::move(items)));
  co_return all_poses;
}

}  // namespace cairn::variation
