#include <algorithm>

#include "cairn/variation/internal/navigation.hpp"
#include "cairn/variation/internal/raster.hpp"
#include "cairn/variation/internal/shut_cells.hpp"

namespace cairn::variation {
namespace {

using Routes = std::vector<std::shared_ptr<const Route>>;

/// The search on one map.
struct Search {
  GridPlanner& planner;
  Raster raster;
  const Configuration& parent;
  const Children& children;
  Remarks& warnings;
  double count = 0;

  Job<> add(std::vector<Vec2> stops_m, Routes& routes) {
    children.allowance.require(++count, children.place);
    routes.push_back(std::make_shared<const Route>(co_await planner.route(std::move(stops_m))));
  }
};

class RasterizedPaths final : public Variation {
 public:
  explicit RasterizedPaths(Settings& settings)
      : navigation_(settings),
        start_(settings),
        lattice_{settings.get("raster_size").number(Sign::positive),
                 {settings.get("raster_offset_x", 0).number(), settings.get("raster_offset_y", 0).number()},
                 settings.get("raster_size").value.place},
        lengths_m_(settings.get("path_length").numbers(Sign::positive)),
        tolerance_m_(settings.get("path_length_tolerance", 0.5).number(Sign::not_negative)),
        goal_count_(static_cast<std::size_t>(settings.get("num_goal_poses", 1).whole(1, max_goals))),
        names_(goal_count_ == 1 ? PoseNames::for_one_goal() : PoseNames{}) {
    settings.refuse_other_keys();
    names_.start = start_.parameter;
  }

  [[nodiscard]] double fan_out() const override { return 1; }

  Job<> apply(Parents parents, Context& context, Children& children) const override {
    // Parents that differ only in other parameters get the same routes.
    std::pair<std::shared_ptr<GridPlanner>, std::optional<Pose>> found_for;
    Routes routes;
    for (const Configuration& parent : parents) {
      const Configuration mapped = navigation_.child_of(parent, context);
      const std::pair inputs{navigation_.planner_for(mapped, context), start_.pose_for(parent)};
      const auto& [planner, start] = inputs;
      if (std::exchange(found_for, inputs) != inputs) {
        Search search{*planner, raster_on(*planner, start, parent), parent, children, context.warnings};
        routes = co_await (goal_count_ == 1 ? find_pairs(search) : find_tours(search));
      }
      for (const std::shared_ptr<const Route>& route : clear_of_obstacles(routes, *planner, parent, context.warnings)) {
        std::vector<Pose> poses;
        for (const Vec2 stop_m : route->stops_m) poses.push_back({stop_m});
        poses.front() = start.value_or(poses.front());
        Configuration child = mapped;
        child.set_route(route, poses, names_);
        children.add(std::move(child));
      }
    }
  }

 private:
  [[nodiscard]] Interval accepted_m(double length_m) const {
    return {length_m - tolerance_m_ - length_slack_m, length_m + tolerance_m_ + length_slack_m};
  }

  Raster raster_on(GridPlanner& planner, std::optional<Pose> start, const Configuration& parent) const {
    if (start) navigation_.require_drivable(planner, {start->position_m}, parent);
    Raster raster(planner, lattice_, start ? std::optional(start->position_m) : std::nullopt);
    if (raster.goal_count() > 0) return raster;
    throw navigation_.impossible(
        parent, fmt::format("with a raster_size of {:g} m, no raster point has room for a robot_diameter of {:g} m.",
                            lattice_.step_m, navigation_.robot_diameter_m()));
  }

  Routes clear_of_obstacles(Routes routes, GridPlanner& planner, const Configuration& parent, Remarks& warnings) const {
    const GridPlanner::BlockedCells blocked(planner, cells_shut_by_obstacles(parent.parameters, planner));
    const std::size_t dropped = std::erase_if(routes, [&](const std::shared_ptr<const Route>& route) {
      return std::ranges::any_of(route->stops_m, [&](Vec2 stop_m) { return !planner.open_cell_at(stop_m); });
    });
    if (dropped > 0) {
      warnings.push_back(
          navigation_.remark(parent, fmt::format("{} routes have a pose at an obstacle, and are left out.", dropped)));
    }
    return routes;
  }

  void warn_of_none(Search& search, double length_m, std::string_view more) const {
    search.warnings.push_back(navigation_.remark(
        search.parent, fmt::format("no route between raster points has a path_length of {:g} m, within a "
                                   "path_length_tolerance of {:g} m{}.",
                                   length_m, tolerance_m_, more)));
  }

  Job<Routes> find_pairs(Search& search) const {
    Raster& raster = search.raster;
    const Interval any_m{accepted_m(std::ranges::min(lengths_m_)).low, accepted_m(std::ranges::max(lengths_m_)).high};
    std::vector<Routes> by_length(lengths_m_.size());
    for (const std::size_t from : raster.starts()) {
      // One search from each start serves every goal and every length.
      for (const Raster::Hop& hop : co_await raster.hops_within(from, any_m)) {
        for (std::size_t index = 0; index < by_length.size(); ++index) {
          if (!accepted_m(lengths_m_[index]).contains(hop.length_m)) continue;
          co_await search.add({raster.position_m(from), raster.position_m(hop.to)}, by_length[index]);
        }
      }
    }
    Routes routes;
    for (std::size_t index = 0; index < by_length.size(); ++index) {
      if (by_length[index].empty()) warn_of_none(search, lengths_m_[index], "");
      routes.insert(routes.end(), by_length[index].begin(), by_length[index].end());
    }
    co_return routes;
  }

  /// Returns whether there were any.
  Job<bool> add_tours(Search& search, double length_m, double radius_m, Routes& routes) const {
    const std::size_t before = routes.size();
    for (const std::size_t from : search.raster.starts()) {
      std::vector<Vec2> stops_m = co_await search.raster.tour(from, goal_count_, radius_m, accepted_m(length_m));
      if (!stops_m.empty()) co_await search.add(std::move(stops_m), routes);
    }
    co_return routes.size() > before;
  }

  Job<Routes> find_tours(Search& search) const {
    Routes routes;
    for (const double length_m : lengths_m_) {
      const double steps = std::max(length_m / lattice_.step_m / static_cast<double>(goal_count_ + 1), 1.0);
      if (co_await add_tours(search, length_m, steps * lattice_.step_m, routes)) continue;
      // The legs add up to less than the length unless walls lengthen them, so this radius often finds nothing.
      std::string more =
          fmt::format(", with each of {} goals within the search radius of {:.3g} raster steps", goal_count_, steps);
      if (const double whole_steps = std::ceil(steps - 1e-9); whole_steps > steps) {
        const bool has_any = co_await add_tours(search, length_m, whole_steps * lattice_.step_m, routes);
        if (has_any) more += fmt::format(". The radius was rounded up to {:g}", whole_steps);
      }
      warn_of_none(search, length_m, more);
    }
    co_return routes;
  }

  Navigation navigation_;
  StartSetting start_;
  Lattice lattice_;
  std::vector<double> lengths_m_;
  double tolerance_m_;
  std::size_t goal_count_;
  PoseNames names_;
};

}  // namespace

std::unique_ptr<Variation> read_rasterized_paths(Settings& settings, Context& /*context*/) {
  return std::make_unique<RasterizedPaths>(settings);
}

}  // namespace cairn::variation
