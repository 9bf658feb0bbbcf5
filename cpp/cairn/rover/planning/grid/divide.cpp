#include "cairn/rover/planning/grid/divide.hpp"

#include "cairn/rover/planning/grid/pockets.hpp"

namespace cairn {
namespace {

/// A rectangle of a grid.
struct Patch {
  Cell first;
  GridSize size;

  static Patch around(Cell centre, Cell reach, GridSize whole) {
    const Cell first{std::max(centre.col - reach.col, 0), std::max(centre.row - reach.row, 0)};
    return {first,
            {std::min(centre.col + reach.col + 1, whole.cols) - first.col,
             std::min(centre.row + reach.row + 1, whole.rows) - first.row}};
  }

  [[nodiscard]] bool contains(Cell cell) const { return size.contains(cell - first); }

  /// A layer that the site lacks stays empty.
  template <class T>
  [[nodiscard]] Grid<T> cut_from(const Grid<T>& whole) const {
    if (whole.values().empty()) return {};
    Grid<T> part(size);
    for (int row = 0; row < size.rows; ++row)
      std::copy_n(&whole[first + Cell{0, row}], size.cols, part.row(row).begin());
    return part;
  }

  /// With all that `Surface` reads, in a local frame whose cells are the same size.
  [[nodiscard]] Site cut_from(const Site& site) const {
    const Vec2 cell_m = site.frame.cell_m();
    Site part{.frame = Frame(Georeference::local(1), {{}, {cell_m.x, 0}, {0, cell_m.y}}, size),
              .height_m = cut_from(site.height_m),
              .roughness_m = cut_from(site.roughness_m),
              .cover = cut_from(site.cover),
              .facts = site.facts};
    for (Clutter clutter : site.clutter) {
      const Cell cell = site.size().cell_of(clutter.cell_index);
      if (!contains(cell)) continue;
      clutter.cell_index = static_cast<std::uint32_t>(size.index_of(cell - first));
      part.clutter.push_back(clutter);
    }
    return part;
  }
};

/// How far from a cell the ground can be that decides the moves from it, with some to spare.
Cell reach_of_assessment(const Rover& rover, Vec2 cell_m) {
  const double sweep_m = rover.width_m / 2 + rover.min_margin_m;
  const int step_reach = StepGauge(cell_m).reach();
  return cells_in(sweep_m + std::max(rover.width_m, rover.length_m) / 2, cell_m, 1) +
         Cell{step_reach + 6, step_reach + 6};
}

}  // namespace

Job<bool> Divide::is_crossed_by(Rover rover, const Keepout& keepout) const {
  constexpr Cell longest_move{2, 2};
  const Site& site = surface.site();
  for (Cell reach{48, 48};; reach = reach * 4) {
    // The rim is assessed without the ground beyond it, so the flood is kept off it.
    const Patch inner = Patch::around(end, reach, site.size());
    const Patch trusted = Patch::around(end, reach + longest_move, site.size());
    const Patch patch = Patch::around(end, reach + reach_of_assessment(rover, surface.cell_m()), site.size());
    const std::optional<Site> part = patch.size == site.size() ? std::nullopt : std::optional(patch.cut_from(site));
    Surface assessed = co_await Surface::assess(part ? *part : site, rover);
    assessed.set_keepout(keepout.cropped(patch.first, patch.size));
    const MoveGraph graph = co_await MoveGraph::build(std::move(assessed));

    constexpr std::string_view stage = "Finding what is in the way";
    constexpr std::uint8_t rim = 2;
    Grid<std::uint8_t> marks(patch.size);
    if (part) {
      co_await for_each_cell(stage, patch.size,
                             [&](Cell cell) { marks[cell] = trusted.contains(patch.first + cell) ? 0 : rim; });
    }
    co_await mark_reach(graph, end - patch.first, direction, marks);
    bool is_crossed = false;
    bool gets_out = false;
    co_await for_each_cell(stage, patch.size, [&](Cell cell) {
      if (marks[cell] != 1) return;
      is_crossed = is_crossed || far_side[patch.first + cell] != 0;
      gets_out = gets_out || !inner.contains(patch.first + cell);
    });
    if (is_crossed || !gets_out || !part) co_return is_crossed;
  }
}

}  // namespace cairn
