#pragma once

#include <span>

#include "cairn/base/grid.hpp"
#include "cairn/base/io.hpp"
#include "cairn/maze/score.hpp"

namespace cairn::maze {

enum class TableFormat : std::uint8_t { csv, json };

/// By its extension, without the dot.
TableFormat table_format(std::string_view name);

/// From time 0. The default interval is that of Peng's log.
struct Sampling {
  double duration_s = 10;
  double interval_s = 0.05;
};

/// Every sphere's position and velocity at each sample.
Job<> write_tracks(const Maze& maze, Sampling sampling, TableFormat format, Sink& sink);

void write_flights(const Scene& scene, std::span<const Flight> flights, TableFormat format, Sink& sink);

/// CSV has a row for each trial. JSON also has the scene and the summary.
void write_scores(const Scene& scene, std::span<const Trial> trials, TableFormat format, Sink& sink);

/// As NumPy's .npy.
void write_depth(const Grid<float>& depth_m, Sink& sink);

}  // namespace cairn::maze
