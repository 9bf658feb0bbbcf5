// Wang, Robinson and White's viewshed, as in GDAL: each ring of cells takes its horizon from the ring inside it. Here a
// cell also inherits the crest that diffracts most, for the single knife edge of ITU-R P.526.
#include "cairn/rover/radio/sight.hpp"

#include <array>
#include <bit>

namespace cairn {
namespace {

constexpr double light_m_per_us = 299.792458;
/// The air bends a radio wave as if the Earth were this much larger.
constexpr double refracted_earth_radius_m = 6'371'000 * 4.0 / 3;
constexpr float no_horizon = -1e4F;

/// What the sweep finds of a cell, small enough to look its loss up by, since roots and logarithms would take half its
/// time. It is the top 13 bits of a float, the signed fourth power of the Fresnel-Kirchhoff parameter, which fix the
/// loss to 0.1 dB. Above them is a bit for sight.
using Finding = std::uint16_t;
constexpr unsigned shadow_bits = 13;
using LossTable = std::array<std::uint8_t, 1U << shadow_bits>;

Finding finding_of(float nu_to_fourth, bool is_in_sight) {
  return static_cast<Finding>(std::bit_cast<std::uint32_t>(nu_to_fourth) >> (32 - shadow_bits) |
                              (is_in_sight ? 1U << shadow_bits : 0));
}

LossTable knife_edge_losses_db() {
  LossTable table{};
  for (std::uint32_t bits = 0; std::uint8_t& entry : table) {
    const double nu_to_fourth = 1.02 * std::bit_cast<float>(bits++ << (32 - shadow_bits));
    const double shifted = std::max(std::copysign(std::pow(std::abs(nu_to_fourth), 0.25), nu_to_fourth), -0.78) - 0.1;
    const double loss_db = std::min(6.9 + 20 * std::log10(norm({shifted, 1}) + shifted), Sight::unknown_loss - 1.0);
    entry = std::isnan(nu_to_fourth) ? Sight::unknown_loss : static_cast<std::uint8_t>(std::lround(loss_db));
  }
  return table;
}

/// What the cells of one ring hand on to the next. A slope is a rise from the antenna for each ring outward, and a
/// crest is placed by the number of its ring.
struct Ring {
  std::vector<float> ground_slope;
  std::vector<float> horizon_slope;
  std::vector<float> horizon_ring;
  std::vector<float> crest_slope;
  std::vector<float> crest_ring;

  explicit Ring(std::size_t width)
      : ground_slope(width, no_horizon),
        horizon_slope(width, no_horizon),
        horizon_ring(width, 0.5F),
        crest_slope(width, no_horizon),
        crest_ring(width, 0.5F) {}

  void copy_place(std::size_t from, std::size_t to) {
    for (auto* values : {&ground_slope, &horizon_slope, &horizon_ring, &crest_slope, &crest_ring})
      (*values)[to] = (*values)[from];
  }
};

/// The quarter of the site that lies ahead of the antenna along one axis. Each ring is a straight line across it.
class Quarter {
 public:
  /// Rings are read and written this many at a time, so that those which are columns use whole cache lines.
  static constexpr int rings_at_once = 32;

  Quarter(const Site& site, const Antennas& antennas, Cell ahead, Sight& sight)
      : site_(site),
        sight_(sight),
        from_(antennas.from),
        ahead_(ahead),
        is_along_rows_(ahead.row == 0),
        width_(is_along_rows_ ? site.size().rows : site.size().cols),
        middle_(is_along_rows_ ? from_.row : from_.col),
        step_m_(is_along_rows_ ? site.frame.cell_m() : Vec2{site.frame.cell_m().y, site.frame.cell_m().x}),
        mast_m_(static_cast<float>(antennas.from_height_m)),
        from_m_(site.height_m[from_] + mast_m_),
        to_height_m_(static_cast<float>(antennas.to_height_m)),
        two_per_wavelength_m_(static_cast<float>(2 * antennas.frequency_mhz / light_m_per_us)),
        drop_per_m2_(static_cast<float>(
            0.5 / site.frame.georeference().other_world_radius_m().value_or(refracted_earth_radius_m))),
        inner_(place_of(0, width_)),
        outer_(inner_),
        heights_m_(place_of(rings_at_once, 0)),
        findings_(heights_m_.size()) {}

  [[nodiscard]] int ring_count() const {
    const int own = is_along_rows_ ? from_.col : from_.row;
    const int length = is_along_rows_ ? site_.size().cols : site_.size().rows;
    return ahead_.col + ahead_.row > 0 ? length - 1 - own : own;
  }

  void add_rings_from(int first) {
    const int count = std::min(rings_at_once, ring_count() + 1 - first);
    copy_rings(first, count,
               [from = site_.height_m.values().data(), to = heights_m_.data()](std::size_t cell, std::size_t place) {
                 to[place] = from[cell];
               });
    for (int line = 0; line < count; ++line) add_ring(first + line, line);
    static const LossTable losses_db = knife_edge_losses_db();
    copy_rings(first, count,
               [from = findings_.data(), in_sight = sight_.in_sight.values().data(),
                loss_db = sight_.loss_db.values().data()](std::size_t cell, std::size_t place) {
                 const Finding finding = from[place];
                 in_sight[cell] = static_cast<std::uint8_t>(finding >> shadow_bits);
                 loss_db[cell] = losses_db[finding % losses_db.size()];
               });
  }

 private:
  [[nodiscard]] std::size_t place_of(int line, int across) const {
    return static_cast<std::size_t>(line) * static_cast<std::size_t>(width_) + static_cast<std::size_t>(across);
  }
  [[nodiscard]] std::pair<int, int> span_of(int ring) const {
    return {std::max(middle_ - ring, 0), std::min(middle_ + ring + 1, width_)};
  }

  /// Calls `copy` with the index of each cell of some rings, and with its place in the buffers.
  template <class Copy>
  void copy_rings(int first, int count, Copy copy) const {
    const GridSize size = site_.size();
    const auto width = static_cast<std::size_t>(width_);
    if (!is_along_rows_) {
      for (int line = 0; line < count; ++line) {
        const auto [low, high] = span_of(first + line);
        const std::size_t cell = size.index_of({low, from_.row + ahead_.row * (first + line)});
        const std::size_t place = place_of(line, low);
        for (std::size_t step = 0, end = static_cast<std::size_t>(high - low); step < end; ++step)
          copy(cell + step, place + step);
      }
      return;
    }
    const auto [low, high] = span_of(first + count - 1);
    const auto stride = static_cast<std::size_t>(ahead_.col);
    for (int row = low; row < high; ++row) {
      int line = std::max(std::abs(row - middle_) - first, 0);
      std::size_t cell = size.index_of({from_.col + ahead_.col * (first + line), row});
      for (std::size_t place = place_of(line, row); line < count; ++line, cell += stride, place += width)
        copy(cell, place);
    }
  }

  void add_ring(int ring, int line) {
    const auto [low, high] = span_of(ring);
    // The ring is a cell longer at each end than the one inside it.
    if (low == middle_ - ring) inner_.copy_place(place_of(0, low + 1), place_of(0, low));
    if (high - 1 == middle_ + ring) inner_.copy_place(place_of(0, high - 2), place_of(0, high - 1));
    add_cells(ring, line, low, middle_, 1);
    add_cells(ring, line, middle_, middle_ + 1, 0);
    add_cells(ring, line, middle_ + 1, high, -1);
    // Unknown ground beside the mast is taken as level, or it would drag down the horizons next to its own.
    if (ring == 1) {
      for (auto* slopes : {&outer_.horizon_slope, &outer_.ground_slope})
        std::ranges::replace(*slopes, no_horizon, -mast_m_);
    }
    std::swap(inner_, outer_);
  }

  /// `inward` leads from a cell's place to that of the other inner cell which its line of sight passes beside.
  void add_cells(int ring, int line, int first, int end, int inward) {
    const auto rings = static_cast<float>(ring);
    const float per_ring = 1 / rings;
    const auto ahead_m2 = static_cast<float>(ring * step_m_.x * ring * step_m_.x);
    const auto across_m = static_cast<float>(step_m_.y);
    const auto [middle, from_m, to_height_m, drop_per_m2, two_per_wavelength_m] =
        std::tuple(middle_, from_m_, to_height_m_, drop_per_m2_, two_per_wavelength_m_);
    const auto arrays_of = [](Ring& of) {
      return std::array{of.ground_slope.data(), of.horizon_slope.data(), of.horizon_ring.data(), of.crest_slope.data(),
                        of.crest_ring.data()};
    };
    const auto [grounds, horizons, horizon_rings, crests, crest_rings] = arrays_of(inner_);
    const auto [next_grounds, next_horizons, next_horizon_rings, next_crests, next_crest_rings] = arrays_of(outer_);
    const float* const heights_m = &heights_m_[place_of(line, 0)];
    Finding* const findings = &findings_[place_of(line, 0)];

#pragma clang loop vectorize(assume_safety)
    for (int at = first; at < end; ++at) {
      const auto aside = static_cast<float>(at - middle);
      const float share = std::abs(aside) * per_ring;
      const auto inherited = [&](const float* values) {
        return values[at] + (values[at + inward] - values[at]) * share;
      };
      const float distance_m2 = ahead_m2 + aside * across_m * aside * across_m;
      const float rise_m = heights_m[at] - from_m - distance_m2 * drop_per_m2;
      const float line_slope = (rise_m + to_height_m) * per_ring;

      // The signed square of the Fresnel-Kirchhoff parameter, but for a factor that all three candidates share.
      const auto shadow_of = [&](float slope, float its_ring) {
        return (slope - line_slope) * std::abs(slope - line_slope) * its_ring / (rings - its_ring);
      };
      float crest_slope = inherited(crests);
      float crest_ring = inherited(crest_rings);
      float shadow = shadow_of(crest_slope, crest_ring);
      const auto consider = [&](float slope, float its_ring) {
        const float own = shadow_of(slope, its_ring);
        crest_slope = own > shadow ? slope : crest_slope;
        crest_ring = own > shadow ? its_ring : crest_ring;
        shadow = own > shadow ? own : shadow;
      };
      const float horizon = inherited(horizons);
      const float horizon_ring = inherited(horizon_rings);
      const float ground_before = inherited(grounds);
      consider(horizon, horizon_ring);
      consider(ground_before, std::max(rings - 1, 0.5F));

      const float scaled = shadow * rings * rings * two_per_wavelength_m;
      findings[at] = finding_of(scaled * std::abs(scaled) / distance_m2, line_slope >= horizon);

      const float slope = rise_m * per_ring;
      next_grounds[at] = std::isnan(slope) ? ground_before : slope;
      next_horizons[at] = slope > horizon ? slope : horizon;
      next_horizon_rings[at] = slope > horizon ? rings : horizon_ring;
      next_crests[at] = crest_slope;
      next_crest_rings[at] = crest_ring;
    }
  }

  const Site& site_;
  Sight& sight_;
  Cell from_;
  Cell ahead_;
  bool is_along_rows_;
  /// Across the quarter: how many cells the site has, and which is the antenna's.
  int width_;
  int middle_;
  /// Ahead, and across.
  Vec2 step_m_;
  float mast_m_;
  float from_m_;
  float to_height_m_;
  float two_per_wavelength_m_;
  float drop_per_m2_;
  Ring inner_;
  Ring outer_;
  std::vector<float> heights_m_;
  std::vector<Finding> findings_;
};

}  // namespace

Job<Sight> find_sight(const Site& site, Antennas antennas) {
  Sight sight{Grid<std::uint8_t>(site.size()), Grid<std::uint8_t>(site.size())};
  sight.in_sight[antennas.from] = 1;
  double rings_done = 0;
  for (const Cell ahead : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
    Quarter quarter(site, antennas, ahead, sight);
    for (int ring = 1; ring <= quarter.ring_count(); ring += Quarter::rings_at_once) {
      quarter.add_rings_from(ring);
      co_yield Progress{"Finding radio sight", (rings_done + ring) / (site.size().cols + site.size().rows)};
    }
    rings_done += quarter.ring_count();
  }
  co_return sight;
}

}  // namespace cairn
