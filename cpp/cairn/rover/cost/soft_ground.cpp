#include "cairn/rover/cost/soft_ground.hpp"

#include <set>

#include "cairn/base/error.hpp"
#include "cairn/rover/traversability/keepout.hpp"

namespace cairn {
namespace {

void settle_factors(Zone& zone, const std::string& name) {
  if (zone.is_fence) {
    throw Error(ErrorCode::bad_setting,
                "Soft {} is a line, which has no inside. Close it, or buffer it into a polygon.", name);
  }
  const auto require = [&](std::string_view key, double factor, Interval range) {
    if (range.contains(factor)) return factor;
    throw Error(ErrorCode::bad_setting, "Soft {} has a {} of {:g}; it must be from {:g} to {:g}.", name, key, factor,
                range.low, range.high);
  };
  const double speed_factor = require("speed_factor", zone.speed_factor.value_or(1), {0.01, 1});
  const double usual = zone.speed_factor ? 1 / speed_factor : SoftGround::usual_cost_factor;
  zone.cost_factor = require("cost_factor", zone.cost_factor.value_or(usual), Friction::range);
  zone.speed_factor = speed_factor;
}

/// Calls `cover` for each cell that a zone touches, with the share of it that is inside.
Job<> for_each_cell_in(const Site& site, Zone zone, std::function<void(Cell, double)> cover) {
  constexpr int samples_a_side = 4;
  const Keepout shape({std::move(zone)}, site.frame, site.size(), Keepout::Kind::soft);
  const double half_diagonal_m = norm(site.frame.cell_m()) / 2;
  std::vector<Keepout::Run> inside;
  std::set<Cell> on_edge;
  co_await shape.for_each_run_near(
      site.size().box().y, half_diagonal_m, [&](Keepout::Run run) { inside.push_back(run); },
      [&](Keepout::Run run, const Keepout::Side& side) {
        for (Cell cell{run.first_col, run.row}; cell.col <= run.last_col; ++cell.col) {
          const double gap_m = side.gap_m(centre_of(cell) * site.frame.cell_m());
          if (gap_m < -half_diagonal_m) cover(cell, 1);
          if (std::abs(gap_m) <= half_diagonal_m) on_edge.insert(cell);
        }
      });
  for (const Keepout::Run& run : inside) {
    for (Cell cell{run.first_col, run.row}; cell.col <= run.last_col; ++cell.col) {
      if (!on_edge.contains(cell)) cover(cell, 1);
    }
  }
  for (const Cell cell : on_edge) {
    double count = 0;
    for (int sample = 0; sample < samples_a_side * samples_a_side; ++sample) {
      const Vec2 point =
          as_vector(cell) + centre_of({sample % samples_a_side, sample / samples_a_side}) / samples_a_side;
      count += shape.zone_near(point, point, 0) ? 1 : 0;
    }
    cover(cell, count / (samples_a_side * samples_a_side));
  }
}

}  // namespace

Job<SoftGround> SoftGround::lay(const Site& site, std::vector<Zone> zones) {
  const Keepout shapes(zones, site.frame, site.size(), Keepout::Kind::soft);
  SoftGround soft{.zones = std::move(zones), .warnings = shapes.warnings()};
  for (std::size_t index = 0; Zone& zone : soft.zones) {
    settle_factors(zone, shapes.name_of(index++));
    const auto raise = [&](Grid<float>& factors, Cell cell, double factor, double share) {
      if (factor == 1 || share == 0) return;
      if (factors.values().empty()) factors = Grid<float>(site.size(), 1);
      factors[cell] = std::max(factors[cell], static_cast<float>(1 + share * (factor - 1)));
    };
    co_await for_each_cell_in(site, zone, [&](Cell cell, double share) {
      raise(soft.cost_factors, cell, zone.cost_factor.value(), share);
      raise(soft.time_factors, cell, 1 / zone.speed_factor.value(), share);
    });
  }
  if (const std::optional<Friction>& friction = site.friction) {
    if (soft.cost_factors.values().empty()) soft.cost_factors = Grid<float>(site.size(), 1);
    const std::span<float> factors = soft.cost_factors.values();
    std::ranges::transform(factors, friction->factors.values(), factors.begin(), std::multiplies());
  }
  co_return soft;
}

}  // namespace cairn
