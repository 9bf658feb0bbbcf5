#include "cairn/variation/internal/obstacle_list.hpp"

namespace cairn::variation {
namespace {

std::string not_exactly_one(double amount) {
  return fmt::format("the total amount of obstacle_configs must be exactly 1, not {:g}.", amount);
}

class TriggeredObstacle final : public Variation {
 public:
  explicit TriggeredObstacle(Settings& settings)
      : list_(settings),
        point_parameter_(settings.get("spawn_trigger_point").text()),
        threshold_parameter_(settings.get("spawn_trigger_threshold").text()),
        distances_m_(settings.get("trigger_distance").numbers(Sign::not_negative)),
        start_(settings.find("start_pose")),
        goal_(settings.find("goal_pose")) {
    settings.refuse_other_keys();
    if (const double amount = list_.total_amount().value_or(1); amount != 1) {
      throw settings.get("obstacle_configs").value.place.error("With a trigger, {}", not_exactly_one(amount));
    }
  }

  [[nodiscard]] double fan_out() const override { return static_cast<double>(distances_m_.size()) * list_.fan_out(); }

  Job<> apply(Parents parents, Context& context, Children& children) const override {
    const auto combinations = static_cast<std::int64_t>(list_.combination_count());
    for (const Configuration& parent : parents) {
      Configuration routed = list_.navigation.child_of(parent, context);
      override_poses(routed);
      const auto planner = list_.navigation.planner_for(routed, context);
      co_await list_.give_route(routed, *planner);
      for (std::int64_t index = 0; index < std::ssize(distances_m_) * combinations; ++index) {
        const double distance_m = distances_m_[static_cast<std::size_t>(index / combinations)];
        const std::vector<Batch> batches = list_.batches(index % combinations, routed);
        require_possible(routed, batches, distance_m);
        PythonRandom random(list_.seed + index);
        for (std::int64_t repeat = 0; repeat < list_.count; ++repeat) {
          Configuration child = routed;
          const std::vector<Pose> placed =
              co_await list_.fill(child, *planner, batches, distance_m, random, children.under_way);
          set_trigger(child, {placed.front().position_m, distance_m});
          child.seeds.push_back({list_.navigation.type(), list_.seed + index});
          children.add(std::move(child));
        }
      }
    }
  }

 private:
  [[nodiscard]] Pose pose_of(const Setting& setting, const Configuration& child) const {
    const std::optional<std::string> name = as_reference(setting);
    if (!name) return read_pose(setting);
    if (!child.find(*name)) throw list_.navigation.mistake(child, fmt::format("there is no parameter {}.", *name));
    return read_pose(child.find(*name).value());
  }

  /// Under the names that the configuration already uses, which are those that its scenario reads.
  void override_poses(Configuration& child) const {
    const PoseNames names = child.pose_names();
    if (start_) child.set(names.start, value_of(pose_of(*start_, child)));
    if (!goal_) return;
    const Pose goal = pose_of(*goal_, child);
    child.set(names.goal, names.is_goal_list ? value_of(std::vector{goal}) : value_of(goal));
  }

  void require_possible(const Configuration& routed, const std::vector<Batch>& batches, double distance_m) const {
    double amount = 0;
    for (const Batch& batch : batches) amount += static_cast<double>(batch.amount);
    if (amount != 1) throw list_.navigation.mistake(routed, not_exactly_one(amount));
    if (distance_m < routed.route->length_m() - length_slack_m) return;
    throw list_.navigation.impossible(
        routed, fmt::format("the trigger_distance of {:g} m is past the end of the {:.1f} m path.", distance_m,
                            routed.route->length_m()));
  }

  void set_trigger(Configuration& child, Trigger trigger) const {
    child.set(point_parameter_,
              Value(Value::Map{{"x", Value(trigger.point_m.x)}, {"y", Value(trigger.point_m.y)}, {"z", Value(0.0)}}));
    child.set(threshold_parameter_, Value(trigger.distance_m));
    child.trigger = trigger;
  }

  ObstacleList list_;
  std::string point_parameter_;
  std::string threshold_parameter_;
  std::vector<double> distances_m_;
  std::optional<Setting> start_;
  std::optional<Setting> goal_;
};

}  // namespace

std::unique_ptr<Variation> read_triggered_obstacle(Settings& settings, Context& /*context*/) {
  return std::make_unique<TriggeredObstacle>(settings);
}

}  // namespace cairn::variation
