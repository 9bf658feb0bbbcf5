#include <algorithm>
#include <cmath>
#include <tuple>

#include "cairn/variation/internal/navigation.hpp"
#include "cairn/variation/internal/path_drawer.hpp"
#include "cairn/variation/internal/shut_cells.hpp"

namespace cairn::variation {
namespace {

class RandomPaths final : public Variation {
 public:
  RandomPaths(Settings& settings, Remarks& warnings)
      : navigation_(settings), start_(settings), count_(settings.get("num_paths", 1).whole(1, max_configurations)) {
    PathRequest common{.tolerance_m = settings.get("path_length_tolerance", 0.5).number(Sign::not_negative),
                       .min_distance_m = settings.get("min_distance", 0).number(Sign::not_negative)};
    read_goals(settings, common);
    const bool is_given = start_.literal && !common.goals.empty();
    seed_ =
        (is_given ? settings.get("seed", 0) : settings.get("seed")).whole(0, NumpyRandom::largest_seed - count_ + 1);
    if (is_given && !settings.find("path_length")) {
      requests_ = {common};
    } else {
      read_lengths(settings, common);
    }
    settings.refuse_other_keys();
    if (!names_.is_goal_list &&
        std::ranges::any_of(requests_, [](const PathRequest& one) { return one.goal_count > 1; })) {
      warnings.push_back({settings.place(),
                          fmt::format("{} holds one pose, so only the first goal is written. For all, use @goal_poses.",
                                      names_.goal)});
    }
  }

  [[nodiscard]] double fan_out() const override {
    return static_cast<double>(requests_.size()) * static_cast<double>(count_);
  }

  Job<> apply(Parents parents, Context& context, Children& children) const override {
    const auto inputs_of = [&](const Configuration& parent) {
      const auto planner = navigation_.planner_for(navigation_.child_of(parent, context), context);
      return std::tuple{planner, given_start(parent), cells_shut_by_obstacles(parent.parameters, *planner)};
    };
    while (!parents.empty()) {
      const auto [alike, inputs] = take_alike(parents, inputs_of);
      GridPlanner& planner = *std::get<0>(inputs);
      const GridPlanner::BlockedCells blocked(planner, std::get<2>(inputs));
      std::vector<DrawnPath> paths;
      while (paths.size() < static_cast<std::size_t>(fan_out())) {
        PathRequest request = requests_[paths.size() / static_cast<std::size_t>(count_)];
        request.start = std::get<1>(inputs);
        paths.push_back(co_await draw(planner, request, paths.size(), alike, children));
      }
      for (const Configuration& parent : alike) {
        const Configuration mapped = navigation_.child_of(parent, context);
        for (std::int64_t seed = seed_; const DrawnPath& path : paths) {
          Configuration child = mapped;
          child.set_route(path.route, path.poses, names_);
          child.seeds.push_back({navigation_.type(), seed++});
          children.add(std::move(child));
        }
        co_yield Progress{};
      }
    }
  }

 private:
  /// One that an earlier variation made has no place in the file, and is drawn anew.
  [[nodiscard]] std::optional<Pose> given_start(const Configuration& parent) const {
    const std::optional<Setting> old = parent.find(start_.parameter);
    return old && old->value.place.file ? start_.pose_for(parent) : start_.literal;
  }

  void read_goals(Settings& settings, PathRequest& request) {
    settings.require_not_both("goal_poses", "goal_pose");
    const std::optional<Setting> older = settings.find("goal_pose");
    const Setting goals = older.value_or(settings.get("goal_poses", "goal_poses"));
    if (const std::optional<std::string> name = as_reference(goals)) {
      names_.goal = *name;
      names_.is_goal_list = *name == "goal_poses" || (*name != "goal_pose" && !older);
    } else {
      for (const Setting& goal : goals.each()) request.goals.push_back(read_pose(goal));
      if (older && request.goals.size() == 1) names_ = PoseNames::for_one_goal();
    }
    names_.start = start_.parameter;

    settings.require_not_both("num_goal_poses", "num_goal_poses_per_m");
    const std::size_t given = request.goals.size();
    const Setting count = settings.get("num_goal_poses", std::max<std::int64_t>(std::ssize(request.goals), 1));
    request.goal_count = static_cast<std::size_t>(count.whole(1, max_goals));
    if (given > 0 && (request.goal_count != given || settings.find("num_goal_poses_per_m"))) {
      throw count.value.place.error("{} lists {} poses, so leave num_goal_poses out.", goals.key, given);
    }
  }

  void read_lengths(Settings& settings, PathRequest request) {
    const std::optional<Setting> per_metre = settings.find("num_goal_poses_per_m");
    const std::vector<double> densities = per_metre ? per_metre->numbers(Sign::positive) : std::vector{0.0};
    const std::vector<double> lengths_m = settings.get("path_length").numbers(Sign::positive);
    Allowance().require(static_cast<double>(densities.size()) * static_cast<double>(lengths_m.size()),
                        settings.place());
    for (const double density : densities) {
      for (const double length_m : lengths_m) {
        request.length_m = length_m;
        if (per_metre) {
          const double count = std::max(std::rint(length_m * density), 1.0);
          if (count > max_goals) throw per_metre->must_be(fmt::format("low enough for {} goals a path", max_goals));
          request.goal_count = static_cast<std::size_t>(count);
        }
        requests_.push_back(request);
      }
    }
  }

  /// The path of that index, for all of `alike`.
  Job<DrawnPath> draw(GridPlanner& planner, PathRequest request, std::size_t index, Parents alike,
                      Children& children) const {
    const Configuration& parent = alike.front();
    std::vector<Vec2> given_m = positions_of(request.goals);
    if (request.start) given_m.insert(given_m.begin(), request.start->position_m);
    navigation_.require_drivable(planner, given_m, parent, request.start.has_value());
    const auto drawn_legs =
        static_cast<double>(request.goals.empty() ? request.goal_count : 1 + request.goal_count - given_m.size());
    if (request.length_m && drawn_legs * request.min_distance_m > *request.length_m + request.tolerance_m) {
      throw navigation_.impossible(
          parent, fmt::format("a path_length of {:g} m is too short for {:g} goal poses with a min_distance of {:g} m.",
                              *request.length_m, drawn_legs, request.min_distance_m));
    }
    PathDrawer drawer(planner, request, seed_ + static_cast<std::int64_t>(index));
    std::optional<DrawnPath> path;
    while (!path && drawer.has_hope()) {
      children.under_way = static_cast<double>(alike.size()) * (static_cast<double>(index) + drawer.share_tried());
      co_yield Progress{};
      path = co_await drawer.attempt();
    }
    if (!path) throw navigation_.impossible(parent, drawer.describe_failure());
    if (!names_.is_goal_list) {
      // The scenario learns only of the first goal, so obstacles belong on the way to that.
      Route first_leg = *path->route;
      first_leg.stops_m.resize(2);
      first_leg.legs.resize(1);
      path->route = std::make_shared<const Route>(std::move(first_leg));
    }
    co_return std::move(*path);
  }

  Navigation navigation_;
  StartSetting start_;
  std::int64_t count_;
  std::int64_t seed_ = 0;
  PoseNames names_;
  std::vector<PathRequest> requests_;
};

}  // namespace

std::unique_ptr<Variation> read_random_paths(Settings& settings, Context& context) {
  return std::make_unique<RandomPaths>(settings, context.warnings);
}

}  // namespace cairn::variation
