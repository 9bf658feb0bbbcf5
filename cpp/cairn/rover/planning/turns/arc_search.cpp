#include <unordered_map>

#include "cairn/base/portable_math.hpp"
#include "cairn/rover/planning/turns/corridor_search.hpp"
#include "cairn/rover/planning/turns/steering.hpp"

namespace cairn {
namespace {

constexpr std::size_t direction_count = 32;
/// The turns that one step may make, counted in directions. A turn of two is within `Steering::sharpest_corner_deg`.
constexpr std::array<std::size_t, 5> turns{0, 1, direction_count - 1, 2, direction_count - 2};
/// Steered ways cost a few percent more than the grid's. With less weight the search would try them all.
constexpr double estimate_weight = 1.2;
constexpr double reverse_cost_factor = 2;
constexpr double cusp_cost = 5;
/// The cost of turning by a radian, so that of two equal ways the straighter wins.
constexpr double steering_cost = 0.3;
/// A penalty, in steps, for each state already expanded nearby. Where the way is blocked, it spreads the search out
/// before that tries every heading on every spot.
constexpr double crowding_cost = 1;
/// The goal is tried from this many steps away.
constexpr double finishing_steps = 4;

/// Long enough for the sharpest corner at each end. On coarse cells, finer steps would find nothing more.
double step_length_m(const Surface& surface) {
  const double half_cell_m = std::min(surface.cell_m().x, surface.cell_m().y) / 2;
  return std::max(0.4 * Steering(surface.rover()).radius_m(), std::clamp(half_cell_m, 0.4, 3.0));
}

/// A state is any point, with a direction and a gear. Of those that share a small square, only the cheapest is kept.
class ArcSearch : public CorridorSearch {
 public:
  static constexpr std::size_t patience = 150'000;

  ArcSearch(const CostToGo& guide, const LegRequest& request)
      : CorridorSearch(guide, request),
        cell_m_(guide.graph.surface().cell_m()),
        steering_(ground().rover()),
        step_m_(step_length_m(guide.graph.surface())) {
    const Vec2 first =
        request.approach ? request.approach->heading : heading_along((request.to.point - request.from.point) * cell_m_);
    for (std::size_t direction = 0; direction < direction_count; ++direction) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(direction) / direction_count;
      headings_[direction] = rotated(first, portable::direction(angle));
    }
  }

  // A corner may take half of each step. Where the rover starts or changes gear there is none, so that step is halved.
  void expand(const Label& label) {
    const State& state = label.state;
    ++expansions_in_[square_of(state.point, 2 * step_m_)];
    const bool may_reverse = ground().rover().allow_reverse && state.approach;
    if (!state.direction) {
      for (std::size_t direction = 0; direction < direction_count; ++direction) {
        step(label, direction, false, step_m_ / 2);
        if (may_reverse) step(label, direction, true, step_m_ / 2);
      }
    } else {
      const bool is_reversed = state.approach->is_reversed;
      for (const std::size_t turn : turns)
        step(label, (*state.direction + turn) % direction_count, is_reversed, step_m_);
      if (may_reverse) step(label, *state.direction, !is_reversed, step_m_ / 2);
    }
    if (norm((request().to.point - state.point) * cell_m_) <= finishing_steps * step_m_) finish(label);
  }

 private:
  [[nodiscard]] Key square_of(Vec2 point, double side_m) const {
    const Cell square = cell_at(point * cell_m_ / side_m);
    return static_cast<Key>(square.col) << 28U | static_cast<Key>(square.row);
  }

  void step(const Label& label, std::size_t direction, bool is_reversed, double length_m) {
    const Vec2 from = label.state.point;
    const Vec2 heading = headings_[direction];
    const Vec2 to = from + heading * (is_reversed ? -length_m : length_m) / cell_m_;
    if (!graph().size().box().contains(to)) return;
    // A step is longer than a square's diagonal, so it never ends in the square that it left.
    const Key key = (square_of(to, 0.7 * step_m_) * direction_count + direction) * 2 + (is_reversed ? 1 : 0);
    if (!wants(key, label.cost + length_m)) return;

    const Motion run{{from, heading}, {to, heading}, is_reversed};
    const double cost = label.cost + cost_after(label.state, run);
    if (std::isinf(cost)) return;
    const double left = bilinear(to, [&](Cell cell) {
      const double cell_cost = cost_to_go(cell);
      return std::isinf(cell_cost) ? NAN : cell_cost;
    });
    if (std::isnan(left)) return;
    const double crowding = crowding_cost * step_m_ * expansions_in_[square_of(to, 2 * step_m_)];
    offer(key, {to, run.approach(), static_cast<std::uint8_t>(direction)}, cost, estimate_weight * left + crowding);
  }

  void finish(const Label& label) {
    const State& state = label.state;
    if (state.point == request().to.point) return;
    const Motion run = ground().run(state.point, request().to.point, state.approach && state.approach->is_reversed);
    arrive(run, label.cost + cost_after(state, run) + cost_of_going_on(run));
  }

  /// The cost of a run and of the corner before it. Infinite if either is not legal.
  [[nodiscard]] double cost_after(const State& state, const Motion& run) const {
    double cost = 0;
    if (state.approach) {
      const Corner corner(*state.approach, run);
      const double room_m = state.direction ? std::min(step_m_ / 2, run.length_m(cell_m_)) : 0;
      if (steering_.tangent_m(corner) > room_m || !ground().allows(corner)) return HUGE_VAL;
      cost = (corner.is_cusp ? cusp_cost : 0) + steering_cost * norm(corner.leaving - corner.arriving);
    }
    return cost + margin_cost_of(run) + slope_cost_of(run) * (run.is_reversed ? reverse_cost_factor : 1);
  }

  /// Favours arriving with room ahead, which the next leg needs to turn in.
  [[nodiscard]] double cost_of_going_on(const Motion& run) const {
    if (!request().goes_on) return 0;
    const double ahead_m = steering_.radius_m() + step_m_;
    const Vec2 end = run.end.point;
    return std::min(margin_cost_of(ground().run(end, end + run.end.heading * ahead_m / cell_m_)), 10 * ahead_m);
  }

  Vec2 cell_m_;
  Steering steering_;
  double step_m_;
  std::array<Vec2, direction_count> headings_;
  std::unordered_map<Key, int> expansions_in_;
};

}  // namespace

Job<LegOutcome> search_with_arcs(const MoveGraph& graph, LegSearch& grid_search, LegRequest request) {
  // Enough for a full circle on a slope.
  const double slack = 50 * step_length_m(graph.surface()) + 4 * norm(graph.surface().cell_m());
  return CorridorSearch::run<ArcSearch>(graph, grid_search, request, slack);
}

}  // namespace cairn
