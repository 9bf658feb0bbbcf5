#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "cairn/variation/internal/navigation.hpp"
#include "cairn/variation/internal/placement.hpp"

namespace cairn::variation {

/// What both obstacle variations do: fill a list parameter with obstacles along a configuration's route.
class ObstacleList {
 public:
  explicit ObstacleList(Settings& settings);

  /// Of the values listed for `amount_per_m` and `max_distance`.
  [[nodiscard]] double combination_count() const;
  [[nodiscard]] double fan_out() const { return combination_count() * static_cast<double>(count); }
  /// Nothing if it depends on the route.
  [[nodiscard]] std::optional<double> total_amount() const;

  /// Keeps the route that `child` has, or plans one between its poses.
  Job<> give_route(Configuration& child, GridPlanner& planner) const;
  /// One for each entry of `obstacle_configs`.
  [[nodiscard]] std::vector<Batch> batches(std::int64_t combination, const Configuration& child) const;
  /// Sets the list, and returns the poses in it. If not all fit, that is an error, or a remark in any `shortfalls`.
  Job<std::vector<Pose>> fill(Configuration& child, GridPlanner& planner, std::vector<Batch> batches, double skipped_m,
                              PythonRandom& random, double& share_done, Remarks* shortfalls = nullptr) const;

  Navigation navigation;
  std::int64_t seed;
  std::int64_t count;

 private:
  struct Kind {
    explicit Kind(const Setting& entry);

    Place place;
    std::string model;
    std::optional<Value> xacro_arguments;
    Footprint footprint;
    std::vector<double> amounts;
    bool is_per_metre = false;
    std::vector<double> max_distances_m;
  };

  /// Those of the configuration's other lists. Returns their names.
  Job<std::set<std::string>> admit_others(const Configuration& child, Placement& placement) const;

  std::string parameter_;
  std::vector<Kind> kinds_;
};

}  // namespace cairn::variation
