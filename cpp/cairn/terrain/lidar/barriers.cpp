#include "cairn/terrain/lidar/barriers.hpp"

#include <algorithm>

#include "cairn/terrain/lidar/sample_index.hpp"

// Lengths here are in cells, or in spacings: the side of the square that holds one return on average.
namespace cairn {
namespace {

/// A strip this wide with no ground return in it may be a barrier.
constexpr double barrier_width_spacings = 1.7;
/// A hole in such a barrier is longer than this about once in a hundred thousand returns.
constexpr double longest_hole_spacings = 7;
constexpr double longest_hole_m = 5;
/// Under canopy, a strip of these lengths lacks ground by chance less than once in ten thousand times.
constexpr Interval wall_length_spacings{7, 11};
/// A bin keeps the places of eight ground points at most, so more show no more.
constexpr double least_spacing_cells = 0.4;
constexpr int lowest_obstacle_cm = 30;

/// Calls `visit` on the cells between those of two points, until it returns false. Returns whether it never did.
template <class Visit>
bool all_cells_between(Vec2 from, Vec2 to, Visit visit) {
  const int steps = static_cast<int>(3 * norm(to - from)) + 1;
  Cell previous = cell_at(from);
  for (int step = 1; step < steps; ++step) {
    const Cell cell = cell_at(lerp(from, to, static_cast<double>(step) / steps));
    if (std::exchange(previous, cell) != cell && cell != cell_at(to) && !visit(cell)) return false;
  }
  return true;
}

/// The ground returns around one obstacle, to ask whether any lie between it and another.
class GroundNearby {
 public:
  GroundNearby(const PointBins& bins, const Grid<Sample>& ground, const SiteDraft& draft, int bucket_cells)
      : ground_(ground),
        bins_(bins.ground, draft.first, draft.size),
        index_(ground, bucket_cells),
        // The pulse that hit a bush may have gone on to the ground, which says nothing of the gap beside it.
        end_cells_(0.25 / draft.cell_m) {}

  /// Whether there are returns on both sides of the line, within `width` of each other across it. Those on one side
  /// alone may be the barrier's bank. `reach` must cover every line that starts in the same cell.
  bool shows_gap(Vec2 from, Vec2 to, double width, int reach) {
    gather(cell_at(from), reach);
    const double length = norm(to - from);
    const Vec2 along = (to - from) / length;
    double left = HUGE_VAL;
    double right = HUGE_VAL;
    for (const Vec2 point : points_) {
      if (!Interval{end_cells_, length - end_cells_}.contains(dot(along, point - from))) continue;
      const double across = cross(along, point - from);
      double& side = across < 0 ? right : left;
      side = std::min(side, std::abs(across));
    }
    return left + right < width;
  }

 private:
  void gather(Cell centre, int reach) {
    if (std::exchange(gathered_, {centre, reach}) == std::pair(centre, reach)) return;
    points_.clear();
    index_.for_each_near(centre, reach, [&](Cell cell) {
      const auto add = [&](const Sample& point) { points_.push_back(centre_of(cell) + point.offset()); };
      // Ground that was estimated has no bins.
      if (bins_[cell].empty()) add(ground_[cell]);
      bins_[cell].for_each_extreme(add);
    });
  }

  const Grid<Sample>& ground_;
  BinGrid<GroundBin> bins_;
  SampleIndex index_;
  double end_cells_;
  std::pair<Cell, int> gathered_;
  std::vector<Vec2> points_;
};

class BarrierCloser {
 public:
  BarrierCloser(const PointBins& bins, const Grid<Sample>& ground, SiteDraft& draft)
      : bins_(bins),
        ground_(ground),
        draft_(draft),
        site_(draft.site),
        objects_(bins.objects, draft.first, draft.size) {}

  /// Finds walls and ditches that are too narrow to empty whole cells of ground: two solid returns at one height, far
  /// apart, with no ground along the line between them.
  Job<> find_walls() {
    const double spacing = std::max(draft_.spacing_of(draft_.totals.ground), least_spacing_cells);
    const Interval length{wall_length_spacings.low * spacing, wall_length_spacings.high * spacing};
    co_await draft_.for_each_bin(bins_.objects, [&](Cell cell, const ObjectBin& bin) {
      if (could_be_solid(bin, cell, draft_)) add_obstacle(cell, draft_.above_ground_m(cell, bin.lowest()));
    });
    co_await for_each_pair(length.high, [&](Cell cell, Cell other, int reach) {
      const Vec2 from = place_of(cell);
      const Vec2 to = place_of(other);
      const bool is_level = std::abs(obstacles_[cell].z_m - obstacles_[other].z_m) < 0.3;
      if (site_.cover[cell] != Cover::open || !is_level || !length.contains(norm(to - from)) ||
          !all_cells_between(from, to, [&](Cell part) { return !is_foliage(part); }) ||
          nearby_->shows_gap(from, to, barrier_width_spacings * spacing, reach)) {
        return;
      }
      cover_between(from, to, Cover::structure);
    });
  }

  /// `spacing` is that of all the returns.
  Job<> close_holes(double spacing) {
    // In a forest with so little ground, nearly every two bushes would be joined.
    const bool joins_clutter = site_.facts.points.value().ground_spacing_m <= widest_fine_cell_m;
    for (const Clutter& entry : site_.clutter) {
      if (!joins_clutter || (entry.height_cm < lowest_obstacle_cm && !entry.or_higher)) continue;
      add_obstacle(draft_.size.cell_of(entry.cell_index), std::max<int>(entry.height_cm, lowest_obstacle_cm) / 100.0);
    }
    co_await draft_.for_each_bin(bins_.objects, [&](Cell cell, const ObjectBin& bin) {
      if (!bin.empty() && site_.cover[cell] != Cover::open) add_obstacle(cell, lowest_obstacle_cm / 100.0);
    });
    const Grid<Cover> cover = site_.cover;
    const double longest = std::min(longest_hole_spacings * spacing, longest_hole_m / draft_.cell_m);
    co_await for_each_pair(longest, [&](Cell cell, Cell other, int reach) {
      if (other < cell) return;
      const Vec2 from = place_of(cell);
      // A barrier may also have a hole between its last return and the edge of the survey.
      const Vec2 to = other == cell ? nearest_edge(from) : place_of(other);
      const auto is_unexplained = [&](Cell part) { return !obstacles_[part].exists() && !is_foliage(part); };
      if (!Interval{1, longest}.contains(norm(to - from)) || !all_cells_between(from, to, is_unexplained) ||
          nearby_->shows_gap(from, to, barrier_width_spacings * spacing, reach)) {
        return;
      }
      if (cover[cell] != Cover::open && cover[other] != Cover::open) {
        cover_between(from, to, cover[cell]);
      } else {
        add_clutter_between(from, to, std::max(obstacles_[cell].z_m, obstacles_[other].z_m));
      }
    });
    std::ranges::sort(added_, {}, [](const Clutter& entry) { return std::pair(entry.cell_index, entry.height_cm); });
    // One entry for a cell, so that a guess never counts as several returns.
    added_.erase(std::ranges::unique(added_, {}, &Clutter::cell_index).begin(), added_.end());
    site_.clutter.insert(site_.clutter.end(), added_.begin(), added_.end());
    if (!added_.empty()) std::ranges::stable_sort(site_.clutter, {}, &Clutter::cell_index);
  }

 private:
  /// A cell keeps the lowest that it is given.
  void add_obstacle(Cell cell, double height_m) {
    if (obstacles_.values().empty()) obstacles_ = Grid<Sample>(draft_.size);
    if (obstacles_[cell].z_m <= height_m) return;
    obstacles_[cell] = objects_[cell].lowest();
    obstacles_[cell].z_m = static_cast<float>(height_m);
  }

  /// Calls `visit(cell, other, reach for the ground)` for obstacles up to `length` apart, each also with itself, and
  /// then forgets them.
  template <class Visit>
  Job<> for_each_pair(double length, Visit visit) {
    if (obstacles_.values().empty()) co_return;
    const int reach = static_cast<int>(std::ceil(length));
    const SampleIndex index(obstacles_, reach);
    if (!nearby_) nearby_.emplace(bins_, ground_, draft_, reach);
    co_await for_each_cell(SiteDraft::stage, draft_.size, [&](Cell cell) {
      if (obstacles_[cell].exists())
        index.for_each_near(cell, reach, [&](Cell other) { visit(cell, other, reach + 1); });
    });
    obstacles_ = {};
  }

  [[nodiscard]] Vec2 place_of(Cell cell) const { return centre_of(cell) + obstacles_[cell].offset(); }
  /// Where pulses went through leaves, it is no surprise that few reached the ground.
  [[nodiscard]] bool is_foliage(Cell cell) const { return objects_[cell].has(ObjectBin::see_through); }

  [[nodiscard]] Vec2 nearest_edge(Vec2 point) const {
    const Box inside{{0.01, draft_.size.cols - 0.01}, {0.01, draft_.size.rows - 0.01}};
    return std::ranges::min({Vec2{inside.x.low, point.y}, Vec2{inside.x.high, point.y}, Vec2{point.x, inside.y.low},
                             Vec2{point.x, inside.y.high}},
                            {}, [&](Vec2 edge) { return norm(edge - point); });
  }

  template <class Mark>
  static void mark_line(Vec2 from, Vec2 to, Mark mark) {
    mark(cell_at(from));
    mark(cell_at(to));
    all_cells_between(from, to, [&](Cell cell) {
      mark(cell);
      return true;
    });
  }

  void cover_between(Vec2 from, Vec2 to, Cover cover) {
    mark_line(from, to, [&](Cell cell) {
      if (site_.cover[cell] == Cover::open) site_.cover[cell] = cover;
    });
  }

  void add_clutter_between(Vec2 from, Vec2 to, float height_m) {
    mark_line(from, to, [&](Cell cell) {
      if (obstacles_[cell].exists()) return;
      added_.push_back({static_cast<std::uint32_t>(draft_.size.index_of(cell)),
                        static_cast<std::int16_t>(std::lround(100 * height_m))});
    });
  }

  const PointBins& bins_;
  const Grid<Sample>& ground_;
  SiteDraft& draft_;
  Site& site_;
  BinGrid<ObjectBin> objects_;
  /// The place of each, and its height above the ground. Empty while there are none.
  Grid<Sample> obstacles_;
  std::optional<GroundNearby> nearby_;
  std::vector<Clutter> added_;
};

}  // namespace

bool could_be_solid(const ObjectBin& bin, Cell cell, const SiteDraft& draft) {
  if (bin.empty() || bin.has(ObjectBin::see_through)) return false;
  const double height_m = draft.above_ground_m(cell, bin.lowest());
  return height_m > 1.2 || height_m < -0.3;
}

Job<> close_barriers(const PointBins& bins, const Grid<Sample>& ground, SiteDraft& draft) {
  BarrierCloser closer(bins, ground, draft);
  // With less ground than a point a square metre, only a wall wide enough to empty whole cells can be told.
  if (draft.has_ground_class() && draft.spacing_of(draft.totals.ground) * draft.cell_m <= 1)
    co_await closer.find_walls();
  // With more returns than this, a barrier leaves no cell without one.
  const double spacing = draft.spacing_of(draft.totals.points - draft.totals.dropped);
  if (spacing >= least_spacing_cells) co_await closer.close_holes(spacing);
}

}  // namespace cairn
