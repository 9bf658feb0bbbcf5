#include "cairn/maze/safe/interval_search.hpp"

#include "cairn/maze/safe/traffic.hpp"
#include "cairn/search/path_search.hpp"

namespace cairn::maze {
namespace {

/// A limit on the legs looked at, which takes some seconds to reach.
constexpr std::uint64_t most_effort = 500'000'000;

/// A place during one of its safe intervals. Being there earlier is never worse, since the vehicle can wait, so the
/// search needs only one label for it.
struct SafeState {
  Place place = 0;
  Interval safe_s;
  double arrival_s = std::numeric_limits<double>::infinity();
  /// From the state before, on the way that arrives first.
  double departure_s = 0;
};

/// The states of one place, from `first` up to, but without, `end`. Node 0 is no state, so 0 means not yet known.
struct SafeStateRange {
  Node first = 0;
  Node end = 0;
};

/// Numbers states as the search comes to them, and works out the moves between them.
class Timetable {
 public:
  /// Every state at the goal leads to this node.
  static constexpr Node arrived = 0;

  Timetable(const Maze& maze, const Roadmap& roadmap, double horizon_s)
      : roadmap_(roadmap),
        traffic_(maze, horizon_s, roadmap.longest_move_m()),
        // A hair under the limit, so that rounding never carries a move over it.
        speed_m_s_(maze.scene().vehicle.speed_m_s * (1 - 1e-9)),
        goal_m_(roadmap.position_m(roadmap.goal())),
        states_{{.place = roadmap.goal()}},
        ranges_(roadmap.goal() + 1) {}

  [[nodiscard]] std::size_t capacity() const { return std::clamp<std::size_t>(8 * ranges_.size(), 50'000, 1'500'000); }

  [[nodiscard]] std::uint64_t effort() const { return traffic_.effort(); }

  /// How near a search that has expanded that many states is to running out of states, or of effort.
  [[nodiscard]] double share_spent(std::size_t expansions) const {
    const double states_per_place = static_cast<double>(states_.size()) / static_cast<double>(known_places_);
    const double states =
        std::min(states_per_place * static_cast<double>(ranges_.size()), static_cast<double>(capacity()));
    return std::min(1.0,
                    std::max(static_cast<double>(expansions) / states, static_cast<double>(effort()) / most_effort));
  }

  /// The state in which the flight begins, unless a sphere is there.
  std::optional<Node> begin() {
    const auto [first, end] = states_at(roadmap_.start());
    if (first == end || states_[first].safe_s.low > 0) return std::nullopt;
    states_[first].arrival_s = 0;
    return first;
  }

  [[nodiscard]] double least_time_left_s(Node node) const {
    return (goal_m_ - roadmap_.position_m(states_[node].place)).norm() / speed_m_s_;
  }

  template <class Visit>
  void for_each_move(Node node, Visit visit) {
    const SafeState here = states_[node];
    if (here.place == roadmap_.goal()) {
      visit(arrived, 0);
      return;
    }
    const Vector from_m = roadmap_.position_m(here.place);
    for (const Place place : roadmap_.neighbours(here.place)) {
      if (traffic_.effort() > most_effort) return;
      const Vector to_m = roadmap_.position_m(place);
      const Leg move = Leg::between(from_m, to_m, {0, (to_m - from_m).norm() / speed_m_s_});
      const auto [first, end] = states_at(place);
      for (Node next = first; next < end; ++next) {
        if (arrive_sooner(here, move, states_[next])) visit(next, states_[next].arrival_s - here.arrival_s);
      }
    }
  }

  [[nodiscard]] Trajectory trajectory_through(const Path& path) const {
    Trajectory knots;
    for (const Node node : std::span(path.nodes).first(path.nodes.size() - 1)) {
      const SafeState& state = states_[node];
      if (!knots.empty() && state.departure_s > knots.back().time_s) {
        knots.push_back({state.departure_s, knots.back().position_m});
      }
      if (knots.empty() || state.arrival_s > knots.back().time_s) {
        knots.push_back({state.arrival_s, to_xyz(roadmap_.position_m(state.place))});
      }
    }
    return knots;
  }

 private:
  SafeStateRange states_at(Place place) {
    SafeStateRange& range = ranges_[place];
    if (range.first != 0) return range;
    ++known_places_;
    range.first = static_cast<Node>(states_.size());
    for (const Interval safe_s : traffic_.safe_intervals(roadmap_.position_m(place))) {
      if (states_.size() < capacity()) states_.push_back({place, safe_s});
    }
    range.end = static_cast<Node>(states_.size());
    return range;
  }

  bool arrive_sooner(const SafeState& here, const Leg& move, SafeState& there) {
    // An arrival counts as sooner only by more than rounding, so that the search's labels agree with ours, and one
    // straight move wins over the same move in pieces.
    const double latest_arrival_s = std::min(there.safe_s.high, there.arrival_s - 1e-9);
    const double duration_s = move.time_s.high;
    const Interval window_s = Interval{here.arrival_s, here.safe_s.high}.within(
        {there.safe_s.low - duration_s, latest_arrival_s - duration_s});
    const std::optional departure_s = window_s.empty() ? std::nullopt : traffic_.earliest_departure(move, window_s);
    if (!departure_s) return false;
    there.departure_s = *departure_s;
    there.arrival_s = *departure_s + duration_s;
    return true;
  }

  const Roadmap& roadmap_;
  Traffic traffic_;
  double speed_m_s_;
  Vector goal_m_;
  std::vector<SafeState> states_;
  std::vector<SafeStateRange> ranges_;
  std::size_t known_places_ = 0;
};

/// The timetable as a `Graph` whose costs are seconds.
struct SafeStateGraph {
  Timetable& timetable;

  [[nodiscard]] std::size_t node_count() const { return timetable.capacity(); }
  [[nodiscard]] double least_cost(Node from, Node) const { return timetable.least_time_left_s(from); }
  void for_each_edge(Node node, auto visit) const { timetable.for_each_move(node, visit); }
};

}  // namespace

Job<Search> search_safe_intervals(const Maze& maze, const Roadmap& roadmap, double horizon_s) {
  Timetable timetable(maze, roadmap, horizon_s);
  const std::optional<Node> first = timetable.begin();
  if (!first) co_return {.effort = timetable.effort()};
  const SafeStateGraph graph{timetable};
  PathSearch search;
  Job<std::optional<Path>> finding = search.find(graph, *first, Timetable::arrived);
  // The search's own progress is how near it has come to the goal, which stands still behind an obstacle.
  for (double share = 0; !finding.step(std::chrono::milliseconds(0));) {
    share = std::max(share, timetable.share_spent(search.expansions()));
    co_yield Progress{"Searching for a flight", share};
  }
  const std::optional<Path> path = finding.finish();
  co_return {path ? timetable.trajectory_through(*path) : Trajectory{}, timetable.effort()};
}

}  // namespace cairn::maze
