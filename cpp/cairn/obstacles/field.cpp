#include "cairn/obstacles/field.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "cairn/obstacles/draw.hpp"

namespace cairn::obstacles {
namespace {

constexpr int draws_per_round = 10;

std::pair<int, int> row_and_col(Cell cell) { return {cell.row, cell.col}; }

/// The compiler adds bytes up many at a time, which it does not manage for `std::count`.
int count_free(std::span<const std::uint8_t> cells) {
  return static_cast<int>(cells.size()) - std::accumulate(cells.begin(), cells.end(), 0);
}

struct Drawn {
  Superellipse shape;
  std::vector<Run> runs;
};

/// Nothing if every draw of the round covers an endpoint. Those must be sorted by row and column.
std::optional<Drawn> draw_clear_shape(const Placement& placement, double ratio) {
  const auto holds_endpoint = [&](Run run) {
    const auto next = std::ranges::lower_bound(placement.endpoints, std::pair(run.row, run.first), {}, row_and_col);
    return next != placement.endpoints.end() && next->row == run.row && next->col < run.end;
  };
  for (int draw = 0; draw < draws_per_round; ++draw) {
    Drawn drawn{placement.draw_shape()};
    drawn.runs = Rasteriser(drawn.shape, placement.cell_size).runs(placement.size);
    if (std::ranges::none_of(drawn.runs, holds_endpoint)) return drawn;
    placement.on_candidate({drawn.shape, Verdict::covers_endpoint, ratio});
  }
  return std::nullopt;
}

}  // namespace

Job<Field> place(Placement placement) {
  Field field{.mask = Mask(placement.size), .ratio_target = placement.ratio_target};
  if (placement.ratio_target == 0) co_return field;
  if (!placement.on_candidate) placement.on_candidate = [](const Candidate&) {};
  std::ranges::sort(placement.endpoints, {}, row_and_col);

  field.stop = Stop::out_of_rounds;
  std::ptrdiff_t covered = 0;
  for (std::size_t round = 1; round <= placement.max_rounds; ++round) {
    const std::optional<Drawn> drawn = draw_clear_shape(placement, field.ratio_actual);
    if (!drawn) {
      field.stop = Stop::endpoints_in_the_way;
      break;
    }
    const auto& [shape, runs] = *drawn;
    for (const Run run : runs) covered += count_free(cells_of(field.mask, run));
    const double ratio = static_cast<double>(covered) / static_cast<double>(placement.size.cell_count());
    if (ratio > field.ratio_target) {
      placement.on_candidate({shape, Verdict::exceeds_target, ratio});
      field.stop = Stop::target_reached;
      break;
    }
    for (const Run run : runs) std::ranges::fill(cells_of(field.mask, run), 1);
    field.ratio_actual = ratio;
    placement.on_candidate({shape, Verdict::added, ratio});
    if (round % 64 == 0) co_yield Progress{"Placing obstacles", ratio / field.ratio_target};
  }
  co_return field;
}

Job<Field> draw_field(Settings settings, GridSize size, Endpoints ends, Random random,
                      std::function<void(const Candidate&)> on_candidate) {
  const double ratio_target = settings.enabled ? random.uniform(0, settings.ratio_max) : 0;
  return place({.size = size,
                .ratio_target = ratio_target,
                .max_rounds = static_cast<std::size_t>(settings.candidates_per_mask),
                .endpoints = {ends.start, ends.goal},
                .draw_shape = [=]() mutable { return draw_shape(settings, size, random); },
                .on_candidate = std::move(on_candidate)});
}

Grid<std::uint32_t> placed_by(std::span<const Candidate> candidates, GridSize size) {
  Grid<std::uint32_t> numbers(size);
  for (auto number = static_cast<std::uint32_t>(candidates.size()); number > 0; --number) {
    const Candidate& candidate = candidates[number - 1];
    if (candidate.verdict != Verdict::added) continue;
    for (const Run run : Rasteriser(candidate.shape).runs(size)) std::ranges::fill(cells_of(numbers, run), number);
  }
  return numbers;
}

Job<MaskStatistics> survey_masks(Settings settings, int side, int count, std::uint64_t seed, Corners corners) {
  check_range("size", side, {2, max_side});
  check_range("count", count, {1, max_count});
  const GridSize size{side, side};
  MaskStatistics sums;
  const auto count_shape = [&](const Candidate& drawn) { sums.mean_shapes += drawn.verdict == Verdict::added ? 1 : 0; };
  for (int index = 0; index < count; ++index) {
    Random random(sample_seed(seed, side, index));
    const Endpoints ends = draw_endpoints(size, random);
    Field field = draw_field(settings, size, ends, random, count_shape).finish();
    sums.mean_coverage += field.ratio_actual;
    sums.max_coverage = std::max(sums.max_coverage, field.ratio_actual);
    sums.empty += field.ratio_actual == 0 ? 1 : 0;
    sums.disconnected += are_connected(std::move(field.mask), ends, corners) ? 0 : 1;
    co_yield Progress{"Drawing masks", (index + 1.0) / count};
  }
  sums.mean_coverage /= count;
  sums.mean_shapes /= count;
  co_return sums;
}

}  // namespace cairn::obstacles
