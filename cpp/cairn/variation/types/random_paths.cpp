#include <algorithm>
#include <numbers>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/text.hpp"
#include "cairn/floorplan/twister.hpp"
#include "cairn/variation/internal/navigation.hpp"
#include "cairn/variation/internal/shut_cells.hpp"

namespace cairn::variation {
namespace {

constexpr int attempts_per_path = 1000;
constexpr int tries_per_pose = 50;
constexpr double pi = std::numbers::pi;

/// What is asked of one path.
struct Request {
  /// Only a path whose poses are all given needs none.
  std::optional<double> length_m;
  double tolerance_m = 0;
  double min_distance_m = 0;
  std::size_t goal_count = 1;
  std::optional<Pose> start;
  std::vector<Pose> goals;
};

struct DrawnPath {
  std::vector<Pose> poses;
  std::shared_ptr<const Route> route;
};

/// Draws poses until the shortest route through them has the length wanted.
class PathDrawer {
 public:
  PathDrawer(GridPlanner& planner, const Request& request, std::int64_t seed)
      : planner_(planner), request_(request), random_(seed) {}

  Job<std::optional<DrawnPath>> draw() {
    const bool is_given = request_.start && !request_.goals.empty();
    // A route between given poses is planned whatever its length, so that an error can state it.
    const double most_m = is_given ? std::numeric_limits<double>::infinity()
                                   : request_.length_m.value() + request_.tolerance_m + length_slack_m;
    for (int attempt = 0; attempt < (is_given ? 1 : attempts_per_path); ++attempt) {
      co_yield Progress{};
      std::vector<Pose> poses = draw_poses();
      if (poses.empty()) continue;
      has_found_poses_ = true;
      std::optional<Route> route = co_await planner_.route_within(positions_of(poses), most_m);
      if (!route) continue;
      const double length_m = route->length_m();
      const double miss_m = std::abs(length_m - request_.length_m.value_or(length_m));
      if (miss_m <= request_.tolerance_m + length_slack_m) {
        co_return DrawnPath{std::move(poses), std::make_shared<const Route>(std::move(*route))};
      }
      if (!nearest_m_ || miss_m < std::abs(*nearest_m_ - request_.length_m.value())) nearest_m_ = length_m;
    }
    co_return std::nullopt;
  }

  /// Names the constraint at which the attempts that came furthest failed.
  [[nodiscard]] std::string describe_failure() const {
    if (!request_.length_m) return "the obstacles leave no way between the poses.";
    const double diameter_m = planner_.robot_diameter_m();
    const std::string wanted = fmt::format("path_length of {:g} m, within a path_length_tolerance of {:g} m",
                                           request_.length_m.value(), request_.tolerance_m);
    if (nearest_m_) return fmt::format("found no path with a {}. The nearest was {:.2f} m long.", wanted, *nearest_m_);
    if (has_found_poses_) {
      return fmt::format("found no path with a {}. For a robot_diameter of {:g} m, each was longer or cut off.", wanted,
                         diameter_m);
    }
    if (!has_found_start_) return fmt::format("found no place for a robot_diameter of {:g} m to start.", diameter_m);
    const Vec2 size_m = planner_.map().frame.size_m();
    return fmt::format(
        "found no places for a robot_diameter of {:g} m that suit a {}, and a min_distance of {:g} m. The map is "
        "{} by {}.",
        diameter_m, wanted, request_.min_distance_m, describe_distance(size_m.x), describe_distance(size_m.y));
  }

 private:
  template <class DrawPosition>
  std::optional<Pose> draw_pose(DrawPosition draw_position) {
    for (int attempt = 0; attempt < tries_per_pose; ++attempt) {
      const Vec2 position_m = draw_position();
      if (planner_.open_cell_at(position_m)) return Pose{position_m, random_.uniform(-pi, pi)};
    }
    return std::nullopt;
  }

  std::optional<Pose> draw_anywhere() {
    const MapFrame& frame = planner_.map().frame;
    // Through the far corner, which rounds as RoboVAST does.
    const Vec2 span_m = frame.origin.origin + frame.size_m() - frame.origin.origin;
    return draw_pose([&] { return frame.origin.to_outer(span_m * Vec2{random_.uniform(), random_.uniform()}); });
  }

  std::optional<Pose> draw_near(Vec2 centre_m, double legs) {
    const double least_m = request_.min_distance_m;
    const double share_m = request_.length_m.value() / legs;
    const double most_m = share_m >= least_m ? share_m : share_m + request_.tolerance_m / legs;
    return draw_pose([&] {
      const Vec2 direction = portable::rounded_direction(random_.uniform(0, 2 * pi));
      return centre_m + direction * std::sqrt(random_.uniform(least_m * least_m, most_m * most_m));
    });
  }

  /// Empty if one of them found no place.
  std::vector<Pose> draw_poses() {
    const std::vector<Pose>& given = request_.goals;
    std::optional<Pose> pose = request_.start;
    if (!pose) pose = given.empty() ? draw_anywhere() : draw_near(given.front().position_m, 1);
    has_found_start_ = has_found_start_ || pose || !given.empty();
    std::vector<Pose> poses;
    while (pose) {
      poses.push_back(*pose);
      if (poses.size() > request_.goal_count) return poses;
      pose = given.empty() ? draw_near(pose->position_m, static_cast<double>(request_.goal_count))
                           : given[poses.size() - 1];
    }
    return {};
  }

  GridPlanner& planner_;
  const Request& request_;
  NumpyRandom random_;
  bool has_found_start_ = false;
  bool has_found_poses_ = false;
  std::optional<double> nearest_m_;
};

class RandomPaths final : public Variation {
 public:
  RandomPaths(Settings& settings, Remarks& warnings)
      : navigation_(settings), start_(settings), count_(settings.get("num_paths", 1).whole(1, max_configurations)) {
    Request common{.tolerance_m = settings.get("path_length_tolerance", 0.5).number(Sign::not_negative),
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
    if (!names_.is_goal_list && std::ranges::any_of(requests_, [](const Request& one) { return one.goal_count > 1; })) {
      warnings.push_back({settings.place(),
                          fmt::format("{} holds one pose, so only the first goal is written. For all, use @goal_poses.",
                                      names_.goal)});
    }
  }

  [[nodiscard]] double fan_out() const override {
    return static_cast<double>(requests_.size()) * static_cast<double>(count_);
  }

  Job<> apply(Parents parents, Context& context, Children& children) const override {
    // Parents that differ only in other parameters get the same paths.
    std::pair<std::shared_ptr<GridPlanner>, std::optional<Pose>> drawn_for;
    std::vector<Cell> shut;
    std::vector<DrawnPath> paths;
    for (const Configuration& parent : parents) {
      const Configuration mapped = navigation_.child_of(parent, context);
      const std::pair inputs{navigation_.planner_for(mapped, context), given_start(parent)};
      const std::vector<Cell> shut_before =
          std::exchange(shut, cells_shut_by_obstacles(parent.parameters, *inputs.first));
      if (std::exchange(drawn_for, inputs) != inputs || shut != shut_before) paths.clear();
      const GridPlanner::BlockedCells blocked(*inputs.first, shut);
      for (std::size_t index = 0; index < static_cast<std::size_t>(fan_out()); ++index) {
        const std::int64_t seed = seed_ + static_cast<std::int64_t>(index);
        if (index == paths.size()) {
          Request request = requests_[index / static_cast<std::size_t>(count_)];
          request.start = inputs.second;
          paths.push_back(co_await draw(*inputs.first, request, seed, parent));
        }
        Configuration child = mapped;
        child.set_route(paths[index].route, paths[index].poses, names_);
        child.seeds.push_back({navigation_.type(), seed});
        children.add(std::move(child));
      }
    }
  }

 private:
  /// One that an earlier variation made has no place in the file, and is drawn anew.
  [[nodiscard]] std::optional<Pose> given_start(const Configuration& parent) const {
    const std::optional<Setting> old = parent.find(start_.parameter);
    return old && old->value.place.file ? start_.pose_for(parent) : start_.literal;
  }

  void read_goals(Settings& settings, Request& request) {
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

  void read_lengths(Settings& settings, Request request) {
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

  Job<DrawnPath> draw(GridPlanner& planner, Request request, std::int64_t seed, const Configuration& parent) const {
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
    PathDrawer drawer(planner, request, seed);
    std::optional<DrawnPath> path = co_await drawer.draw();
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
  std::vector<Request> requests_;
};

}  // namespace

std::unique_ptr<Variation> read_random_paths(Settings& settings, Context& context) {
  return std::make_unique<RandomPaths>(settings, context.warnings);
}

}  // namespace cairn::variation
