#include "cairn/rover/export/layers.hpp"

#include "cairn/terrain/raster/geotiff_writer.hpp"

namespace cairn {

void write_reach_geotiff(const Reach& reach, const Frame& frame, Sink& sink) {
  write_geotiff(frame, {{"cost", reach.cost}, {"time_s", reach.time_s}}, sink);
}

void write_sight_geotiff(const RadioCoverage& coverage, const Frame& frame, Sink& sink) {
  write_byte_geotiff(frame, {{"in_sight", coverage.sight().in_sight}, {"loss_db", coverage.sight().loss_db}}, sink);
}

}  // namespace cairn
