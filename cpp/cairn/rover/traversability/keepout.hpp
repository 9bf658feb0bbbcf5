#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cairn/geo/frame.hpp"
#include "cairn/geo/zone.hpp"

namespace cairn {

inline constexpr std::size_t max_zone_corners = 100'000;

/// No-go zones laid over a site's grid. Distances to them are exact, however coarse the cells.
class Keepout {
 public:
  Keepout() = default;
  /// Throws `bad_setting` for a zone that is no shape, or that the site's frame cannot place.
  Keepout(std::vector<Zone> zones, const Frame& frame, GridSize size);

  [[nodiscard]] const std::vector<Zone>& zones() const { return zones_; }
  /// `zone 2 ("Wash")`.
  [[nodiscard]] std::string name_of(std::size_t zone) const;
  /// One for each zone that misses the site, which is likely a slip.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// The first zone that a straight line between two points of the grid comes within `margin_m` of.
  [[nodiscard]] std::optional<std::size_t> zone_near(Vec2 from, Vec2 to, double margin_m) const;

  /// Whether a line between two points of the grid comes within a margin of one side of a zone.
  using SideTest = std::function<bool(Vec2 from, Vec2 to, double margin_m)>;

  /// Calls `inside` for each cell whose centre is in a zone, and `beside` for at least those within `reach_m` of a
  /// side.
  Job<> survey(double reach_m, std::function<void(Cell)> inside,
               std::function<void(Cell, const SideTest&)> beside) const;

 private:
  struct Side {
    Vec2 from_m;
    Vec2 to_m;
  };

  /// In metres from the grid's corner.
  struct Shape {
    std::vector<Side> sides;
    double radius_m = 0;
    bool has_inside = false;
    Box bounds_m;

    [[nodiscard]] bool is_near(const Side& side, const Side& line, double margin_m) const;
    [[nodiscard]] std::vector<double> crossings(double y_m) const;
    [[nodiscard]] bool contains(Vec2 point_m) const;
  };

  [[nodiscard]] Shape shape_of(std::size_t index, const Frame& frame) const;
  void for_each_cell_in(const Box& box_m, const std::function<void(Cell)>& visit) const;
  void fill(const Shape& shape, const std::function<void(Cell)>& inside) const;

  std::vector<Zone> zones_;
  std::vector<Shape> shapes_;
  std::vector<std::string> warnings_;
  Vec2 cell_m_;
  GridSize size_;
};

}  // namespace cairn
