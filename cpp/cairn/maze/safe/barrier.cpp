#include "cairn/maze/safe/barrier.hpp"

#include <queue>

#include "cairn/base/random.hpp"
#include "cairn/maze/internal/motion.hpp"
#include "cairn/maze/safe/power_cell.hpp"

// Positions here are measured from the start, which keeps rounding in proportion to the box.
namespace cairn::maze {
namespace {

/// Each ball is smaller by at least this, so that rounding can open a gap but never close one.
constexpr double benefit_of_doubt_m = 1e-6;
/// Some seconds' worth, and enough for a wall of 20,000 spheres.
constexpr std::uint64_t most_proof_effort = 1'000'000'000;
constexpr std::uint64_t effort_per_pause = 1'000'000;
/// Up to this many spheres are each tested for whether the barrier needs them.
constexpr std::size_t most_trimmed = 16;

/// What each sphere keeps the vehicle out of, for all the time from 0 to `until_s`. One that travels far has no ball.
std::vector<Ball> lasting_balls(const Maze& maze, double until_s, double margin_m) {
  const Scene& scene = maze.scene();
  std::vector<Ball> balls;
  for (std::size_t sphere = 0; sphere < maze.obstacles().size(); ++sphere) {
    const Obstacle& obstacle = maze.obstacles()[sphere];
    const double drift_m = to_vector(obstacle.velocity_m_s).norm() * until_s / 2;
    const double radius_m = obstacle.radius_m + scene.vehicle.radius_m + margin_m - drift_m - benefit_of_doubt_m;
    if (radius_m <= 0) continue;
    const Vector halfway_m = to_vector(reflected(obstacle, scene.bounds, until_s / 2).position_m);
    balls.push_back({halfway_m - to_vector(scene.vehicle.start_m), radius_m, sphere});
  }
  return balls;
}

std::vector<Ball> balls_for(Barrier::Kind kind, const Maze& maze, double horizon_s) {
  std::vector<Ball> balls =
      lasting_balls(maze, horizon_s, kind == Barrier::Kind::sealed ? 0 : maze.scene().vehicle.margin_m);
  if (kind != Barrier::Kind::slow) {
    std::erase_if(balls, [&](const Ball& ball) { return maze.obstacles()[ball.sphere].velocity_m_s != Xyz{}; });
  }
  Random random(0);
  // Otherwise the cells of a shell of equal spheres would all meet at its centre, and each would lead to every other.
  for (Ball& ball : balls) ball.radius_m -= random.uniform() * std::min(benefit_of_doubt_m, ball.radius_m);
  for (std::size_t count = balls.size(); count > 1; --count) {
    std::swap(balls[count - 1], balls[static_cast<std::size_t>(random.below(static_cast<int>(count)))]);
  }
  return balls;
}

/// Spreads from the start and from the goal along the edges of the balls' power cells, until the two floods meet or one
/// has nowhere left to go. Nothing is missed: every clear point of a cell sees a corner, and any two corners that a
/// clear path in the cell joins are also joined by clear edges.
class Flood {
 public:
  Flood(std::vector<Ball> balls, const Scene& scene) : balls_(std::move(balls)), cells_(balls_.size()) {
    const Vehicle& vehicle = scene.vehicle;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Interval room_m = scene.bounds.room(axis, vehicle.radius_m - benefit_of_doubt_m);
      box_.lower_m[axis] = room_m.low - vehicle.start_m[axis];
      box_.upper_m[axis] = room_m.high - vehicle.start_m[axis];
    }
    ends_m_ = {Vector::Zero(), to_vector(vehicle.goal_m) - to_vector(vehicle.start_m)};
    is_open_ = std::ranges::none_of(balls_, [&](const Ball& ball) { return ball.blocks(ends_m_[0], ends_m_[1]); });
    effort_ = balls_.size();
    for (std::size_t side = 0; side < 2 && !is_open_; ++side) {
      const auto nearest =
          std::ranges::min_element(balls_, {}, [&](const Ball& ball) { return ball.power_m2(ends_m_[side]); });
      enter(side, static_cast<std::size_t>(nearest - balls_.begin()), ends_m_[side]);
      is_open_ = is_open_ || waiting_[side].empty();
    }
  }

  /// Returns whether it is over.
  bool spread_a_while() {
    for (const std::uint64_t pause = effort_ + effort_per_pause; effort_ < pause; turn_ = 1 - turn_) {
      if (is_open_ || waiting_[turn_].empty() || effort_ > most_proof_effort) return true;
      const auto [priority, ball, corner] = waiting_[turn_].top();
      waiting_[turn_].pop();
      spread_from(ball, corner);
    }
    return false;
  }

  /// The balls that stopped a flood which had nowhere left to go, or none.
  [[nodiscard]] std::vector<Ball> shore() const {
    std::vector<Ball> balls;
    if (is_open_ || !waiting_[turn_].empty()) return balls;
    for (std::size_t ball = 0; ball < balls_.size(); ++ball) {
      if (cells_[ball] && cells_[ball]->has_stopped[turn_]) balls.push_back(balls_[ball]);
    }
    return balls;
  }

  [[nodiscard]] std::uint64_t effort() const { return effort_; }
  [[nodiscard]] double progress() const {
    return std::min(1.0, std::max(static_cast<double>(cell_count_) / static_cast<double>(balls_.size()),
                                  static_cast<double>(effort_) / most_proof_effort));
  }

 private:
  /// Side 0 is the start's, and side 1 the goal's.
  static constexpr std::size_t no_side = 2;

  struct Cell {
    PowerCell shape;
    /// Which flood has come to each corner.
    std::vector<std::size_t> sides = std::vector(shape.corner_count(), no_side);
    /// Whether its ball blocked an edge that each flood tried.
    std::array<bool, 2> has_stopped{};
  };

  /// A priority, a ball, and a corner of that ball's cell.
  using Waiting = std::tuple<double, std::size_t, std::size_t>;

  void enter(std::size_t side, std::size_t ball, const Vector& point_m) {
    std::unique_ptr<Cell>& cell = cells_[ball];
    if (!cell) {
      cell = std::make_unique<Cell>(Cell{PowerCell(balls_, ball, box_)});
      effort_ += cell->shape.effort();
      ++cell_count_;
    }
    effort_ += cell->shape.corner_count();
    if (cell->shape.corner_count() > 0) reach(side, ball, cell->shape.corner_seen_from(point_m));
  }

  void reach(std::size_t side, std::size_t ball, std::size_t corner) {
    Cell& cell = *cells_[ball];
    const std::size_t earlier = std::exchange(cell.sides[corner], side);
    is_open_ = is_open_ || earlier == 1 - side;
    if (earlier != no_side) return;
    waiting_[side].emplace(-(cell.shape.corner_m(corner) - ends_m_[1 - side]).squaredNorm(), ball, corner);
  }

  void spread_from(std::size_t ball, std::size_t corner) {
    Cell& cell = *cells_[ball];
    const Vector& here_m = cell.shape.corner_m(corner);
    for (std::size_t next = 0; next < cell.shape.corner_count(); ++next) {
      if (!cell.shape.has_edge(corner, next)) continue;
      if (balls_[ball].blocks(here_m, cell.shape.corner_m(next))) {
        cell.has_stopped[turn_] = true;
      } else {
        reach(turn_, ball, next);
      }
    }
    effort_ += cell.shape.corner_count();
    for (const std::size_t neighbour : cell.shape.neighbours_at(corner)) enter(turn_, neighbour, here_m);
  }

  std::vector<Ball> balls_;
  /// Each is made when a flood first comes to it.
  std::vector<std::unique_ptr<Cell>> cells_;
  std::size_t cell_count_ = 0;
  Bounds box_;
  std::array<Vector, 2> ends_m_;
  std::array<std::priority_queue<Waiting>, 2> waiting_;
  std::size_t turn_ = 0;
  bool is_open_ = false;
  std::uint64_t effort_ = 0;
};

/// Leaves out the balls that only happen to lie beside a barrier, where it is made of a few large ones.
std::vector<Ball> trimmed(const std::vector<Ball>& shore, const Scene& scene, std::uint64_t& effort) {
  const auto is_barrier = [&](const std::vector<Ball>& balls) {
    Flood flood(balls, scene);
    for (bool is_over = false; !is_over;) is_over = flood.spread_a_while();
    effort += flood.effort();
    return !flood.shore().empty();
  };
  std::vector<Ball> rest = shore;
  std::vector<Ball> largest;
  while (!rest.empty() && largest.size() < most_trimmed) {
    const auto found = std::ranges::max_element(rest, {}, &Ball::radius_m);
    largest.push_back(*found);
    rest.erase(found);
  }
  if (!is_barrier(largest)) return shore;
  for (auto index = std::ssize(largest) - 1; index >= 0; --index) {
    std::vector<Ball> others = largest;
    others.erase(others.begin() + index);
    if (is_barrier(others)) largest = std::move(others);
  }
  return largest;
}

}  // namespace

Job<Barrier> find_barrier(const Maze& maze, double horizon_s) {
  Barrier barrier;
  std::size_t fixed_count = 0;
  for (const Barrier::Kind kind : {Barrier::Kind::sealed, Barrier::Kind::narrow, Barrier::Kind::slow}) {
    std::vector<Ball> balls = balls_for(kind, maze, horizon_s);
    if (kind == Barrier::Kind::slow && balls.size() == fixed_count) break;
    fixed_count = balls.size();
    Flood flood(std::move(balls), maze.scene());
    while (!flood.spread_a_while()) {
      co_yield Progress{"Looking for gaps between fixed spheres", (static_cast<int>(kind) + flood.progress()) / 3};
    }
    barrier.effort += flood.effort();
    const std::vector<Ball> shore = flood.shore();
    if (shore.empty()) continue;
    barrier.kind = kind;
    for (const Ball& ball : trimmed(shore, maze.scene(), barrier.effort)) barrier.spheres.push_back(ball.sphere);
    std::ranges::sort(barrier.spheres);
    break;
  }
  co_return barrier;
}

std::vector<std::size_t> spheres_staying_on(const Maze& maze, const Xyz& point_m, double until_s) {
  const Vehicle& vehicle = maze.scene().vehicle;
  std::vector<std::size_t> spheres;
  // Here the doubt goes the other way, to take in a sphere that is right on the margin.
  for (const Ball& ball : lasting_balls(maze, until_s, vehicle.margin_m + 2 * benefit_of_doubt_m)) {
    if (ball.power_m2(to_vector(point_m) - to_vector(vehicle.start_m)) < 0) spheres.push_back(ball.sphere);
  }
  return spheres;
}

}  // namespace cairn::maze
