#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cairn/geo/frame.hpp"
#include "cairn/geo/zone.hpp"
#include "cairn/rover/traversability/box_tree.hpp"
#include "cairn/rover/vehicle/segment.hpp"

namespace cairn {

inline constexpr std::size_t max_zone_corners = 100'000;

/// No-go zones laid over a site's grid. Distances to them are exact, however coarse the cells.
class Keepout {
 public:
  /// Soft zones have the same shapes, and differ only in what is said of them.
  enum class Kind : std::uint8_t { no_go, soft };

  Keepout() = default;
  /// Throws `bad_setting` for a zone that is no shape, or that the site's frame cannot place.
  Keepout(std::vector<Zone> zones, const Frame& frame, GridSize size, Kind kind = Kind::no_go);

  /// The same zones over a part of the grid, of which `first` is the first cell.
  [[nodiscard]] Keepout cropped(Cell first, GridSize size) const;

  [[nodiscard]] const std::vector<Zone>& zones() const { return zones_; }
  /// `zone 2 ("Wash")`.
  [[nodiscard]] std::string name_of(std::size_t zone) const;
  /// The ground that it forbids: `no-go zone 2 ("Wash")`, or `the area outside keep-in zone 1`.
  [[nodiscard]] std::string area_of(std::size_t zone) const;
  /// One for each zone that misses the site, which is likely a slip.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// The first zone that a straight line between two points of the grid comes within `margin_m` of.
  [[nodiscard]] std::optional<std::size_t> zone_near(Vec2 from, Vec2 to, double margin_m) const;
  /// All that a point does, in order.
  [[nodiscard]] std::vector<std::size_t> zones_near(Vec2 point, double margin_m) const;

  struct Nearest {
    double gap_m = 0;
    /// Nothing if no zone is within the range that was searched, which is then the gap.
    std::optional<std::size_t> zone;
  };
  /// From some shape to the side of a zone.
  using GapTo = std::function<double(const Segment& side_m)>;

  /// To a shape that holds `line_m` and lies within `radius_m` of it, in metres from the grid's corner. The gap is
  /// negative inside a zone.
  [[nodiscard]] Nearest nearest(const Segment& line_m, double radius_m, double range_m, const GapTo& gap_m) const;
  /// From a straight line between two points of the grid to the nearest zone, up to `range_m`.
  [[nodiscard]] double gap_m(Vec2 from, Vec2 to, double range_m) const;

  /// One side of a zone. That of a circle is its centre.
  struct Side {
    Segment line_m;
    double radius_m = 0;

    [[nodiscard]] double gap_m(const auto& shape_m) const { return distance(shape_m, line_m) - radius_m; }
  };

  /// The cells of one row from `first_col` to `last_col`.
  struct Run {
    int row = 0;
    int first_col = 0;
    int last_col = 0;
  };

  /// Calls `inside` for the cells of `rows` whose centres are in a polygon. Then it calls `beside` for each side, with
  /// all cells whose centres are within `reach_m` of it, and a few more.
  Job<> for_each_run_near(Interval rows, double reach_m, std::function<void(Run)> inside,
                          std::function<void(Run, const Side&)> beside) const;

  /// Calls `inside` for each cell of `rows` whose centre is in a zone, and `beside` for each side and cell whose centre
  /// is within `reach_m` of it.
  Job<> for_each_cell_near(Interval rows, double reach_m, std::function<void(Cell)> inside,
                           std::function<void(Cell, const Side&)> beside) const;

  /// Whether a line between two points of the grid comes within a margin of one side of a zone.
  using SideTest = std::function<bool(Vec2 from, Vec2 to, double margin_m)>;
  /// The same for all rows, with each side as a test.
  Job<> survey(double reach_m, std::function<void(Cell)> inside,
               std::function<void(Cell, const SideTest&)> beside) const;

  /// The range of y, in grid coordinates, of the zones that one of the two has and the other lacks.
  [[nodiscard]] Interval rows_unlike(const Keepout& other) const;

 private:
  /// In metres from the grid's corner.
  struct Shape {
    std::vector<Segment> sides;
    double radius_m = 0;
    bool has_inside = false;
    bool is_keep_in = false;
    /// Around all that it forbids.
    Box bounds_m;
    BoxTree side_tree;

    /// Visits the x of each place where a side crosses a line from west to east.
    template <class Visit>
    void for_each_crossing(double y_m, Interval x_m, Visit visit) const;
    /// Visits at least the sides that come within `reach_m` of a line.
    template <class Visit>
    void for_each_side_near(const Segment& line_m, double reach_m, Visit visit) const;
    [[nodiscard]] bool forbids(Vec2 point_m) const;
    [[nodiscard]] bool is_within(double margin_m, const Segment& line_m) const;
  };

  [[nodiscard]] Shape shape_of(std::size_t index, const Frame& frame) const;
  void build_trees();
  template <class Visit>
  void for_each_shape_near(const Segment& line_m, double reach_m, Visit visit) const;
  /// Visits the rows of a band whose centres are in `y_m`, with the y of each.
  template <class Visit>
  void for_each_row_in(Interval y_m, Interval rows, Visit visit) const;
  [[nodiscard]] Run run_in(int row, Interval x_m) const;
  void fill(const Shape& shape, Interval rows, const std::function<void(Run)>& inside) const;

  std::vector<Zone> zones_;
  /// "No-go" or "Soft".
  std::string_view kind_;
  std::vector<Shape> shapes_;
  BoxTree shape_tree_;
  std::vector<std::string> warnings_;
  Vec2 cell_m_;
  GridSize size_;
};

}  // namespace cairn
