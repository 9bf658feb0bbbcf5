#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/raster/fill.hpp"
#include "cairn/terrain/raster/height_scale.hpp"
#include "cairn/terrain/raster/inner_steps.hpp"
#include "cairn/terrain/raster/raster.hpp"

namespace cairn {
namespace {

/// Whether two rasters are models of one place, and not neighbours: each covers most of the other.
bool cover_the_same_ground(const Raster& first, const Raster& second) {
  const auto area = [](const Box& box) { return box.size().x * box.size().y; };
  const Box one = first.lattice.bounds(first.size);
  const Box other = second.lattice.bounds(second.size);
  return area(one.within(other)) > 0.6 * std::max(area(one), area(other));
}

Error two_models(const Raster& first, const Raster& second) {
  return {ErrorCode::unsupported_file,
          "{} and {} are two models of one place, with different heights for the same ground. Load one of them. A "
          "terrain model (DTM) is the bare ground; a surface model (DSM) also has the trees, walls and buildings.",
          first.name, second.name};
}

/// Where each raster lies on the lattice of the first.
Vec2 corner_on(const Raster& base, const Raster& raster) {
  const Vec2 corner = base.lattice.to_grid(raster.lattice.origin);
  const Vec2 whole{std::round(corner.x), std::round(corner.y)};
  const Vec2 far_corner = base.lattice.to_grid(raster.lattice.to_crs(raster.size.box().high()));
  if (!(norm(corner - whole) < 0.05 && norm(far_corner - whole - raster.size.box().high()) < 0.05)) {
    if (cover_the_same_ground(base, raster)) throw two_models(base, raster);
    throw Error(ErrorCode::unsupported_file,
                "The cells of {} do not line up with those of {}. Load one of them, or merge them first.", raster.name,
                base.name);
  }
  return whole;
}

/// The site's grid, filled from the cells of the rasters' shared lattice.
class Canvas {
 public:
  /// `source` is the part of `lattice` to cover, and each site cell is the mean of `group` of its cells.
  Canvas(const Lattice& lattice, Window source, Cell group)
      : source_(source),
        group_(group),
        // Files usually run north to south, and sites south to north.
        flips_(cross(lattice.col_step, lattice.row_step) < 0),
        height_m_({(source.size.cols + group.col - 1) / group.col, (source.size.rows + group.row - 1) / group.row},
                  unknown_height),
        counts_(height_m_.size()) {
    const Cell origin = source.first + Cell{0, flips_ ? height_m_.size().rows * group.row : 0};
    lattice_ = {lattice.to_crs(as_vector(origin)), lattice.col_step * group.col,
                lattice.row_step * (flips_ ? -group.row : group.row)};
  }

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }

  /// Of the heights that are added from now on. `cell_m` is the size of the source's cells.
  void keep_inner_steps(Vec2 cell_m, bool may_overlap) {
    if (group_ == Cell{1, 1} || std::max(cell_m.x, cell_m.y) > widest_fine_cell_m) return;
    inner_steps_.emplace(source_.size, cell_m, group_, may_overlap);
  }
  Job<Grid<float>> take_inner_steps() {
    co_return inner_steps_ ? co_await inner_steps_->finish(flips_) : Grid<float>();
  }

  void add(Cell first, std::span<const double> heights, HeightScale& scale) {
    Cell from = first - source_.first;
    const int row = site_cell(from).row;
    for (const double raw : heights) {
      const float value_m = scale.height_m(raw);
      if (source_.size.contains(from) && !std::isnan(value_m))
        add_to({group_.col == 1 ? from.col : from.col / group_.col, row}, value_m);
      if (source_.size.contains(from) && inner_steps_) inner_steps_->add(from, value_m);
      ++from.col;
    }
  }

  /// How much rougher the ground is across the edge before `first` than a few cells in, in metres. The edge is `length`
  /// cells long; `across` points over it.
  [[nodiscard]] double seam_m(Cell first, Cell across, int length) const {
    double sum_m = 0;
    int count = 0;
    for (int along = 0; along < length && group_ == Cell{1, 1}; ++along) {
      const Cell cell = first - source_.first + Cell{across.row, across.col} * along;
      const auto z = [&](int offset) { return height_m_.value_or(site_cell(cell + across * offset), unknown_height); };
      const auto step = [&](int at) {
        return std::abs(z(at) - z(at - 1) - (z(at - 1) - z(at - 2) + z(at + 1) - z(at)) / 2);
      };
      const double excess_m = step(0) - 1.5 * (step(-4) + step(4));
      if (std::isnan(excess_m)) continue;
      sum_m += excess_m;
      ++count;
    }
    return count >= 16 ? sum_m / count : 0;
  }

  /// The mean of part of a group would sit off the cell's centre and tilt it, so such a cell is unknown.
  Grid<float> take_heights() {
    for (std::size_t index = 0; index < counts_.values().size(); ++index) {
      if (counts_.values()[index] < whole() - whole() / 10) height_m_.values()[index] = unknown_height;
    }
    return std::move(height_m_);
  }

  /// How many heights have been given, how many of those for a cell already full, and how many of those differed.
  struct Tally {
    double given = 0;
    double repeated = 0;
    double contradicted = 0;
  };
  [[nodiscard]] const Tally& tally() const { return tally_; }

  /// The share of the heights given that were for a cell already full, and differed from it.
  [[nodiscard]] double contradicted_share() const { return tally_.contradicted / std::max(tally_.given, 1.0); }

 private:
  [[nodiscard]] std::uint32_t whole() const { return static_cast<std::uint32_t>(group_.col * group_.row); }

  /// Where files overlap the first one stands: the mean of two surfaces would be neither, and halve their ledges.
  void add_to(Cell cell, float value_m) {
    float& mean_m = height_m_[cell];
    ++tally_.given;
    if (counts_[cell] == whole()) {
      ++tally_.repeated;
      if (std::abs(value_m - mean_m) > 0.1F) ++tally_.contradicted;
      return;
    }
    mean_m = ++counts_[cell] == 1 ? value_m : mean_m + (value_m - mean_m) / static_cast<float>(counts_[cell]);
  }

  [[nodiscard]] Cell site_cell(Cell from) const {
    const int row = from.row / group_.row;
    return {from.col / group_.col, flips_ ? height_m_.size().rows - 1 - row : row};
  }

  Window source_;
  Cell group_;
  bool flips_;
  Lattice lattice_;
  Grid<float> height_m_;
  Grid<std::uint32_t> counts_;
  std::optional<InnerSteps> inner_steps_;
  Tally tally_;
};

Placement place_rasters(const Rasters& rasters, const LoadOptions& options) {
  std::vector<FileExtent> extents;
  for (const auto& raster : rasters) {
    // A coarse grid in degrees has cells of 30 arc seconds.
    extents.push_back(
        {raster->name, raster->crs, raster->lattice.bounds(raster->size), norm(raster->lattice.col_step) < 0.009});
  }
  return place(extents, options);
}

/// The cells of the first raster's lattice that the site needs. It is a box of doubles until it is known to be small.
Box wanted_cells(const Rasters& rasters, const Box& bounds) {
  const Raster& base = *rasters.front();
  Box covered;
  for (const auto& raster : rasters) covered.include(raster->size.box().moved_by(corner_on(base, *raster)));
  Box wanted;
  for (const double x : {bounds.x.low, bounds.x.high}) {
    for (const double y : {bounds.y.low, bounds.y.high}) wanted.include(base.lattice.to_grid({x, y}));
  }
  const auto outward = [](Interval range) {
    return Interval{std::floor(range.low + 1e-6), std::ceil(range.high - 1e-6)};
  };
  return covered.within({outward(wanted.x), outward(wanted.y)});
}

/// A surface model can differ from its terrain model in very few cells, and those are the obstacles.
void refuse_second_model(const Rasters& rasters, const Raster& latest, const Canvas::Tally& before,
                         const Canvas::Tally& after) {
  const bool is_mostly_repeated = after.repeated - before.repeated > (after.given - before.given) / 2;
  if (!is_mostly_repeated || after.contradicted == before.contradicted) return;
  for (const auto& earlier : rasters) {
    if (earlier.get() == &latest) return;
    if (cover_the_same_ground(*earlier, latest)) throw two_models(*earlier, latest);
  }
}

void check_joins(const Rasters& rasters, const Canvas& canvas, std::vector<std::string>& warnings) {
  const Raster& base = *rasters.front();
  // Neighbouring tiles overlap by a few cells. A DEM and its slope map, or a surface model, overlap everywhere.
  if (canvas.contradicted_share() > 0.05) {
    throw Error(ErrorCode::unsupported_file,
                "The files, from {} to {}, give different heights for the same ground. Load only the elevation model.",
                base.name, rasters.back()->name);
  }
  if (canvas.contradicted_share() > 0) {
    warnings.emplace_back("The files overlap and differ in places. The first by name was used there.");
  }
  for (const auto& raster : rasters) {
    const Cell corner = cell_at(corner_on(base, *raster));
    if (std::max(canvas.seam_m(corner, {1, 0}, raster->size.rows), canvas.seam_m(corner, {0, 1}, raster->size.cols)) >
        0.2) {
      warnings.push_back(
          fmt::format("{} does not meet its neighbour smoothly: there is a false ledge along the seam.", raster->name));
    }
  }
}

struct MosaicLayout {
  Placement placement;
  /// On the first raster's lattice.
  Window source;
  /// The size of the rasters' cells, and how many of them along each side make one of the site's.
  Vec2 own_m;
  Vec2 group;
};

MosaicLayout lay_out_mosaic(const Rasters& rasters, const LoadOptions& options) {
  Placement placement = place_rasters(rasters, options);
  const Raster& base = *rasters.front();
  const Box wanted = wanted_cells(rasters, placement.bounds);
  const Vec2 own_m{placement.georeference.length_m(placement.bounds.centre(), base.lattice.col_step),
                   placement.georeference.length_m(placement.bounds.centre(), base.lattice.row_step)};
  if (!(own_m.x >= 0.005 && own_m.y >= 0.005)) {
    throw Error(ErrorCode::bad_crs, "{} would have cells of {:.2g} m. Check its coordinate system (--crs).", base.name,
                own_m.x);
  }
  const auto group_of = [&](double own) {
    return std::clamp(std::round(options.cell_m.value_or(own) / own), 1.0, 10'000.0);
  };
  const Vec2 group{group_of(own_m.x), group_of(own_m.y)};
  check_site_size(wanted.size() / group, own_m * group);
  if (!(wanted.size().x >= 1 && wanted.size().y >= 1)) {
    throw Error(ErrorCode::bad_setting, "The bounds hold no cell of the terrain.");
  }

  const Window source{cell_at(wanted.low()), {static_cast<int>(wanted.size().x), static_cast<int>(wanted.size().y)}};
  return {std::move(placement), source, own_m, group};
}

}  // namespace

std::vector<Window> windows_under_bounds(const Rasters& rasters, const LoadOptions& options) {
  const Window source = lay_out_mosaic(rasters, options).source;
  std::vector<Window> windows;
  for (const auto& raster : rasters) {
    windows.push_back({source.first - cell_at(corner_on(*rasters.front(), *raster)), source.size});
  }
  return windows;
}

Job<Site> mosaic(Rasters rasters, LoadOptions options) {
  MosaicLayout layout = lay_out_mosaic(rasters, options);
  auto& [placement, source, own_m, group] = layout;
  SiteFacts& facts = placement.facts;
  const Raster& base = *rasters.front();
  Losses losses;
  Canvas canvas(base.lattice, source, cell_at(group));
  HeightScale scale(placement);
  canvas.keep_inner_steps(own_m, rasters.size() > 1);
  double done = 0;
  for (const auto& raster : rasters) {
    const Cell corner = cell_at(corner_on(base, *raster));
    const Window window{source.first - corner, source.size};
    if (window.overlaps({{}, raster->size})) {
      const Canvas::Tally before = canvas.tally();
      Job<> reading = raster->read(
          window, [&](Cell first, std::span<const double> heights) { canvas.add(first + corner, heights, scale); });
      while (!reading.step({})) {
        co_yield Progress{"Reading heights",
                          (done + reading.progress().fraction) / static_cast<double>(rasters.size())};
      }
      in_file(raster->name, [&] { reading.finish(); });
      refuse_second_model(rasters, *raster, before, canvas.tally());
    }
    ++done;
    losses.merge(raster->losses.of(raster->name));
    facts.warnings.insert(facts.warnings.end(), raster->warnings.begin(), raster->warnings.end());
  }
  check_joins(rasters, canvas, facts.warnings);

  if (const std::optional<std::string> assumption = scale.assumption()) facts.assumptions.push_back(*assumption);

  Grid<float> height_m = canvas.take_heights();
  co_await remove_fill(height_m, std::max(own_m.x * group.x, own_m.y * group.y), facts.warnings);
  for (const float height : height_m.values()) {
    if (!std::isnan(height)) facts.height_m.include(height);
  }
  if (facts.height_m.empty()) {
    if (!losses.empty()) throw losses.failure();
    throw Error(ErrorCode::no_ground, "{} has no heights here: every cell is no-data.", base.name);
  }
  Frame frame = placement.frame(canvas.lattice(), height_m.size());
  facts.bounds = frame.lattice().bounds(height_m.size());
  Grid<float> roughness_m = co_await canvas.take_inner_steps();
  Site site{.frame = std::move(frame),
            .height_m = std::move(height_m),
            .roughness_m = std::move(roughness_m),
            .facts = std::move(facts)};
  forget_lost_ground(site, losses, placement.shift);
  co_return site;
}

}  // namespace cairn
