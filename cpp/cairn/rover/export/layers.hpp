#pragma once

#include <string>

#include "cairn/base/io.hpp"
#include "cairn/rover/radio/coverage.hpp"
#include "cairn/rover/reach.hpp"

// Reach and sight, for GIS programs.
namespace cairn {

/// Band 1 is the accumulated cost, and band 2 is seconds.
void write_reach_geotiff(const Reach& reach, const Frame& frame, Sink& sink);
/// A feature for each contour, with its `time_s` or its `cost`.
std::string reach_geojson(const Reach& reach);

/// Band 1 is 1 where a mast is in sight and else 0. Band 2 is the loss in dB.
void write_sight_geotiff(const RadioCoverage& coverage, const Frame& frame, Sink& sink);

}  // namespace cairn
