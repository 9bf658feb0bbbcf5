#pragma once

#include <functional>
#include <vector>

#include "cairn/rover/planner.hpp"
#include "cairn/terrain/lidar/las_points.hpp"
#include "cairn/terrain/load_options.hpp"
#include "support/files.hpp"

namespace cairn::test {

using HeightFunction = std::function<double(Vec2 point_m)>;

/// A DEM in a local frame, whose x and y are metres from its south-west corner.
Site dem(GridSize size, const HeightFunction& height_m, Vec2 cell_m = {1, 1});

/// Level ground from a drawing, north at the top, with unknown ground at each '#'.
Site drawn(const std::vector<std::string>& rows);

/// Ground points scattered at random, with up to `noise_m` of error.
std::vector<LasPoint> scan(Vec2 size_m, double points_per_m2, const HeightFunction& height_m, double noise_m = 0);

std::string las_bytes(const std::vector<LasPoint>& points, const LasLayout& layout = {});

Site load(Files files, const LoadOptions& options = {}, unsigned threads = 1);
Site load_points(const std::vector<LasPoint>& points, const LoadOptions& options = {});

Planner planner_for(const Site& site, const Rover& rover = {});
Route plan(const Site& site, const std::vector<Position>& positions, const Rover& rover = {});

/// NaN on unknown ground.
double height_of(const Site& site, const Position& position);

/// Equal bit for bit, NaN included.
bool same_raster(const Site& a, const Site& b);

}  // namespace cairn::test
