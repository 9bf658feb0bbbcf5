#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cairn/base/grid.hpp"
#include "cairn/geo/crs.hpp"
#include "cairn/geo/position.hpp"

namespace cairn {

/// How PROJ gets from the file's datum to that of GNSS.
struct DatumShift {
  std::string operation;
  /// Nothing where PROJ knows no better than to treat the two datums as one.
  std::optional<double> accuracy_m;
};

/// Ties a file's own x and y to the world, or, in a local frame, only to metres.
class Georeference {
 public:
  static Georeference local(double metres_per_unit);

  /// Picks one datum operation, the best for the point `near`, so that the whole site moves as a piece.
  /// Gives nothing if that point cannot be a coordinate of `crs`.
  static std::optional<Georeference> create(const Crs& crs, Vec2 near);

  /// A local frame in the x and y of a projection of Mars, the Moon or the like, with distances measured on that
  /// world's ellipsoid. Gives nothing if `near` cannot be a coordinate of `projected`.
  static std::optional<Georeference> on_another_world(const Crs& projected, Vec2 near);

  /// All that a georeference is. The operation is kept too, so that a saved site stays where it was under any PROJ.
  struct Record {
    /// Empty in a local frame, unless that is on another world.
    std::string wkt;
    std::string code;
    std::string pipeline;
    DatumShift datum_shift;
    Vec2 near;
    double local_metres_per_unit = 1;
  };
  [[nodiscard]] Record record() const;
  static std::optional<Georeference> restore(const Record& record);

  /// Nothing in a local frame.
  [[nodiscard]] const std::optional<Crs>& crs() const { return crs_; }
  [[nodiscard]] const DatumShift& datum_shift() const { return datum_shift_; }
  /// The unit of x and y, which the map's scale may stretch. Nothing for degrees.
  [[nodiscard]] std::optional<double> metres_per_unit() const;
  /// At its equator. Nothing unless the frame is on another world.
  [[nodiscard]] std::optional<double> other_world_radius_m() const;

  [[nodiscard]] Position position_of(Vec2 crs_point) const;
  /// Nothing for a place that the projection cannot reach, or a latitude in a local frame.
  [[nodiscard]] std::optional<Vec2> crs_point_of(const Position& position) const;
  /// True ground distance, whatever the unit and the projection's scale.
  [[nodiscard]] double distance_m(Vec2 from_crs_point, Vec2 to_crs_point) const;
  /// The ground length of a step from `crs_point`, measured over a short stretch.
  [[nodiscard]] double length_m(Vec2 crs_point, Vec2 step) const;

 private:
  struct OtherWorld;

  std::optional<Crs> crs_;
  std::shared_ptr<const OtherWorld> other_world_;
  ProjHandle to_wgs84_;
  DatumShift datum_shift_;
  Vec2 near_;
  double local_metres_per_unit_ = 1;
};

/// Cells laid over a CRS. Grid coordinates count cells from `origin`, the outer corner of cell (0, 0).
struct Lattice {
  Vec2 origin;
  Vec2 col_step;
  Vec2 row_step;

  [[nodiscard]] Vec2 to_crs(Vec2 grid_point) const {
    return origin + col_step * grid_point.x + row_step * grid_point.y;
  }
  [[nodiscard]] Vec2 to_grid(Vec2 crs_point) const {
    const Vec2 offset = crs_point - origin;
    return Vec2{cross(offset, row_step), cross(col_step, offset)} / cross(col_step, row_step);
  }
  /// The upright box around the cells, in the CRS.
  [[nodiscard]] Box bounds(GridSize size) const;
};

/// Places a site's grid in the world. Columns run east and rows north, by the grid's own compass.
class Frame {
 public:
  Frame(Georeference georeference, const Lattice& lattice, GridSize size);

  [[nodiscard]] const Georeference& georeference() const { return georeference_; }
  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] bool is_local() const { return !georeference_.crs(); }
  /// A cell's true size on the ground, in the middle of the site.
  [[nodiscard]] Vec2 cell_m() const { return cell_m_; }

  [[nodiscard]] Position position_of(Vec2 grid_point) const {
    return georeference_.position_of(lattice_.to_crs(grid_point));
  }
  [[nodiscard]] std::optional<Vec2> grid_point_of(const Position& position) const;

 private:
  Georeference georeference_;
  Lattice lattice_;
  Vec2 cell_m_;
};

}  // namespace cairn
