#include "cairn/variation/internal/raster.hpp"

#include <algorithm>
#include <numeric>

#include "cairn/base/text.hpp"

namespace cairn::variation {
namespace {

constexpr double most_lattice_points = 16e6;
constexpr std::size_t most_open_points = 20'000;
constexpr std::size_t most_kept_hops = 8'000'000;
constexpr std::ptrdiff_t hops_per_tour = 50'000;

DetailedError too_fine(const Lattice& lattice) {
  return lattice.place.error(ErrorCode::too_large,
                             "A raster_size of {:g} m is too fine for this map. The limit is {} raster points.",
                             lattice.step_m, with_thousands(most_open_points));
}

}  // namespace

Raster::Raster(GridPlanner& planner, const Lattice& lattice, std::optional<Vec2> start_m)
    : planner_(planner), step_m_(lattice.step_m) {
  const MapFrame& frame = planner.map().frame;
  const Vec2 steps = frame.size_m() / step_m_ + Vec2{1, 1};
  if (steps.x * steps.y > most_lattice_points) throw too_fine(lattice);
  const auto wrapped = [&](double offset_m) { return std::fmod(offset_m, step_m_) + (offset_m < 0 ? step_m_ : 0); };
  const Vec2 first_m = frame.origin.to_outer(Vec2{wrapped(lattice.offset_m.x), wrapped(lattice.offset_m.y)});
  GridSize{cell_at(steps).col, cell_at(steps).row}.for_each_near({}, cell_at(steps), [&](Cell index) {
    const Vec2 position_m = first_m + frame.origin.turn(as_vector(index) * step_m_);
    if (const std::optional<Cell> cell = planner.open_cell_at(position_m)) points_.push_back({position_m, *cell});
    if (points_.size() > most_open_points) throw too_fine(lattice);
  });
  goal_count_ = points_.size();
  if (start_m) points_.push_back({*start_m, planner.open_cell_at(*start_m).value()});
}

std::vector<std::size_t> Raster::starts() const {
  if (points_.size() > goal_count_) return {goal_count_};
  std::vector<std::size_t> all(goal_count_);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

bool Raster::is_goal_for(std::size_t from, std::size_t to) const {
  const Vec2 offset_m = Frame2{position_m(from), planner_.map().frame.origin.x_axis}.to_inner(position_m(to));
  const bool is_same = std::abs(offset_m.x) < step_m_ / 2 && std::abs(offset_m.y) < step_m_ / 2;
  return !is_same && planner_.are_joined(points_[from].cell, points_[to].cell);
}

Job<std::vector<Raster::Hop>> Raster::hops_within(std::size_t from, Interval length_m) {
  std::vector<Hop> hops;
  if (points_[from].farthest_m < length_m.low) co_return hops;
  co_await planner_.explore(points_[from].cell, length_m.high);
  double farthest_m = 0;
  for (std::size_t to = 0; to < goal_count_; ++to) {
    if (!is_goal_for(from, to)) continue;
    const double way_m = planner_.explored_m(points_[to].cell).value_or(std::numeric_limits<double>::infinity());
    hops.push_back({to, way_m});
    farthest_m = std::max(farthest_m, way_m);
  }
  // By the triangle inequality, which spares a request that is too long for the map most of its searches.
  for (const Hop& hop : hops) {
    points_[hop.to].farthest_m = std::min(points_[hop.to].farthest_m, hop.length_m + farthest_m);
  }
  std::erase_if(hops, [&](const Hop& hop) { return !length_m.contains(hop.length_m); });
  co_return hops;
}

Job<std::vector<Raster::Hop>> Raster::hops_near(std::size_t from, double radius_m) {
  if (const auto kept = near_hops_.find({from, radius_m}); kept != near_hops_.end()) co_return kept->second;
  std::vector<Hop> hops;
  for (std::size_t to = 0; to < goal_count_; ++to) {
    if (norm(position_m(to) - position_m(from)) > radius_m * (1 + 1e-9) || !is_goal_for(from, to)) continue;
    if (hops.empty() || !planner_.explored_m(points_[to].cell))
      co_await planner_.leg(points_[from].cell, points_[to].cell);
    hops.push_back({to, planner_.explored_m(points_[to].cell).value()});
  }
  kept_hops_ += hops.size();
  if (kept_hops_ <= most_kept_hops) near_hops_[{from, radius_m}] = hops;
  co_return hops;
}

Job<> Raster::bound_legs(std::size_t from) {
  const std::vector<Hop> hops = co_await hops_within(from, {0, std::numeric_limits<double>::infinity()});
  const double farthest_m = hops.empty() ? 0 : std::ranges::max(hops, {}, &Hop::length_m).length_m;
  points_[from].longest_leg_m = 2 * farthest_m;
  for (const Hop& hop : hops) points_[hop.to].longest_leg_m = 2 * farthest_m;
}

Job<bool> Raster::extend(Tour& tour, double so_far_m) {
  const std::size_t legs_left = tour.goals + 1 - tour.points.size();
  if (legs_left == 0) co_return true;
  std::vector<Hop> hops = co_await hops_near(tour.points.back(), tour.radius_m);
  tour.budget -= std::ssize(hops);
  std::erase_if(hops, [&](const Hop& hop) {
    const double total_m = so_far_m + hop.length_m;
    return total_m > tour.length_m.high || (legs_left == 1 && total_m < tour.length_m.low) ||
           std::ranges::find(tour.points, hop.to) != tour.points.end();
  });
  // Each start breaks ties from another direction, so that routes do not all drift to one corner.
  if (!hops.empty()) std::ranges::rotate(hops, hops.begin() + static_cast<int>(tour.points.front() % hops.size()));
  const double even_m = ((tour.length_m.low + tour.length_m.high) / 2 - so_far_m) / static_cast<double>(legs_left);
  std::ranges::stable_sort(hops, {}, [&](const Hop& hop) {
    return std::pair{std::round(std::abs(hop.length_m - even_m) / step_m_ * 4), points_[hop.to].visits};
  });
  for (const Hop& hop : hops) {
    if (legs_left > 1 && tour.budget <= 0) break;
    tour.points.push_back(hop.to);
    if (co_await extend(tour, so_far_m + hop.length_m)) co_return true;
    tour.points.pop_back();
  }
  co_return false;
}

Job<std::vector<Vec2>> Raster::tour(std::size_t from, std::size_t goals, double radius_m, Interval length_m) {
  Tour tour{{from}, goals, radius_m, length_m, hops_per_tour};
  std::vector<Vec2> stops_m;
  if (!points_[from].longest_leg_m) co_await bound_legs(from);
  if (static_cast<double>(goals) * points_[from].longest_leg_m.value() < length_m.low) co_return stops_m;
  if (!co_await extend(tour, 0)) co_return stops_m;
  for (const std::size_t point : tour.points) {
    if (point != from) ++points_[point].visits;
    stops_m.push_back(position_m(point));
  }
  co_return stops_m;
}

}  // namespace cairn::variation
