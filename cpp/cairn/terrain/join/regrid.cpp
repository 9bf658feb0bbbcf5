#include "cairn/terrain/join/regrid.hpp"

#include "cairn/base/error.hpp"
#include "cairn/terrain/step.hpp"

namespace cairn {
namespace {

/// Of a cell. Edges this near each other coincide.
constexpr double edge_slack = 0.01;

/// Visits the cells of a grid that a cell of another overlaps. `to_grid` takes a point of the second to the first.
template <class ToGrid, class Visit>
void for_each_overlapped(GridSize size, Cell cell, ToGrid to_grid, Visit visit) {
  Box box;
  for (const Cell corner : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}})
    box.include(to_grid(as_vector(cell + corner)));
  const Cell first = cell_at(box.low() + Vec2{edge_slack, edge_slack});
  const Cell last = cell_at(box.high() - Vec2{edge_slack, edge_slack});
  for (int row = std::max(first.row, 0); row <= std::min(last.row, size.rows - 1); ++row) {
    for (int col = std::max(first.col, 0); col <= std::min(last.col, size.cols - 1); ++col) visit(Cell{col, row});
  }
}

bool cells_coincide(const Lattice& cells, GridSize size) {
  const Vec2 whole{std::round(cells.origin.x), std::round(cells.origin.y)};
  return norm(cells.origin - whole) < edge_slack &&
         norm(cells.to_crs(size.box().high()) - whole - size.box().high()) < edge_slack;
}

/// Clutter, the points to show, and nodes.
void move_points(Site& from, const Lattice& cells, Site& to) {
  const auto to_new = [&](Vec2 point) { return cells.to_crs(point); };
  for (Clutter entry : from.clutter) {
    for_each_overlapped(to.size(), from.size().cell_of(entry.cell_index), to_new, [&](Cell cell) {
      entry.cell_index = static_cast<std::uint32_t>(to.size().index_of(cell));
      to.clutter.push_back(entry);
    });
  }
  to.cloud = std::move(from.cloud);
  for (CloudPoint& point : to.cloud) {
    const Vec2 moved = to_new({point.x, point.y});
    point.x = static_cast<float>(moved.x);
    point.y = static_cast<float>(moved.y);
  }
  to.nodes = std::move(from.nodes);
  if (!to.nodes) return;
  for (std::array<double, 3>& node : to.nodes->points) {
    const Vec2 moved = to.frame.lattice().to_crs(to_new(from.frame.lattice().to_grid({node[0], node[1]})));
    node = {moved.x, moved.y, node[2]};
  }
}

}  // namespace

Lattice cells_within(const Frame& frame, const Site& site) {
  const std::optional<Crs>& crs = frame.georeference().crs();
  const std::optional<Crs>& own_crs = site.frame.georeference().crs();
  const bool is_same_system = crs && own_crs ? crs->same_as(*own_crs) : !crs && !own_crs;
  const auto placed = [&](Vec2 point) {
    if (is_same_system) return frame.lattice().to_grid(site.frame.lattice().to_crs(point));
    return frame.grid_point_of(site.frame.position_of(point)).value_or(Vec2{HUGE_VAL, HUGE_VAL});
  };
  const Vec2 size = site.size().box().high();
  const Vec2 origin = placed({0, 0});
  const Lattice cells{origin, (placed({size.x, 0}) - origin) / size.x, (placed({0, size.y}) - origin) / size.y};
  if (!(norm(placed(size) - cells.to_crs(size)) < 0.5) || crs.has_value() != own_crs.has_value()) {
    throw Error(ErrorCode::bad_crs,
                "The surveys are in different coordinate systems, which do not fit together over this area. Load one "
                "of them, or a smaller box.");
  }
  return cells;
}

Job<Site> regridded(Site site, Frame frame, GridSize size) {
  const Lattice cells = cells_within(frame, site);
  const bool is_resampled = !cells_coincide(cells, site.size());
  const auto to_old = [&](Vec2 point) { return cells.to_grid(point); };
  const StepGauge gauge(site.frame.cell_m());
  Site moved{.frame = std::move(frame),
             .height_m = Grid<float>(size, unknown_height),
             .roughness_m = Grid<float>(size),
             .cover = Grid<Cover>(size),
             .facts = std::move(site.facts)};
  co_await for_each_cell("Joining the surveys", size, [&](Cell cell) {
    const Vec2 centre = to_old(centre_of(cell));
    float height_m = site.height_m.value_or(cell_at(centre), unknown_height);
    if (is_resampled && !std::isnan(height_m)) height_m = static_cast<float>(height_at(site.height_m, centre));
    for_each_overlapped(site.size(), cell, to_old, [&](Cell old) {
      const auto step_m = static_cast<float>(is_resampled ? gauge.step_m(site.height_m, old) : 0);
      moved.roughness_m[cell] = std::max({moved.roughness_m[cell], site.roughness_m.value_or(old, 0), step_m});
      moved.cover[cell] = std::max(moved.cover[cell], site.cover.value_or(old, Cover::open));
      if (!site.is_known(old)) height_m = unknown_height;
    });
    moved.height_m[cell] = height_m;
  });
  move_points(site, cells, moved);
  co_return moved;
}

}  // namespace cairn
