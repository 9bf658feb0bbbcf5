#pragma once

#include <functional>
#include <vector>

#include "cairn/base/job.hpp"
#include "cairn/base/random.hpp"
#include "cairn/obstacles/mask.hpp"
#include "cairn/obstacles/settings.hpp"
#include "cairn/obstacles/superellipse.hpp"

namespace cairn::obstacles {

/// What became of a shape that was drawn.
enum class Verdict : std::uint8_t { added, covers_endpoint, exceeds_target };

/// Why no more shapes were drawn.
enum class Stop : std::uint8_t { no_target, target_reached, endpoints_in_the_way, out_of_rounds };

struct Candidate {
  Superellipse shape;
  Verdict verdict = Verdict::added;
  /// The coverage with this shape, whether or not it stayed. For one on an endpoint, the coverage without it.
  double ratio = 0;
};

struct Field {
  Mask mask;
  double ratio_target = 0;
  /// Never above the target.
  double ratio_actual = 0;
  Stop stop = Stop::no_target;
};

struct Placement {
  GridSize size;
  /// In the unit of the shapes' axes.
  Vec2 cell_size{1, 1};
  double ratio_target = 0;
  std::size_t max_rounds = 0;
  /// Cells that no shape may cover.
  std::vector<Cell> endpoints;
  std::function<Superellipse()> draw_shape;
  /// Optional. Hears of every shape drawn, in order.
  std::function<void(const Candidate&)> on_candidate;
};

/// PASSAGE's loop: adds a shape each round, until the next would exceed the target, ten in a row have covered an
/// endpoint, or the rounds run out.
Job<Field> place(Placement placement);

/// Draws a target and shapes as the settings say, and places them.
Job<Field> draw_field(Settings settings, GridSize size, Endpoints ends, Random random,
                      std::function<void(const Candidate&)> on_candidate = {});

/// For each cell, which of the shapes, sized in cells, first covered it: counted from 1, or 0 for none.
Grid<std::uint32_t> placed_by(std::span<const Candidate> candidates, GridSize size);

struct MaskStatistics {
  int disconnected = 0;
  int empty = 0;
  double mean_coverage = 0;
  double max_coverage = 0;
  double mean_shapes = 0;
};

/// Of `count` square fields, each between endpoints drawn uniformly. None is redrawn.
Job<MaskStatistics> survey_masks(Settings settings, int side, int count, std::uint64_t seed, Corners corners);

}  // namespace cairn::obstacles
