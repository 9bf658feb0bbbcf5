#include "cairn/terrain/lidar/bins.hpp"

#include <algorithm>

#include "cairn/base/random.hpp"

namespace cairn {
namespace {

Sample sample_at(double x_steps, double y_steps, double z_steps) {
  const auto from_centre = [](double steps) { return static_cast<float>(steps / CellPoint::steps_per_cell - 0.5); };
  return {from_centre(x_steps), from_centre(y_steps), static_cast<float>(CellPoint::height_m(z_steps))};
}

/// Finds bins, remembering the last block since scan lines stay in one for many points.
template <class Bin>
class BlockCursor {
 public:
  explicit BlockCursor(Blocks<Bin>& blocks) : blocks_(blocks) {}

  Bin& operator[](Cell cell) {
    const Cell corner = Blocks<Bin>::corner_of(cell);
    if (corner != corner_) [[unlikely]]
      move_to(corner);
    return bins_[Blocks<Bin>::block_size().index_of(cell - corner)];
  }

 private:
  [[gnu::noinline]] void move_to(Cell corner) {
    bins_ = blocks_.blocks[corner].bins.data();
    corner_ = corner;
  }

  Blocks<Bin>& blocks_;
  Bin* bins_ = nullptr;
  /// At first it is no block's corner.
  Cell corner_{1, 1};
};

template <class Bin>
void merge_blocks(Blocks<Bin>& into, Blocks<Bin>& from) {
  // Blocks that are new move across whole; the rest stay behind.
  into.blocks.merge(from.blocks);
  for (const auto& [corner, block] : from.blocks) {
    std::vector<Bin>& target = into.blocks.at(corner).bins;
    for (std::size_t index = 0; index < target.size(); ++index) target[index].merge(block.bins[index]);
  }
}

/// Along one axis. Not by `floor`, which on x86-64 is a call into the C library.
std::pair<int, std::uint8_t> cell_and_step(double cells) {
  const double exact = cells * CellPoint::steps_per_cell;
  auto steps = static_cast<std::int64_t>(exact);
  steps -= exact < static_cast<double>(steps) ? 1 : 0;
  return {static_cast<int>(steps >> 8), static_cast<std::uint8_t>(steps)};
}

enum class Role : std::uint8_t { object, ground, deck };

Role role_of(std::uint8_t classification, bool has_extended_classes) {
  if (classification == las_class::ground || classification == las_class::ground_key_point) return Role::ground;
  if (!has_extended_classes) return Role::object;
  if (classification == las_class::road || classification == las_class::ignored_ground) return Role::ground;
  return classification == las_class::bridge_deck ? Role::deck : Role::object;
}

bool is_vegetation(const LasPoint& point) {
  return point.classification >= las_class::low_vegetation && point.classification <= las_class::high_vegetation;
}

std::uint8_t flags_of(const LasPoint& point) {
  return (point.classification == las_class::water ? ObjectBin::water : 0) |
         (point.classification == las_class::building ? ObjectBin::building : 0) |
         (point.is_see_through || is_vegetation(point) ? ObjectBin::see_through : 0);
}

ReturnKind kind_of_object(const LasPoint& point) {
  if (point.is_see_through) return ReturnKind::see_through;
  return is_vegetation(point) ? ReturnKind::vegetation : ReturnKind::solid;
}

/// Looks random, and depends on nothing but the point. It is a third of the work of a node's lot.
std::uint64_t cloud_lot_of(const LasPoint& point) {
  const auto bits = [](double ordinate) { return std::bit_cast<std::uint64_t>(ordinate); };
  return Random(bits(point.xy.x) + std::rotl(bits(point.xy.y), 21) + std::rotl(bits(point.z), 42)).bits();
}

/// One to one, so that no two different points tie.
std::uint32_t hash_of_packed(std::uint32_t packed) {
  packed *= 0x9E3779B1U;
  return (packed ^ packed >> 15U) * 0x85EBCA6BU;
}

/// Puts each point in the layer for its role.
class LayerCursors {
 public:
  explicit LayerCursors(PointBins& bins)
      : ground_(bins.ground),
        decks_(bins.decks),
        objects_(bins.objects),
        ground_samples_(bins.ground_samples),
        deck_samples_(bins.deck_samples),
        object_samples_(bins.object_samples) {}

  void sum(Cell cell, CellPoint within, Role role, const LasPoint& point) {
    if (role == Role::ground) {
      ground_[cell].add(within);
    } else if (role == Role::object) {
      objects_[cell].add(within, flags_of(point));
    } else {
      decks_[cell].add(within);
    }
  }

  void sample(Cell cell, CellPoint within, Role role, const LasPoint& point) {
    if (role == Role::object) {
      object_samples_[cell].add(within, kind_of_object(point), flags_of(point));
    } else {
      (role == Role::deck ? deck_samples_ : ground_samples_)[cell].add(within, ReturnKind::ground, 0);
    }
  }

 private:
  BlockCursor<GroundBin> ground_;
  BlockCursor<GroundBin> decks_;
  BlockCursor<ObjectBin> objects_;
  BlockCursor<SampleBin> ground_samples_;
  BlockCursor<SampleBin> deck_samples_;
  BlockCursor<SampleBin> object_samples_;
};

}  // namespace

Sample to_sample(CellPoint point) { return sample_at(point.x + 0.5, point.y + 0.5, point.z); }

void GroundBin::add(CellPoint point) {
  sum_z_ += point.z;
  sum_x_ += point.x;
  sum_y_ += point.y;
  ++count_;
  const std::size_t quarter = point.y / 128U * 2 + point.x / 128U;
  const std::uint32_t packed = point.z << 8U | (point.x % 128U / 8) << 4U | point.y % 128U / 8;
  lowest_[quarter] = std::min(lowest_[quarter], packed);
  highest_[quarter] = std::max(highest_[quarter], packed);
}

void GroundBin::merge(const GroundBin& other) {
  sum_z_ += other.sum_z_;
  sum_x_ += other.sum_x_;
  sum_y_ += other.sum_y_;
  count_ += other.count_;
  for (std::size_t quarter = 0; quarter < 4; ++quarter) {
    lowest_[quarter] = std::min(lowest_[quarter], other.lowest_[quarter]);
    highest_[quarter] = std::max(highest_[quarter], other.highest_[quarter]);
  }
}

Sample GroundBin::centroid() const {
  if (count_ == 0) return {};
  const double count = count_;
  return sample_at(sum_x_ / count + 0.5, sum_y_ / count + 0.5, static_cast<double>(sum_z_) / count);
}

Sample GroundBin::unpack(std::uint32_t quarter, std::uint32_t packed) {
  return sample_at((quarter & 1U) * 128 + (packed >> 4U & 15U) * 8 + 4, (quarter >> 1U) * 128 + (packed & 15U) * 8 + 4,
                   packed >> 8U);
}

// Every cell of a survey needs this, so the four quarters are worked on at once.
double GroundBin::detrended_range_m(Vec2 rise_per_cell) const {
  using Ints = std::int32_t __attribute__((vector_size(16)));
  using Packed = std::uint32_t __attribute__((vector_size(16)));
  using Floats = float __attribute__((vector_size(16)));
  const auto lowest = std::bit_cast<Packed>(lowest_);
  const auto highest = std::bit_cast<Packed>(highest_);
  const auto as_floats = [](Packed values) { return __builtin_convertvector(std::bit_cast<Ints>(values), Floats); };
  // Heights are taken from one of the cell's own, so that single precision loses nothing.
  const std::uint32_t top = std::ranges::max(highest_) >> 8U;
  const Vec2 rise = rise_per_cell / 32;
  const auto residuals_m = [&](Packed packed) {
    const Floats x = as_floats(packed >> 4U & 15U) + Floats{0, 16, 0, 16};
    const Floats y = as_floats(packed & 15U) + Floats{0, 0, 16, 16};
    return as_floats((packed >> 8U) - top) * static_cast<float>(CellPoint::metres_per_z_step) -
           x * static_cast<float>(rise.x) - y * static_cast<float>(rise.y);
  };
  const Floats first_m = residuals_m(lowest);
  const Floats second_m = residuals_m(highest);
  const Ints is_empty = lowest > highest;
  const auto greatest = [&](Floats a, Floats b) {
    const auto larger = [](Floats x, Floats y) { return x < y ? y : x; };
    const Floats four = is_empty ? -HUGE_VALF : larger(a, b);
    const Floats two = larger(four, __builtin_shufflevector(four, four, 2, 3, 0, 1));
    return larger(two, __builtin_shufflevector(two, two, 1, 0, 3, 2))[0];
  };
  return greater(0, greatest(first_m, second_m) + greatest(-first_m, -second_m));
}

std::uint32_t ObjectBin::raised(std::uint32_t column, std::uint32_t levels) {
  const std::uint64_t shifted = std::uint64_t{column} << std::min(levels, 32U);
  constexpr std::uint32_t top = 1U << unsigned{top_level};
  return static_cast<std::uint32_t>(shifted) | (shifted >= top ? top : 0);
}

void ObjectBin::lower_to(CellPoint point) {
  const std::uint32_t old_base = base_level();
  lowest_ = std::min(lowest_, point);
  if (old_base == base_level()) return;
  for (std::uint32_t& column : columns_) column = raised(column, old_base - base_level());
}

void ObjectBin::add(CellPoint point, std::uint8_t flags) {
  constexpr std::size_t steps_per_column = CellPoint::steps_per_cell / columns_per_side;
  lower_to(point);
  columns_[point.y / steps_per_column * columns_per_side + point.x / steps_per_column] |=
      raised(1, point.z / z_steps_per_level - base_level());
  flags_ |= flags;
}

void ObjectBin::merge(const ObjectBin& other) {
  lower_to(other.lowest_);
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    columns_[column] |= raised(other.columns_[column], other.base_level() - base_level());
  }
  flags_ |= other.flags_;
}

Sample ObjectBin::voxel_centre(std::size_t column, int level) const {
  constexpr double steps_per_column = double{CellPoint::steps_per_cell} / columns_per_side;
  const Vec2 steps = centre_of(GridSize{columns_per_side, columns_per_side}.cell_of(column)) * steps_per_column;
  return sample_at(steps.x, steps.y, (base_level() + 0.5 + level) * z_steps_per_level);
}

void SampleBin::insert(std::uint32_t packed) {
  const std::uint32_t hash = hash_of_packed(packed);
  if (size_ == capacity && hash >= hash_of_packed(points_.back())) return;
  if (size_ < capacity) ++size_;
  std::size_t place = size_ - 1U;
  for (; place > 0 && hash < hash_of_packed(points_[place - 1]); --place) points_[place] = points_[place - 1];
  points_[place] = packed;
}

void SampleBin::add(CellPoint point, ReturnKind kind, std::uint8_t flags) {
  insert(point.z << 8U | point.x / 32U << 5U | point.y / 32U << 2U | static_cast<std::uint32_t>(kind));
  flags_ |= flags;
}

void SampleBin::merge(const SampleBin& other) {
  for (const std::uint32_t packed : std::span(other.points_).first(other.size_)) insert(packed);
  flags_ |= other.flags_;
}

void PointTotals::merge(const PointTotals& other) {
  points += other.points;
  ground += other.ground;
  dropped += other.dropped;
  bounds.include(other.bounds);
  ground_height_m.include(other.ground_height_m);
  other_classes |= other.other_classes;
}

void PointBins::add(std::span<const LasPoint> points, const Binning& binning) {
  constexpr double farthest_cell = INT_MAX / 2.0;
  LayerCursors layers(*this);
  std::vector<NodeBins::Point> candidates;
  // Copies, since for all that the compiler knows a write to a bin could change the originals.
  const Binning how = binning;
  PointTotals sums;
  const auto most_cloud_lot = static_cast<std::uint64_t>(std::ceil(how.cloud_share * 0x1p53));
  for (const LasPoint& point : points) {
    if (!how.crop.contains(point.xy)) continue;
    ++sums.points;
    const Vec2 at = point.xy / how.cell_size;
    const double height_m = point.z * how.metres_per_height_unit;
    const double z = (height_m - CellPoint::lowest_m) / CellPoint::metres_per_z_step + 0.5;
    const bool is_possible =
        z >= 0 && z < CellPoint::no_z && std::abs(at.x) < farthest_cell && std::abs(at.y) < farthest_cell;
    if (point.is_withheld || how.dropped_classes[point.classification] || !is_possible) {
      ++sums.dropped;
      if (!point.is_withheld && is_possible) sums.other_classes[point.classification] = true;
      continue;
    }
    sums.bounds.include(point.xy);
    if (cloud_lot_of(point) >> 11U < most_cloud_lot) [[unlikely]]
      cloud.push_back(point);
    if (how.nodes.thinning.points_per_cell > 0) candidates.push_back({point.xy.x, point.xy.y, point.z});
    const auto [col, x] = cell_and_step(at.x);
    const auto [row, y] = cell_and_step(at.y);
    const CellPoint within{static_cast<std::uint32_t>(static_cast<int>(z)), x, y};
    const Role role = role_of(point.classification, how.has_extended_classes);
    if (role == Role::object) {
      sums.other_classes[point.classification] = true;
    } else {
      ++sums.ground;
      sums.ground_height_m.include(height_m);
    }
    if (how.is_dense) {
      layers.sample({col, row}, within, role, point);
    } else {
      layers.sum({col, row}, within, role, point);
    }
  }
  totals.merge(sums);
  nodes.add(candidates, binning.nodes);
}

void PointBins::merge(PointBins other, const Binning& binning) {
  totals.merge(other.totals);
  losses.merge(other.losses);
  for_each_layer([&](auto layer) { merge_blocks(this->*layer, other.*layer); });
  cloud.insert(cloud.end(), other.cloud.begin(), other.cloud.end());
  nodes.merge(std::move(other.nodes), binning.nodes);
}

}  // namespace cairn
