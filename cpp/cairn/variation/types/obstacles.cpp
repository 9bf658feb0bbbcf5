#include "cairn/variation/internal/obstacle_list.hpp"

namespace cairn::variation {
namespace {

class Obstacles final : public Variation {
 public:
  explicit Obstacles(Settings& settings) : list_(settings) { settings.refuse_other_keys(); }

  [[nodiscard]] double fan_out() const override { return list_.fan_out(); }

  Job<> apply(Parents parents, Context& context, Children& children) const override {
    for (const Configuration& parent : parents) {
      Configuration routed = list_.navigation.child_of(parent, context);
      const auto planner = list_.navigation.planner_for(routed, context);
      co_await list_.give_route(routed, *planner);
      routed.seeds.push_back({list_.navigation.type(), list_.seed});
      PythonRandom random(list_.seed);
      // A search draws amounts without regard to the room that there is, and still wants a configuration for each.
      Remarks* const shortfalls = parent.search_values.is_null() ? nullptr : &context.warnings;
      for (std::int64_t index = 0; index < static_cast<std::int64_t>(fan_out()); ++index) {
        Configuration child = routed;
        co_await list_.fill(child, *planner, list_.batches(index / list_.count, child), 0, random, children.under_way,
                            shortfalls);
        children.add(std::move(child));
      }
    }
  }

 private:
  ObstacleList list_;
};

}  // namespace

std::unique_ptr<Variation> read_obstacles(Settings& settings, Context& /*context*/) {
  return std::make_unique<Obstacles>(settings);
}

}  // namespace cairn::variation
