#include "cairn/maze/safe/refusal.hpp"

#include <fmt/format.h>

#include "cairn/base/text.hpp"

namespace cairn::maze {
namespace {

/// "sphere 4", "spheres 4, 5 and 9", or the first few "and 120 more".
std::string listed(const std::vector<std::size_t>& spheres) {
  constexpr std::size_t most_listed = 8;
  std::string text = spheres.size() == 1 ? "sphere " : "spheres ";
  for (std::size_t index = 0; index < spheres.size(); ++index) {
    if (index == most_listed) return fmt::format("{} and {} more", text, with_thousands(spheres.size() - index));
    if (index > 0) text += index + 1 == spheres.size() ? " and " : ", ";
    text += std::to_string(spheres[index]);
  }
  return text;
}

Flight blocked_by(const Maze& maze, const std::vector<std::size_t>& spheres, std::string_view reason) {
  std::string failure = fmt::format("The safe planner found no flight: {}.", reason);
  const auto generated = static_cast<std::size_t>(maze.scene().obstacle_count);
  const bool is_as_loaded = maze.obstacles().size() == generated + maze.scene().added.size();
  if (is_as_loaded && generated > 0 && !spheres.empty() && spheres.back() >= generated) {
    failure += fmt::format(" The spheres placed by hand are numbered from {}.", generated);
  }
  return {.failure = std::move(failure), .failure_kind = Outcome::blocked, .blocking_spheres = spheres};
}

}  // namespace

Flight start_is_taken(const Maze& maze) {
  const std::vector<std::size_t> spheres = spheres_staying_on(maze, maze.scene().vehicle.start_m, 0);
  return blocked_by(maze, spheres,
                    fmt::format("{} {} on vehicle.start, or within the margin of it", listed(spheres),
                                spheres.size() == 1 ? "is" : "are"));
}

Flight goal_is_taken(const Maze& maze, double horizon_s) {
  const std::vector<std::size_t> spheres = spheres_staying_on(maze, maze.scene().vehicle.goal_m, horizon_s);
  return blocked_by(
      maze, spheres,
      fmt::format("{} {} on vehicle.goal, or within the margin of it, for the {:.0f} s that it looks ahead",
                  spheres.empty() ? "a sphere" : listed(spheres), spheres.size() > 1 ? "stay" : "stays", horizon_s));
}

Flight way_is_barred(const Maze& maze, const Barrier& barrier, double horizon_s) {
  const std::string spheres = listed(barrier.spheres);
  std::string reason = fmt::format("vehicle.start is sealed off from vehicle.goal by fixed {}", spheres);
  if (barrier.kind == Barrier::Kind::narrow) {
    reason = fmt::format("no gap past fixed {} is wide enough to keep vehicle.margin_m", spheres);
  } else if (barrier.kind == Barrier::Kind::slow) {
    reason = fmt::format("no gap past {} opens in the {:.0f} s that it looks ahead", spheres, horizon_s);
  }
  return blocked_by(maze, barrier.spheres, reason);
}

Flight search_gave_up(double horizon_s) {
  return {
      .failure = fmt::format("The safe planner found no flight that arrives within {:.0f} s, and gave up. There may "
                             "still be one. Try a smaller or faster vehicle, or fewer spheres.",
                             horizon_s),
      .failure_kind = Outcome::gave_up};
}

}  // namespace cairn::maze
