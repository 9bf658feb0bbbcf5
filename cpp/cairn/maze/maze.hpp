#pragma once

#include <vector>

#include "cairn/base/job.hpp"
#include "cairn/maze/chacha.hpp"
#include "cairn/maze/scene.hpp"

namespace cairn::maze {

inline constexpr double max_time_s = 1e9;

/// A box of moving spheres, at one moment. They pass through each other.
class Maze {
 public:
  /// Generates the scene's spheres, and adds those placed by hand. Throws `bad_setting`.
  explicit Maze(Scene scene);
  /// Goes on from where another maze had got to, given its `obstacles` and its `words_drawn`.
  Maze(Scene scene, std::vector<Obstacle> obstacles, std::uint64_t words_drawn);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const std::vector<Obstacle>& obstacles() const { return obstacles_; }
  /// From its random stream.
  [[nodiscard]] std::uint64_t words_drawn() const { return random_.words_drawn(); }

  /// Replaces every sphere, going on with the same random stream.
  void generate(int count);
  void add(const Obstacle& obstacle);

  /// Under `reflect` this is exact for any `dt_s`. Under `peng` it is a single step of that length.
  void update(double dt_s);

 private:
  Obstacle draw_as_peng();
  Obstacle draw_clear();
  void admit(Obstacle obstacle);

  Scene scene_;
  ChaCha8 random_;
  std::vector<Obstacle> obstacles_;
};

/// A maze at any time from its start. What it gives for a time does not depend on what it was asked before.
class Timeline {
 public:
  explicit Timeline(Maze maze) : start_(std::move(maze)), now_(start_.obstacles()) {}

  [[nodiscard]] const Maze& start() const { return start_; }

  /// Good until the next call. The `peng` rule gives the nearest step, and has to take every step on the way.
  const std::vector<Obstacle>& at(double time_s);

  /// Takes those steps with pauses, so that `at(time_s)` then has none left.
  Job<> seek(double time_s);

  /// Throws unless `time_s` can be reached in reasonable time.
  void require_reachable(double time_s) const;

 private:
  [[nodiscard]] std::int64_t step_at(double time_s) const;
  void step_towards(std::int64_t step, std::int64_t most_steps);

  Maze start_;
  std::vector<Obstacle> now_;
  std::int64_t step_ = 0;
};

}  // namespace cairn::maze
