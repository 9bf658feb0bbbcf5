#include "cairn/geo/frame.hpp"

#include <fmt/ranges.h>
#include <geodesic.h>

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"

namespace cairn {
namespace {

std::optional<Vec2> transform(PJ* operation, PJ_DIRECTION direction, Vec2 point) {
  const PJ_XY result = proj_trans(operation, direction, proj_coord(point.x, point.y, 0, HUGE_VAL)).xy;
  if (!std::isfinite(result.x) || !std::isfinite(result.y)) return std::nullopt;
  return Vec2{result.x, result.y};
}

DatumShift describe_shift(PJ* operation) {
  std::vector<std::string> shifts;
  const auto note_shift = [&](PJ* step) {
    if (proj_get_type(step) != PJ_TYPE_TRANSFORMATION) return;
    shifts.push_back(replace_all(proj_get_name(step), " (with axis order normalized for visualization)", ""));
  };
  note_shift(operation);
  if (proj_get_type(operation) == PJ_TYPE_CONCATENATED_OPERATION) {
    for (int step = 0; step < proj_concatoperation_get_step_count(proj_context(), operation); ++step) {
      note_shift(own(proj_concatoperation_get_step(proj_context(), operation, step)).get());
    }
  }
  const double accuracy_m = proj_coordoperation_get_accuracy(proj_context(), operation);
  if (shifts.empty() || accuracy_m == 0) return {"none needed", 0};
  return {fmt::format("{}", fmt::join(shifts, ", then ")), accuracy_m >= 0 ? std::optional(accuracy_m) : std::nullopt};
}

}  // namespace

struct Georeference::OtherWorld {
  Crs crs;
  /// From longitude and latitude in radians.
  ProjHandle projection;
  geod_geodesic ellipsoid{};

  [[nodiscard]] double distance_m(Vec2 from_crs_point, Vec2 to_crs_point) const {
    const std::optional<Vec2> from = transform(projection.get(), PJ_INV, from_crs_point);
    const std::optional<Vec2> to = transform(projection.get(), PJ_INV, to_crs_point);
    if (!from || !to) return NAN;
    double metres = 0;
    geod_inverse(&ellipsoid, to_degrees(from->y), to_degrees(from->x), to_degrees(to->y), to_degrees(to->x), &metres,
                 nullptr, nullptr);
    return metres;
  }
};

Georeference Georeference::local(double metres_per_unit) {
  Georeference made;
  made.local_metres_per_unit_ = metres_per_unit;
  return made;
}

std::optional<Georeference> Georeference::create(const Crs& crs, Vec2 near) {
  if (!crs.metres_per_unit() && !Box{{-360, 360}, {-90, 90}}.contains(near)) return std::nullopt;
  const ProjHandle wgs84 = own(proj_create(proj_context(), "EPSG:4326"));
  const ProjHandle declared =
      own(proj_create_crs_to_crs_from_pj(proj_context(), crs.get(), wgs84.get(), nullptr, nullptr));
  if (!declared) return std::nullopt;
  // Files store east before north, whatever order their CRS declares.
  const ProjHandle candidates = own(proj_normalize_for_visualization(proj_context(), declared.get()));
  if (!candidates || !transform(candidates.get(), PJ_FWD, near)) return std::nullopt;

  Georeference made;
  made.crs_ = crs;
  made.near_ = near;
  made.to_wgs84_ = own(proj_trans_get_last_used_operation(candidates.get()));
  if (!made.to_wgs84_) return std::nullopt;
  made.datum_shift_ = describe_shift(made.to_wgs84_.get());
  // Far outside its range a projection gives finite nonsense, which does not come back to where it began.
  const std::optional<Vec2> back = made.crs_point_of(made.position_of(near));
  return back && norm(*back - near) < 1 ? std::optional(made) : std::nullopt;
}

std::optional<Georeference> Georeference::on_another_world(const Crs& projected, Vec2 near) {
  const std::optional<double> unit_m = projected.metres_per_unit();
  const char* definition = proj_as_proj_string(proj_context(), projected.get(), PJ_PROJ_4, nullptr);
  if (!unit_m || definition == nullptr) return std::nullopt;
  // The bare projection, since planetary systems differ in the order and direction of their angles.
  OtherWorld world{projected, own(proj_create(proj_context(), replace_all(definition, "+type=crs", "").c_str()))};
  if (!world.projection) return std::nullopt;
  const std::optional<Vec2> place = transform(world.projection.get(), PJ_INV, near);
  const std::optional<Vec2> back = place ? transform(world.projection.get(), PJ_FWD, *place) : std::nullopt;
  // Only y need come back, since many planetary maps run on past 180 degrees east.
  if (!back || !(std::abs(back->y - near.y) < 1)) return std::nullopt;
  const auto [equatorial_m, polar_m] = projected.ellipsoid();
  geod_init(&world.ellipsoid, equatorial_m, 1 - polar_m / equatorial_m);

  Georeference made = local(*unit_m);
  made.near_ = near;
  made.other_world_ = std::make_shared<const OtherWorld>(std::move(world));
  return made;
}

Georeference::Record Georeference::record() const {
  if (other_world_) return {.wkt = other_world_->crs.wkt(), .near = near_};
  if (!crs_) return {.local_metres_per_unit = local_metres_per_unit_};
  return {crs_->wkt(), crs_->code(), proj_as_proj_string(proj_context(), to_wgs84_.get(), PJ_PROJ_5, nullptr),
          datum_shift_, near_};
}

std::optional<Georeference> Georeference::restore(const Record& record) {
  if (record.wkt.empty()) return local(record.local_metres_per_unit);
  const ProjHandle crs = own(proj_create_from_wkt(proj_context(), record.wkt.c_str(), nullptr, nullptr, nullptr));
  if (!crs) return std::nullopt;
  if (record.pipeline.empty()) return on_another_world({crs, record.code}, record.near);
  Georeference made;
  made.to_wgs84_ = own(proj_create(proj_context(), record.pipeline.c_str()));
  if (!made.to_wgs84_ || !transform(made.to_wgs84_.get(), PJ_FWD, record.near)) return std::nullopt;
  made.crs_.emplace(crs, record.code);
  made.datum_shift_ = record.datum_shift;
  made.near_ = record.near;
  return made;
}

std::optional<double> Georeference::metres_per_unit() const {
  return crs_ ? crs_->metres_per_unit() : local_metres_per_unit_;
}

std::optional<double> Georeference::other_world_radius_m() const {
  return other_world_ ? std::optional(other_world_->ellipsoid.a) : std::nullopt;
}

Position Georeference::position_of(Vec2 crs_point) const {
  if (!crs_) return crs_point;
  const Vec2 degrees = transform(to_wgs84_.get(), PJ_FWD, crs_point).value_or(Vec2{NAN, NAN});
  return LatLon{degrees.y, std::remainder(degrees.x, 360)};
}

std::optional<Vec2> Georeference::crs_point_of(const Position& position) const {
  const auto* place = std::get_if<LatLon>(&position);
  if (place == nullptr) return std::get<Vec2>(position);
  if (!crs_) return std::nullopt;
  std::optional<Vec2> point = transform(to_wgs84_.get(), PJ_INV, {place->lon_deg, place->lat_deg});
  // Some grids count longitude from 0 to 360.
  if (point && !crs_->metres_per_unit()) point->x = near_.x + std::remainder(point->x - near_.x, 360);
  return point;
}

double Georeference::distance_m(Vec2 from_crs_point, Vec2 to_crs_point) const {
  if (other_world_) return other_world_->distance_m(from_crs_point, to_crs_point);
  if (!crs_) return norm(to_crs_point - from_crs_point) * local_metres_per_unit_;
  return cairn::distance_m(std::get<LatLon>(position_of(from_crs_point)), std::get<LatLon>(position_of(to_crs_point)));
}

double Georeference::length_m(Vec2 crs_point, Vec2 step) const {
  // About 100 m: long enough to swamp rounding, short enough to be straight.
  const double stretch = (crs_ && !crs_->metres_per_unit() ? 0.001 : 100) / norm(step);
  return distance_m(crs_point - step * (stretch / 2), crs_point + step * (stretch / 2)) / stretch;
}

Box Lattice::bounds(GridSize size) const {
  Box box;
  for (const Cell corner : {Cell{0, 0}, Cell{size.cols, 0}, Cell{0, size.rows}, Cell{size.cols, size.rows}}) {
    box.include(to_crs(as_vector(corner)));
  }
  return box;
}

Frame::Frame(Georeference georeference, const Lattice& lattice, GridSize size)
    : georeference_(std::move(georeference)), lattice_(lattice) {
  // PROJ's last digits differ between C libraries. Rounding here and below keeps them out of the search.
  const auto step_m = [&](Vec2 step) {
    return round_to(georeference_.length_m(lattice.to_crs(size.box().centre()), step), 1e5);
  };
  cell_m_ = {step_m(lattice.col_step), step_m(lattice.row_step)};
}

std::optional<Vec2> Frame::grid_point_of(const Position& position) const {
  const std::optional<Vec2> crs_point = georeference_.crs_point_of(position);
  if (!crs_point) return std::nullopt;
  const Vec2 point = lattice_.to_grid(*crs_point);
  return Vec2{round_to(point.x, 1e4), round_to(point.y, 1e4)};
}

}  // namespace cairn
