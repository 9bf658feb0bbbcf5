#pragma once

#include <algorithm>
#include <cstdint>
#include <numbers>
#include <vector>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/random.hpp"
#include "cairn/rover/traversability/surface.hpp"
#include "cairn/terrain/lidar/las_points.hpp"

// A dense, noisy cloud whose truth is known, and a score of what a rover's surface makes of it. The tests and the
// benchmark share it.
namespace cairn::test {

enum class Classes : std::uint8_t {
  none,
  /// Every point is classed as ground, rocks and strays included.
  all_ground,
  /// Grass is low vegetation; rocks, the wall and strays are unclassified.
  sorted,
};

struct Flight {
  double points_per_m2 = 200;
  /// The standard deviation of heights.
  double noise_m = 0.04;
  Classes classes = Classes::none;
  /// Of the points, those on grass up to 0.12 m high, and those that stray 0.3 to 3 m up or down.
  double grass_share = 0.3;
  double stray_share = 0.002;
  double rock_height_m = 0.3;
  /// The site is a square of plots.
  int plots_per_side = 6;
  std::uint64_t seed = 1;
};

struct GroundScore {
  /// Of the cells that are well clear of every obstacle, those where the rover cannot face every way.
  double blocked_share = 0;
  /// Their mean height above the truth.
  double bias_m = 0;
  int rocks = 0;
  int missed_rocks = 0;
  /// Lanes half a metre wide, narrower than the rover, in which nothing blocks the way across.
  int wall_misses = 0;
  int trench_misses = 0;
};

/// Rolling ground with slopes up to 14°. The southern row of plots has a wall across it, the next a trench, and every
/// other plot a rock: by turns a block 0.4 to 0.8 m wide, and a dome 0.6 to 1 m wide.
class DroneSurvey {
 public:
  static constexpr double plot_m = 4;

  explicit DroneSurvey(const Flight& flight) : flight_(flight), rocks_({flight.plots_per_side, flight.plots_per_side}) {
    Random random = Random(flight.seed).fork(1);
    for (std::size_t index = 2 * rocks_.row(0).size(); index < rocks_.values().size(); ++index) {
      const bool is_dome = index % 2 == 1;
      const Vec2 jitter_m{random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5)};
      rocks_.values()[index] = {centre_of(rocks_.size().cell_of(index)) * plot_m + jitter_m,
                                random.uniform(0.2, 0.4) + (is_dome ? 0.1 : 0), is_dome};
    }
  }

  [[nodiscard]] double side_m() const { return flight_.plots_per_side * plot_m; }

  [[nodiscard]] std::vector<LasPoint> points() const {
    Random random = Random(flight_.seed).fork(2);
    std::vector<LasPoint> points(static_cast<std::size_t>(side_m() * side_m() * flight_.points_per_m2));
    for (LasPoint& point : points) {
      point.xy = {random.uniform(0, side_m() - 0.001), random.uniform(0, side_m() - 0.001)};
      const double relief_m = relief_at(point.xy);
      point.z = ground_at(point.xy) + relief_m + flight_.noise_m * gaussian(random);
      point.classification = relief_m > 0.05 ? las_class::unclassified : las_class::ground;
      if (random.uniform() < flight_.stray_share) {
        const double offset_m = random.uniform(0.3, 3);
        point.z += random.uniform() < 0.5 ? offset_m : -offset_m;
        point.classification = las_class::unclassified;
      } else if (relief_m == 0 && random.uniform() < flight_.grass_share) {
        point.z += random.uniform(0, 0.12);
        point.classification = las_class::low_vegetation;
      }
      if (flight_.classes == Classes::none) point.classification = las_class::unclassified;
      if (flight_.classes == Classes::all_ground) point.classification = las_class::ground;
    }
    return points;
  }

  [[nodiscard]] GroundScore score(const Surface& surface) const {
    GroundScore score = score_open_ground(surface);
    const auto is_blocked = [&](Vec2 point_m) {
      return surface.hazard(cell_at(surface.site().frame.lattice().to_grid(point_m))) != Hazard::none;
    };
    // Along a line through the obstacle, which a rover driving over it would have to cross.
    const auto is_found = [&](Vec2 centre_m, Vec2 half_m) {
      return std::ranges::any_of(std::to_array({-1.0, -0.5, 0.0, 0.5, 1.0}),
                                 [&](double share) { return is_blocked(centre_m + half_m * share); });
    };
    for (const Rock& rock : rocks_.values()) {
      if (rock.radius_m == 0) continue;
      ++score.rocks;
      if (!is_found(rock.centre_m, {rock.radius_m, 0}) && !is_found(rock.centre_m, {0, rock.radius_m}))
        ++score.missed_rocks;
    }
    const auto is_breached = [&](int row, double lane_x_m) {
      return std::ranges::none_of(std::array{lane_x_m - 0.125, lane_x_m + 0.125},
                                  [&](double x_m) { return is_found({x_m, line_y_m(row, x_m)}, {0, 0.4}); });
    };
    for (int lane = 1; lane < 2 * side_m(); ++lane) {
      if (is_breached(0, lane / 2.0)) ++score.wall_misses;
      if (is_breached(1, lane / 2.0)) ++score.trench_misses;
    }
    return score;
  }

 private:
  struct Rock {
    Vec2 centre_m;
    double radius_m = 0;
    bool is_dome = false;
  };

  static double gaussian(Random& random) {
    const double radius = std::sqrt(-2 * portable::log(1 - random.uniform()));
    return radius * portable::direction(random.uniform(0, 2 * std::numbers::pi)).x;
  }

  static double ground_at(Vec2 point_m) {
    const auto wave = [](double turns) {
      return portable::direction(2 * std::numbers::pi * (turns - std::floor(turns))).y;
    };
    return 100 + 0.12 * point_m.x + 0.3 * wave(point_m.x / 23) + 0.4 * wave(point_m.y / 17);
  }

  /// Of the wall or the trench, which are askew so that they cross cells in every way.
  [[nodiscard]] double line_y_m(int row, double x_m) const { return (row + 0.5) * plot_m + x_m / side_m() - 0.5; }

  /// To the edge of the plot's obstacle; negative within it.
  [[nodiscard]] double clearance_m(Vec2 point_m) const {
    const Cell plot = cell_at(point_m / plot_m);
    if (plot.row < 2) return std::abs(point_m.y - line_y_m(plot.row, point_m.x)) - (plot.row == 0 ? 0.15 : 0.25);
    return norm(point_m - rocks_[plot].centre_m) - rocks_[plot].radius_m;
  }

  /// The wall is 0.3 m thick and 0.45 m high, and the trench 0.5 m wide and 0.4 m deep.
  [[nodiscard]] double relief_at(Vec2 point_m) const {
    if (clearance_m(point_m) >= 0) return 0;
    const Cell plot = cell_at(point_m / plot_m);
    if (plot.row < 2) return plot.row == 0 ? 0.45 : -0.4;
    const Rock& rock = rocks_[plot];
    const double out = norm(point_m - rock.centre_m) / rock.radius_m;
    return flight_.rock_height_m * (rock.is_dome ? std::sqrt(1 - out * out) : 1);
  }

  [[nodiscard]] GroundScore score_open_ground(const Surface& surface) const {
    const Site& site = surface.site();
    const Box inside_m{{1, side_m() - 1}, {1, side_m() - 1}};
    const double least_clearance_m = 0.75 + site.frame.cell_m().x;
    double open = 0;
    double known = 0;
    GroundScore score;
    for_each_cell("", site.size(), [&](Cell cell) {
      const Vec2 point_m = site.frame.lattice().to_crs(centre_of(cell));
      if (!inside_m.contains(point_m) || clearance_m(point_m) < least_clearance_m) return;
      ++open;
      if (surface.easy()[cell] == 0) ++score.blocked_share;
      if (!site.is_known(cell)) return;
      ++known;
      score.bias_m += site.height_m[cell] - ground_at(point_m);
    }).finish();
    score.blocked_share /= open;
    score.bias_m /= known;
    return score;
  }

  Flight flight_;
  /// By plot. Those of the first two rows have no radius.
  Grid<Rock> rocks_;
};

}  // namespace cairn::test
