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
  /// They all get its routes.
  Parents parents;
  Children& children;
  Remarks& warnings;
  double count = 0;

  void report(double share_done) { children.under_way = static_cast<double>(parents.size()) * share_done; }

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
    const auto inputs_of = [&](const Configuration& parent) {
      return std::pair{navigation_.planner_for(navigation_.child_of(parent, context), context),
                       start_.pose_for(parent)};
    };
    while (!parents.empty()) {
      const auto [alike, inputs] = take_alike(parents, inputs_of);
      const auto& [planner, start] = inputs;
      Search search{*planner, raster_on(*planner, start, alike.front()), alike, children, context.warnings};
      Routes routes;
      if (!is_hopeless(search)) routes = co_await (goal_count_ == 1 ? find_pairs(search) : find_tours(search));
      for (const Configuration& parent : alike) {
        const Configuration mapped = navigation_.child_of(parent, context);
        for (const auto& route : clear_of_obstacles(routes, *planner, parent, context.warnings)) {
          std::vector<Pose> poses;
          for (const Vec2 stop_m : route->stops_m) poses.push_back({stop_m});
          poses.front() = start.value_or(poses.front());
          Configuration child = mapped;
          child.set_route(route, poses, names_);
          children.add_uncounted(std::move(child));
        }
        children.count(1);
        co_yield Progress{};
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
        search.parents.front(), fmt::format("no route between raster points has a path_length of {:g} m, within a "
                                            "path_length_tolerance of {:g} m{}.",
                                            length_m, tolerance_m_, more)));
  }

  /// Warns, and returns true, if it is plain without a search that there is no route of any of the lengths.
  bool is_hopeless(Search& search) const {
    const double cell_m = search.planner.map().frame.cell_m;
    const auto is_between_steps = [&](double length_m) {
      const Interval lengths = accepted_m(length_m);
      return !most_diagonal_steps({lengths.low * (1 - 1e-9), lengths.high * (1 + 1e-9)}, cell_m);
    };
    std::string reason;
    if (goal_count_ > search.raster.goal_count()) {
      reason = fmt::format(". There are {} points for {} goals, so lower raster_size or num_goal_poses",
                           search.raster.goal_count(), goal_count_);
    } else if (std::ranges::all_of(lengths_m_, is_between_steps)) {
      reason = fmt::format(". No steps between cells of {:g} m add up to that, so raise the tolerance", cell_m);
    } else {
      return false;
    }
    for (const double length_m : lengths_m_) warn_of_none(search, length_m, reason);
    return true;
  }

  Job<Routes> find_pairs(Search& search) const {
    Raster& raster = search.raster;
    const Interval any_m{accepted_m(std::ranges::min(lengths_m_)).low, accepted_m(std::ranges::max(lengths_m_)).high};
    std::vector<Routes> by_length(lengths_m_.size());
    const std::vector<std::size_t> starts = raster.starts();
    for (double done = 0; const std::size_t from : starts) {
      search.report(done++ / static_cast<double>(starts.size()));
      co_yield Progress{};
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
      if (by_length[index].empty())
        warn_of_none(search, lengths_m_[index], ". Change the length, raise the tolerance, or lower raster_size");
      routes.insert(routes.end(), by_length[index].begin(), by_length[index].end());
    }
    co_return routes;
  }

  /// Returns whether there were any. `share` is the stretch of the search's progress that this takes.
  Job<bool> add_tours(Search& search, double length_m, double radius_m, Interval share, Routes& routes) const {
    const std::size_t before = routes.size();
    const std::vector<std::size_t> starts = search.raster.starts();
    for (double done = 0; const std::size_t from : starts) {
      search.report(share.low + share.size() * done++ / static_cast<double>(starts.size()));
      co_yield Progress{};
      std::vector<Vec2> stops_m = co_await search.raster.tour(from, goal_count_, radius_m, accepted_m(length_m));
      if (!stops_m.empty()) co_await search.add(std::move(stops_m), routes);
    }
    co_return routes.size() > before;
  }

  Job<Routes> find_tours(Search& search) const {
    Routes routes;
    const double each = 1 / static_cast<double>(lengths_m_.size());
    for (double index = 0; const double length_m : lengths_m_) {
      const double steps = std::max(length_m / lattice_.step_m / static_cast<double>(goal_count_ + 1), 1.0);
      const double whole_steps = std::ceil(steps - 1e-9);
      const Interval share{index * each, (index + 1) * each};
      ++index;
      const double midway = whole_steps > steps ? share.low + each / 2 : share.high;
      if (co_await add_tours(search, length_m, steps * lattice_.step_m, {share.low, midway}, routes)) continue;
      // The legs add up to less than the length unless walls lengthen them, so this radius often finds nothing.
      std::string outcome = ". Raise the tolerance, or change raster_size or num_goal_poses";
      if (whole_steps > steps) {
        const bool has_any =
            co_await add_tours(search, length_m, whole_steps * lattice_.step_m, {midway, share.high}, routes);
        if (has_any) outcome = fmt::format(". The radius was rounded up to {:g}", whole_steps);
      }
      warn_of_none(search, length_m,
                   fmt::format(", with each of {} goals within the search radius of {:.3g} raster steps{}", goal_count_,
                               steps, outcome));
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
