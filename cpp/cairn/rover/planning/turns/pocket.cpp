#include <set>

#include "cairn/rover/planning/turns/turn_search.hpp"
#include "cairn/rover/traversability/traversability.hpp"

namespace cairn {

// A flood backwards from the goal, over the runs that lead to it.
std::vector<Cell> pocket_around_goal(const MoveGraph& graph, const LegRequest& request) {
  constexpr std::size_t most_runs = 4000;
  const Traversability ground(graph.surface());
  std::vector<Motion> runs;
  graph.size().for_each_near(cell_at(request.to.point), {joining_cells, joining_cells}, [&](Cell cell) {
    const Motion run = ground.run(centre_of(cell), request.to.point);
    if (run.start.point != run.end.point && ground.allows(run)) runs.push_back(run);
  });
  std::set<std::pair<Cell, std::size_t>> seen;
  std::vector<Cell> pocket{cell_at(request.to.point)};
  for (std::size_t next = 0; next < runs.size(); ++next) {
    const Motion run = runs[next];
    if (runs.size() > most_runs || norm(run.start.point - request.from.point) < 2 * joining_cells) return {};
    const Cell cell = pocket.emplace_back(cell_at(run.start.point));
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const Motion before = ground.run(centre_of(cell - moves[move]), run.start.point);
      if (!graph.allows(cell - moves[move], move) || seen.contains({cell, move}) ||
          !ground.allows(Corner(before.approach(), run)))
        continue;
      seen.emplace(cell, move);
      runs.push_back(before);
    }
  }
  return pocket;
}

}  // namespace cairn
