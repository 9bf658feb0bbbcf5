#include "cairn/terrain/join/join.hpp"

#include <utility>

#include "cairn/base/error.hpp"
#include "cairn/base/quantile.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/terrain/internal/placement.hpp"
#include "cairn/terrain/join/regrid.hpp"
#include "cairn/terrain/join/seam.hpp"
#include "cairn/terrain/lidar/draft.hpp"
#include "cairn/terrain/step.hpp"

namespace cairn {
namespace {

constexpr std::string_view joining = "Joining the surveys";

/// A cloud's ground is extrapolated a little beyond its last points, so the other survey's is better there.
int fringe_cells(const Site& site) {
  if (!site.facts.points) return 0;
  const double fringe_m = std::clamp(2 * site.facts.points->ground_spacing_m, 2.0, 10.0);
  return cells_in(fringe_m, site.frame.cell_m(), 1).col;
}

/// How far a survey vouches for ground beyond its edge. For a cloud, that is as far as it fills its own gaps.
double gap_reach_m(const Site& site) {
  const double cell_m = site.frame.cell_m().x;
  if (!site.facts.points) return std::min(cell_m, 1.5);
  return ground_reach_cells(site.facts.points->ground_spacing_m, cell_m) * cell_m;
}

/// How many cells each is from unknown ground, up to one more than `fringe`.
Grid<std::uint8_t> depths_in(const Site& site, int fringe) {
  const auto deepest = static_cast<std::uint8_t>(fringe + 1);
  Grid<std::uint8_t> depths(site.size(), deepest);
  const std::size_t count = site.size().cell_count();
  for (const int way : {1, -1}) {
    for (std::size_t done = 0; done < count; ++done) {
      const Cell cell = site.size().cell_of(way > 0 ? done : count - 1 - done);
      const int nearest =
          std::min(depths.value_or(cell - Cell{way, 0}, deepest), depths.value_or(cell - Cell{0, way}, deepest));
      depths[cell] = static_cast<std::uint8_t>(site.is_known(cell) ? std::min<int>(depths[cell], nearest + 1) : 0);
    }
  }
  return depths;
}

void add_new_remarks(const std::vector<std::string>& more, std::vector<std::string>& remarks) {
  for (const std::string& remark : more) {
    if (std::ranges::count(remarks, remark) == 0) remarks.push_back(remark);
  }
}

/// Each figure of quality is the worse of the two.
void add_facts(const SiteFacts& later, SiteFacts& facts) {
  add_new_remarks(later.warnings, facts.warnings);
  add_new_remarks(later.assumptions, facts.assumptions);
  if (!facts.points || !later.points) return;
  PointFacts& points = *facts.points;
  points.total += later.points->total;
  points.ground += later.points->ground;
  points.dropped += later.points->dropped;
  points.ground_spacing_m = std::max(points.ground_spacing_m, later.points->ground_spacing_m);
  points.noise_m = std::max(points.noise_m, later.points->noise_m);
  points.smallest_step_m = std::max(points.smallest_step_m, later.points->smallest_step_m);
}

/// Two sites on one grid, of which the later fills in the earlier.
class Join {
 public:
  Join(Site& earlier, const Site& later)
      : site_(earlier),
        later_(later),
        fringe_(std::max(fringe_cells(earlier), fringe_cells(later))),
        widest_span_(cells_in(gap_reach_m(earlier) + gap_reach_m(later), earlier.frame.cell_m(), 0)),
        depths_(depths_in(earlier, fringe_)),
        later_depths_(depths_in(later, fringe_)),
        is_later_(earlier.size()) {}

  /// Gives nothing, and changes nothing, if the later adds no ground.
  Job<std::optional<Seam>> run() {
    if (std::ranges::equal(depths_.values(), later_depths_.values(),
                           [](int depth, int later) { return depth > 0 || later == 0; })) {
      co_return std::nullopt;
    }
    Seam seam{.overlap = HeightDifference::of(overlap_differences(), 100), .looks_like_feet = looks_like_feet()};
    if (seam.overlap && seam.overlap->is_constant()) lift_m_ = static_cast<float>(-seam.overlap->median_m);
    co_await take_hazards();
    co_await for_each_cell(joining, site_.size(), [this](Cell cell) {
      if (is_later_[cell] != 0) site_.height_m[cell] = later_.height_m[cell] + lift_m_;
    });
    take_points();
    co_await bridge_gaps();
    add_facts(later_.facts, site_.facts);
    seam.step = HeightDifference::of(steps_at_seam(site_.height_m, is_later_), 4);
    seam.has_contact = has_contact();
    co_return seam;
  }

 private:
  [[nodiscard]] bool is_settled(Cell cell) const { return std::cmp_greater(depths_[cell], fringe_); }
  [[nodiscard]] bool is_in_earlier(Cell cell) const { return depths_.value_or(cell, 0) > 0; }
  [[nodiscard]] bool is_in_later(Cell cell) const { return later_depths_.value_or(cell, 0) > 0; }

  [[nodiscard]] std::vector<float> overlap_differences() const {
    std::vector<float> differences_m;
    for (std::size_t index = 0; index < site_.size().cell_count(); ++index) {
      if (std::min<int>(depths_.values()[index], later_depths_.values()[index]) <= fringe_) continue;
      differences_m.push_back(later_.height_m.values()[index] - site_.height_m.values()[index]);
    }
    return differences_m;
  }

  [[nodiscard]] bool looks_like_feet() const {
    const auto middle_m = [](const Site& site) { return (site.facts.height_m.low + site.facts.height_m.high) / 2; };
    const double higher_m = std::max(middle_m(site_), middle_m(later_));
    return higher_m > 100 &&
           std::abs(higher_m * metres_per_foot / std::min(middle_m(site_), middle_m(later_)) - 1) < 0.05;
  }

  /// Near the earlier survey's gaps, what either of them saw counts: a rock can be the cause of the gap beside it.
  Job<> take_hazards() {
    return for_each_cell(joining, site_.size(), [this, gauge = StepGauge(site_.frame.cell_m())](Cell cell) {
      if (is_settled(cell)) return;
      float& roughness_m = site_.roughness_m[cell];
      roughness_m = std::max(roughness_m, later_.roughness_m[cell]);
      site_.cover[cell] = std::max(site_.cover[cell], later_.cover[cell]);
      if (later_depths_[cell] <= depths_[cell]) return;
      is_later_[cell] = 1;
      roughness_m = std::max(roughness_m, static_cast<float>(gauge.step_m(site_.height_m, cell)));
    });
  }

  /// How many cells from the earlier survey's `edge` the later begins, if only a narrow gap parts them.
  [[nodiscard]] std::optional<int> span_of_gap(Cell edge, Cell way) const {
    const int widest = way.col != 0 ? widest_span_.col : widest_span_.row;
    int span = 1;
    for (; !is_in_later(edge + way * span); ++span) {
      if (span >= widest || is_in_earlier(edge + way * span)) return std::nullopt;
    }
    // If either has ground on both sides, the gap is a hole in that survey.
    for (int beyond = 0; beyond <= widest; ++beyond) {
      if (is_in_later(edge - way * beyond) || is_in_earlier(edge + way * (span + beyond))) return std::nullopt;
    }
    return span;
  }

  /// From the slopes on both sides of a gap, and not across it. Their median is not misled by a ledge nearby.
  [[nodiscard]] float rise_beside_gap_m(Cell edge, Cell way, int span) const {
    const int run = std::max(span / 2, 1);
    const auto z = [&](int cells) { return site_.height_m.value_or(edge + way * cells, unknown_height); };
    std::vector<float> rises_m;
    for (const int from : {-2 * run, -run, span, span + run}) {
      const float rise_m = (z(from + run) - z(from)) / static_cast<float>(run);
      if (!std::isnan(rise_m)) rises_m.push_back(rise_m);
    }
    return rises_m.empty() ? 0 : median_of(rises_m);
  }

  /// Surveys that abut leave cells whose centres lie in neither. The earlier's ground is carried on across them, so
  /// that a difference in height stays one whole step and does not become a ramp.
  void bridge_gap(Cell edge, Cell way, std::vector<Clutter>& more_clutter) {
    const int span = span_of_gap(edge, way).value_or(0);
    if (span < 2) return;
    const float rise_m = rise_beside_gap_m(edge, way, span);
    for (int cells = 1; cells < span; ++cells) {
      const Cell cell = edge + way * cells;
      if (site_.is_known(cell)) continue;
      site_.height_m[cell] = site_.height_m[edge] + rise_m * static_cast<float>(cells);
      for (const Cell side : {edge, edge + way * span}) copy_hazards(side, cell, more_clutter);
    }
  }

  /// A survey measures little where it has no ground, so a fence or a wall that reaches a gap is taken to cross it.
  void copy_hazards(Cell from, Cell to, std::vector<Clutter>& more_clutter) {
    site_.roughness_m[to] = std::max(site_.roughness_m[to], site_.roughness_m[from]);
    site_.cover[to] = std::max(site_.cover[to], site_.cover[from]);
    const auto index_of = [&](Cell cell) { return static_cast<std::uint32_t>(site_.size().index_of(cell)); };
    for (Clutter entry : std::ranges::equal_range(site_.clutter, index_of(from), {}, &Clutter::cell_index)) {
      entry.cell_index = index_of(to);
      more_clutter.push_back(entry);
    }
  }

  Job<> bridge_gaps() {
    std::vector<Clutter> more_clutter;
    co_await for_each_cell(joining, site_.size(), [&](Cell cell) {
      if (!is_in_earlier(cell)) return;
      for (const Cell way : cell_sides) bridge_gap(cell, way, more_clutter);
    });
    site_.clutter.insert(site_.clutter.end(), more_clutter.begin(), more_clutter.end());
    std::ranges::stable_sort(site_.clutter, {}, &Clutter::cell_index);
  }

  [[nodiscard]] bool has_contact() const {
    for (std::size_t index = 0; index < site_.size().cell_count(); ++index) {
      const Cell cell = site_.size().cell_of(index);
      if (!is_in_later(cell)) continue;
      const auto is_other_ground = [&](Cell way) { return site_.is_known(cell + way) && !is_in_later(cell + way); };
      if (is_in_earlier(cell) || std::ranges::any_of(cell_sides, is_other_ground)) return true;
    }
    return false;
  }

  void take_points() {
    const auto is_later_at = [&](Vec2 point) { return is_later_.value_or(cell_at(point), 0) != 0; };
    for (const Clutter entry : later_.clutter) {
      if (!is_settled(site_.size().cell_of(entry.cell_index))) site_.clutter.push_back(entry);
    }
    std::ranges::stable_sort(site_.clutter, {}, &Clutter::cell_index);
    for (const CloudPoint& point : later_.cloud) {
      if (is_later_at({point.x, point.y}))
        site_.cloud.push_back({point.x, point.y, point.height_m + lift_m_, point.las_class});
    }
    if (!site_.nodes || !later_.nodes) return;
    for (const auto& [x, y, z] : later_.nodes->points) {
      if (!is_later_at(site_.frame.lattice().to_grid({x, y}))) continue;
      site_.nodes->points.push_back(
          {x, y, (z * later_.nodes->metres_per_unit[2] + lift_m_) / site_.nodes->metres_per_unit[2]});
    }
  }

  Site& site_;
  const Site& later_;
  int fringe_;
  /// Of a gap that is bridged, between the known cells on either side.
  Cell widest_span_;
  Grid<std::uint8_t> depths_;
  Grid<std::uint8_t> later_depths_;
  Grid<std::uint8_t> is_later_;
  float lift_m_ = 0;
};

/// Just beyond a cloud's ground no slope was known, so the roughness there includes it. It would wall off a seam.
Job<> level_edge_roughness(Site& site) {
  return for_each_cell(joining, site.size(), [&site](Cell cell) {
    if (site.is_known(cell) || site.roughness_m.value_or(cell, 0) == 0) return;
    std::vector<float> rises_m;
    site.size().for_each_near(cell, {1, 1}, [&](Cell near) {
      const Vec2 rise = rise_per_cell(site.height_m, near);
      if (site.is_known(near)) rises_m.push_back(static_cast<float>(std::abs(rise.x) + std::abs(rise.y)));
    });
    if (!rises_m.empty()) site.roughness_m[cell] = std::max(site.roughness_m[cell] - median_of(rises_m), 0.0F);
  });
}

/// The grid of `site`, grown to take in `other`.
std::pair<Frame, GridSize> grid_around(const Site& site, const Site& other) {
  Box cells = cells_within(site.frame, other).bounds(other.size());
  cells.include(site.size().box());
  check_site_size(cells.size(), site.frame.cell_m());
  const Cell first = cell_at(cells.low() + Vec2{0.5, 0.5});
  const Cell span = cell_at(cells.high() + Vec2{0.5, 0.5}) - first;
  Lattice lattice = site.frame.lattice();
  lattice.origin = lattice.to_crs(as_vector(first));
  const GridSize size{span.col, span.row};
  return {Frame(site.frame.georeference(), lattice, size), size};
}

/// An empty layer says that the source could not have shown what it holds.
void settle_facts(Site& site) {
  if (!site.facts.points) {
    site.cover = {};
    if (std::ranges::max(site.roughness_m.values()) == 0) site.roughness_m = {};
  }
  site.facts.bounds = site.frame.lattice().bounds(site.size());
  site.facts.height_m = {};
  for (const float height_m : site.height_m.values()) {
    if (!std::isnan(height_m)) site.facts.height_m.include(height_m);
  }
}

Job<Site> filled_in(Site site, std::string names, Site later, std::string later_name) {
  const double later_cell_m = later.frame.cell_m().x;
  const auto [frame, size] = grid_around(site, later);
  site = co_await regridded(std::move(site), frame, size);
  later = co_await regridded(std::move(later), frame, size);
  Join join(site, later);
  if (std::optional<Seam> seam = co_await join.run()) {
    seam->earlier_name = std::move(names);
    seam->later_name = later_name;
    site.facts.warnings.insert(site.facts.warnings.begin(), seam->warning());
    if (later_cell_m > 1.5 * frame.cell_m().x) {
      site.facts.warnings.push_back(fmt::format("{} has cells of {}, so its part of the site shows less than the rest.",
                                                later_name, describe_distance(later_cell_m)));
    }
  }
  settle_facts(site);
  co_return site;
}

}  // namespace

Job<Site> join_surveys(std::vector<SurveyToJoin> surveys) {
  std::optional<Site> site;
  std::string names;
  std::vector<std::string> warnings;
  std::exception_ptr first_failure;
  for (SurveyToJoin& survey : surveys) {
    std::optional<Site> built;
    try {
      built = co_await std::move(survey.building);
    } catch (const Error& error) {
      if (!is_absence(error)) throw;
      if (!first_failure) first_failure = std::current_exception();
      warnings.push_back(absence_warning(survey.name, error));
      continue;
    }
    if (surveys.size() > 1) co_await level_edge_roughness(*built);
    if (site) built = co_await filled_in(std::move(*site), names, std::move(*built), survey.name);
    site = std::move(built);
    names += (names.empty() ? "" : " and ") + survey.name;
  }
  if (!site) std::rethrow_exception(first_failure);
  add_new_remarks(warnings, site->facts.warnings);
  co_return std::move(*site);
}

}  // namespace cairn
