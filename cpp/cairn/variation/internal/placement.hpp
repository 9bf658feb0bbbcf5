#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "cairn/floorplan/twister.hpp"
#include "cairn/variation/internal/obstacle.hpp"
#include "cairn/variation/planner.hpp"

namespace cairn::variation {

/// Obstacles of one kind.
struct Batch {
  Footprint footprint;
  std::size_t amount = 0;
  double max_distance_m = 0;
};

/// Puts obstacles beside a route one by one, so that its stops stay joined. The planner sees them while this lives.
class Placement {
 public:
  /// Obstacles go beside what is left of the route after `skipped_m`, which is less than its length.
  Placement(GridPlanner& planner, const Route& route, double skipped_m);

  /// Takes in an obstacle that is there already. Returns false if it cuts the route.
  Job<bool> admit(Footprint footprint);
  /// Fewer than the batch's amount, none of which then stay, if there is no room for all. `report` is told what share
  /// is done.
  Job<std::vector<Pose>> place(Batch batch, PythonRandom& random, std::function<void(double)> report);

  /// Why the tries of the last batch failed, and what to change: "70% stood in a wall, 30% .... Lower amount".
  [[nodiscard]] std::string describe_misses() const;

 private:
  enum Miss : std::uint8_t { near_stop, near_obstacle, in_wall, off_path, too_early, cuts_route, miss_kinds };

  struct Placed {
    Placed(GridPlanner& planner, const Footprint& footprint);

    Footprint footprint;
    GridPlanner::BlockedCells blocked;
  };

  [[nodiscard]] Vec2 draw_position(double max_distance_m, PythonRandom& random) const;
  [[nodiscard]] std::optional<Miss> crowding_at(Vec2 position_m) const;
  [[nodiscard]] std::optional<Miss> misfit_of(const Footprint& footprint, double max_distance_m) const;
  [[nodiscard]] bool exceeds_room(const Batch& batch) const;
  Job<std::optional<Pose>> place_one(Batch batch, PythonRandom& random);
  Job<bool> mend(std::vector<Cell>& way);

  GridPlanner& planner_;
  const Route& route_;
  double skipped_m_;
  /// The centre of each cell of the route, and how far along it that is.
  std::vector<Vec2> points_m_;
  std::vector<double> along_m_;
  /// For each leg, some way past the obstacles so far. Most obstacles miss it, and then need no search.
  std::vector<std::vector<Cell>> ways_;
  std::deque<Placed> placed_;
  std::array<int, miss_kinds> misses_{};
};

}  // namespace cairn::variation
