#include <unordered_map>

#include "cairn/rover/planning/turns/corridor_search.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

/// A turn is charged for its margin as if it were a run of this length.
constexpr double turn_length_m = 3;
/// Enough for a detour to turn on better ground nearby.
constexpr double first_slack_m = 20;

/// A state is a cell, with the move that led there unless the rover can turn freely in it.
class PivotSearch : public CorridorSearch {
 public:
  /// This many states take about 200 MB.
  static constexpr std::size_t patience = 1'000'000;

  PivotSearch(const CostToGo& guide, const LegRequest& request) : CorridorSearch(guide, request) {}

  void expand(const Label& label) {
    const Vec2 point = label.state.point;
    const Cell cell = cell_at(point);
    if (point == centre_of(cell)) {
      for (std::size_t move = 0; move < moves.size(); ++move) {
        if (graph().allows(cell, move)) take_move(label, cell, move);
      }
    } else {
      graph().size().for_each_near(cell, {joining_cells, joining_cells},
                                   [&](Cell near) { run_to(label, centre_of(near)); });
    }
    const Cell goal = cell_at(request().to.point);
    const bool is_near = std::max(std::abs(goal.col - cell.col), std::abs(goal.row - cell.row)) <= joining_cells;
    if (is_near && request().to.point != centre_of(goal)) run_to(label, request().to.point);
  }

 private:
  /// The grade of turning from each move to the next, anticlockwise.
  using TurnGrades = std::array<std::uint8_t, moves.size()>;
  static constexpr Key any_heading = moves.size();
  static constexpr Key own_heading = moves.size() + 1;

  void take_move(const Label& label, Cell cell, std::size_t move) {
    const Motion run = ground().run(centre_of(cell), centre_of(cell + moves[move]));
    const Node node = graph().node_at(cell);
    const std::size_t grade =
        label.state.direction ? turn_grade(cell, *label.state.direction, move) : turn_grade(label.state, run);
    reach(run, move, label.cost + graph().move_cost(node, move) + turn_cost(grade, graph().margin_grade(node, move)));
  }

  void run_to(const Label& label, Vec2 point) {
    if (point == label.state.point) return;
    const Motion run = ground().run(label.state.point, point);
    reach(run, std::nullopt, label.cost + cost_of(run) + turn_cost(turn_grade(label.state, run), 0));
  }

  void reach(const Motion& run, std::optional<std::size_t> move, double cost) {
    if (std::isinf(cost)) return;
    if (run.end.point == request().to.point) {
      if (is_within_bound(cost)) arrive(run, cost);
      return;
    }
    const Cell cell = cell_at(run.end.point);
    const double left = cost_to_go(cell);
    if (!is_within_bound(cost + left)) return;
    const Key first_key = Key{graph().node_at(cell)} * (own_heading + 1);
    if (turn_grades(cell) == TurnGrades{}) {
      offer(first_key + any_heading, {run.end.point}, cost, left);
    } else {
      offer(first_key + move.value_or(own_heading), {run.end.point, run.approach(), move}, cost, left);
    }
  }

  /// Charges only for the margin that the turn lacks beyond what the next run lacks, since that run pays for its own.
  static double turn_cost(std::size_t grade, std::size_t run_grade) {
    if (grade == MarginCost::grade_count) return HUGE_VAL;
    return turn_length_m * std::max(0.0, MarginCost::per_m[grade] - MarginCost::per_m[run_grade]);
  }

  [[nodiscard]] std::size_t grade_of(const Motion& turn) const {
    const double margin_m = ground().margin(turn, ground().rover().wanted_margin_m()).width_m;
    const std::size_t grade = graph().margin_cost().grade_of(margin_m + Sweep::graze_m / 2);
    return grade <= MarginCost::last_full_grade ? 0 : grade;
  }

  [[nodiscard]] std::size_t turn_grade(const State& state, const Motion& run) const {
    if (!state.approach) return 0;
    const Corner corner(*state.approach, run);
    return corner.is_straight() ? 0 : grade_of(corner.turn());
  }

  std::size_t turn_grade(Cell cell, std::size_t from, std::size_t to) {
    const TurnGrades& grades = turn_grades(cell);
    const Vec2 cell_m = graph().surface().cell_m();
    const Motion turn = Motion::turn({}, heading_of(from, cell_m), heading_of(to, cell_m));
    if (turn.faces_every_way()) return std::ranges::max(grades);
    if (cross(turn.start.heading, turn.end.heading) < 0) std::swap(from, to);
    std::uint8_t worst = 0;
    for (; from != to; from = (from + 1) % moves.size()) worst = std::max(worst, grades[from]);
    return worst;
  }

  const TurnGrades& turn_grades(Cell cell) {
    const auto [entry, is_new] = turn_grades_.try_emplace(graph().node_at(cell));
    if (!is_new || grade_of(Motion::full_turn(centre_of(cell))) == 0) return entry->second;
    const Vec2 cell_m = graph().surface().cell_m();
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const Motion turn =
          Motion::turn(centre_of(cell), heading_of(move, cell_m), heading_of((move + 1) % moves.size(), cell_m));
      entry->second[move] = static_cast<std::uint8_t>(grade_of(turn));
    }
    return entry->second;
  }

  std::unordered_map<Node, TurnGrades> turn_grades_;
};

}  // namespace

Job<LegOutcome> search_with_pivots(const MoveGraph& graph, LegSearch& grid_search, LegRequest request) {
  if (std::vector<Cell> pocket = pocket_around_goal(graph, request); !pocket.empty())
    co_return Impasse{Impasse::Cause::pocket, std::move(pocket)};
  co_return co_await CorridorSearch::run<PivotSearch>(graph, grid_search, request,
                                                      first_slack_m + 4 * norm(graph.surface().cell_m()));
}

}  // namespace cairn
