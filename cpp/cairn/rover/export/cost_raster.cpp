// Slope and cost, for GIS programs.
#include "cairn/rover/export/checked_ground.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {

writers::CostRaster writers::cost_raster_of(const Exportable& subject) {
  const Surface& surface = subject.graph.surface();
  const CheckedGround ground(subject);
  const auto is_near_zone = [&](Cell cell, double reach_m) {
    return ground.kinds[cell] == Drivability::obstacle &&
           surface.keepout().zone_near(centre_of(cell), centre_of(cell), reach_m).has_value();
  };
  // A cell whose middle is in a zone gets a cost only if the route's very line crosses it.
  Grid<std::uint8_t> is_on_line(ground.kinds.size());
  for (const auto& [from, to] : ground.pieces) {
    Sweep(from, to, 0.02, surface.cell_m()).for_each_cell([&](Cell cell) { is_on_line[cell] = 1; });
  }

  CostRaster raster{Grid<float>(ground.kinds.size(), NAN), Grid<float>(ground.kinds.size(), NAN)};
  std::size_t cells_in_zones = 0;
  for_each_cell("", ground.kinds.size(), [&](Cell cell) {
    const double steepness = surface.gradient(cell).steepness();
    if (std::isnan(steepness)) return;
    raster.slope_deg[cell] = static_cast<float>(slope_deg(steepness));
    if (ground.kinds[cell] != Drivability::any_heading && ground.kinds[cell] != Drivability::some_headings) {
      if (ground.is_driven[cell] == 0 || (is_on_line[cell] == 0 && is_near_zone(cell, 1e-6))) return;
      if (is_near_zone(cell, norm(surface.cell_m()) / 2)) ++cells_in_zones;
    }
    raster.cost_per_m[cell] = static_cast<float>(surface.cost(1, steepness) / norm({1, steepness}) *
                                                 subject.graph.ground_cost().factor_at(cell));
  }).finish();
  if (cells_in_zones > 0) {
    raster.warnings.push_back(
        fmt::format("The route passes less than a cell from a zone, so the GeoTIFF gives a cost for cells that may lie "
                    "partly in it: {}.",
                    cells_in_zones));
  }
  return raster;
}

}  // namespace cairn
