#include "cairn/obstacles/splits.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/obstacles/settings.hpp"

namespace cairn::obstacles {
namespace {

constexpr std::size_t max_splits = 16;
constexpr std::size_t max_split_name_length = 32;

/// In hundredths of a percent, so that the arithmetic is exact.
std::int64_t parts_of(const Split& split) { return std::llround(100 * split.percent); }

double total_percent(std::span<const Split> shares) {
  return std::accumulate(shares.begin(), shares.end(), 0.0,
                         [](double sum, const Split& split) { return sum + split.percent; });
}

/// A name is also a folder's, on any system.
bool is_split_name(std::string_view name) {
  const auto is_allowed = [](char c) { return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_' || c == '-'; };
  return !name.empty() && name.size() <= max_split_name_length && is_letter(name.front()) &&
         std::ranges::all_of(name, is_allowed);
}

GridSize with_guard(GridSize terrain, const Splits& splits) {
  return {terrain.cols + splits.guard_cells, terrain.rows + splits.guard_cells};
}

/// How many blocks there are along each axis.
GridSize blocks_of(GridSize terrain, const Splits& splits) {
  const GridSize extent = with_guard(terrain, splits);
  if (splits.block_cells > 0) {
    const int pitch = splits.block_cells + splits.guard_cells;
    return {extent.cols / pitch, extent.rows / pitch};
  }
  // Enough for one block to be little more than the smallest share, but not so many that only small scenes fit.
  const double smallest_percent = std::ranges::min(splits.shares, {}, &Split::percent).percent;
  const auto wanted =
      std::clamp(static_cast<std::size_t>(std::ceil(100 / (1.5 * smallest_percent))), splits.shares.size(), max_splits);
  GridSize blocks{1, 1};
  while (blocks.cell_count() < wanted) {
    ++(extent.cols * (blocks.rows + 1) >= extent.rows * (blocks.cols + 1) ? blocks.cols : blocks.rows);
  }
  return blocks;
}

/// How much of a block is of use, from a lattice of the smallest crops. Level ground, such as the sea, counts for
/// little.
int worth_of(const Terrain& terrain, Vec2 corner, Vec2 size) {
  constexpr int samples = 16;
  constexpr int worth_of_a_slope = 16;
  if (terrain.is_built_in()) return 1;
  const Cell last{terrain.size().cols - min_scene_side, terrain.size().rows - min_scene_side};
  int worth = 0;
  for (int sample = 0; sample < samples * samples; ++sample) {
    const Cell cell = cell_at(corner + size * as_vector({sample % samples, sample / samples}) / samples);
    const Cell origin{std::min(cell.col, last.col), std::min(cell.row, last.row)};
    if (!terrain.is_usable(origin, min_scene_side)) continue;
    const bool is_level = terrain.height_m(origin) == terrain.height_m(origin + Cell{1, 1} * (min_scene_side / 2));
    worth += is_level ? 1 : worth_of_a_slope;
  }
  return worth;
}

struct RatedBlock {
  Cell cell;
  int worth = 0;
};

/// The good blocks in a fixed shuffle, and then the others from the best down.
std::vector<RatedBlock> blocks_to_deal(const Terrain& terrain, GridSize extent, GridSize blocks) {
  const Vec2 block_size = extent.box().size() / blocks.box().size();
  std::vector<RatedBlock> rated;
  for (std::size_t index = 0; index < blocks.cell_count(); ++index) {
    const Cell cell = blocks.cell_of(index);
    rated.push_back({cell, worth_of(terrain, as_vector(cell) * block_size, block_size)});
  }
  const double good = 0.75 * std::ranges::max(rated, {}, &RatedBlock::worth).worth;
  std::ranges::sort(rated, {}, [&](const RatedBlock& block) {
    return std::pair(-std::min<double>(block.worth, good), Random(blocks.index_of(block.cell)).bits());
  });
  return rated;
}

}  // namespace

std::vector<Split> read_splits(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ",;=:% \t");
  std::vector<Split> shares;
  for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
    const double share = parse_number(words[at + 1]).value_or(NAN);
    if (std::isfinite(share) && !parse_number(words[at])) shares.push_back({lowercase(words[at]), share});
  }
  if (shares.empty() || 2 * shares.size() != words.size()) {
    throw bad_setting("splits", "splits is {}; it must be names with percentages, such as train=80,test=20.",
                      excerpt(text));
  }
  const double scale = std::abs(total_percent(shares) - 1) < 0.0011 ? 100 : 1;
  for (Split& share : shares) share.percent = std::round(100 * scale * share.percent) / 100;
  std::ranges::sort(shares, {}, [](const Split& share) { return std::pair(-share.percent, share.name); });
  validate(Splits{shares});
  return shares;
}

std::string splits_text(std::span<const Split> shares) {
  std::string text;
  for (const auto& [name, percent] : shares) text += fmt::format("{}{}={:g}", text.empty() ? "" : ",", name, percent);
  return text;
}

void validate(const Splits& splits) {
  const std::vector<Split>& shares = splits.shares;
  check_range("guard_cells", splits.guard_cells, split_lengths);
  if (splits.block_cells != 0) check_range("block_cells", splits.block_cells, {min_scene_side, split_lengths.high});
  if (shares.size() > max_splits) {
    throw bad_setting("splits", "splits has {} names; it may have up to {}.", shares.size(), max_splits);
  }
  for (const auto& [name, percent] : shares) {
    if (!is_split_name(name)) {
      throw bad_setting("splits", "splits has the name {}. A name is a letter, then up to {} letters, digits, _ or -.",
                        excerpt(name), max_split_name_length - 1);
    }
    if (std::ranges::count(shares, name, &Split::name) > 1) throw bad_setting("splits", "splits has {} twice.", name);
    if (!Interval{0.01, 100}.contains(percent)) {
      throw bad_setting("splits", "splits gives {} {:g}%; a share must be from 0.01 to 100.", name, percent);
    }
  }
  // Thirds are typed as 33.3.
  if (!shares.empty() && std::abs(total_percent(shares) - 100) > 0.11) {
    throw bad_setting("splits", "splits add up to {:g}; they must add up to 100 or to 1.", total_percent(shares));
  }
}

// Each split takes its turns evenly among those that the splits before it have left.
std::size_t split_of_scene(std::span<const Split> shares, int index) {
  std::int64_t parts_left = 0;
  for (const Split& share : shares) parts_left += parts_of(share);
  std::int64_t turn = index;
  std::size_t own = 0;
  for (; own + 1 < shares.size(); ++own) {
    const std::int64_t parts = parts_of(shares[own]);
    const auto taken_among = [&](std::int64_t turns) { return (2 * turns * parts + parts_left) / (2 * parts_left); };
    if (taken_among(turn + 1) > taken_among(turn)) break;
    turn -= taken_among(turn);
    parts_left -= parts;
  }
  return own;
}

void check_room(GridSize terrain, const Splits& splits, int side) {
  const int guard = splits.guard_cells;
  const auto length_of = [&](int blocks, int block_side) { return blocks * (block_side + guard) - guard; };
  const GridSize blocks = blocks_of(terrain, splits);
  if (splits.block_cells > 0) {
    if (splits.block_cells < side) {
      throw bad_settings({"block_cells", "size"}, "block_cells is {}; it must be at least the size, {}.",
                         splits.block_cells, side);
    }
    if (blocks.cell_count() >= splits.shares.size()) return;
    throw bad_setting("block_cells",
                      "The terrain has {} rows of {} cells, too few to give each split a block of {}. With a guard of "
                      "{}, that takes {} rows of {}.",
                      terrain.rows, terrain.cols, splits.block_cells, guard, splits.block_cells,
                      length_of(static_cast<int>(splits.shares.size()), splits.block_cells));
  }
  const GridSize extent = with_guard(terrain, splits);
  const int largest = std::min(extent.cols / blocks.cols, extent.rows / blocks.rows) - guard;
  if (side <= largest) return;
  throw bad_settings(
      {"splits", "size"},
      "The terrain is too small for these splits: it has {} rows of {} cells, and size {} with a guard of {} takes {} "
      "rows of {}. {}",
      terrain.rows, terrain.cols, side, guard, length_of(blocks.rows, side), length_of(blocks.cols, side),
      largest >= min_scene_side ? fmt::format("The largest size that fits is {}.", largest)
                                : "Use more terrain, smaller cells or a narrower guard.");
}

SplitMap::SplitMap(const Terrain& terrain, const Splits& splits)
    : guard_cells_(splits.guard_cells),
      extent_(with_guard(terrain.size(), splits)),
      owners_(blocks_of(terrain.size(), splits)) {
  std::vector<std::uint8_t> owners(splits.shares.size());
  std::iota(owners.begin(), owners.end(), 0);
  std::vector<double> held(owners.size());
  std::size_t dealt = 0;
  for (const RatedBlock& block : blocks_to_deal(terrain, extent_, owners_.size())) {
    const auto fullness = [&](std::uint8_t each) {
      return (held[each] + block.worth / 2.0) / splits.shares[each].percent;
    };
    // Each gets a block first, the smallest before the rest, since it may get no other.
    const std::uint8_t owner =
        ++dealt <= owners.size() ? owners[owners.size() - dealt] : std::ranges::min(owners, {}, fullness);
    owners_[block.cell] = owner;
    held[owner] += block.worth;
  }
}

bool SplitMap::holds(std::size_t split, Cell origin, int side) const {
  const Cell first = block_at(origin);
  const Cell last = block_at(origin + Cell{1, 1} * (side + guard_cells_ - 1));
  // No block is smaller than what a crop claims, so that has a corner in every block that it touches.
  return std::ranges::all_of(std::array{first, last, Cell{first.col, last.row}, Cell{last.col, first.row}},
                             [&](Cell block) { return owners_[block] == split; });
}

Cell SplitMap::block_at(Cell cell) const {
  return {static_cast<int>(std::int64_t{cell.col} * owners_.size().cols / extent_.cols),
          static_cast<int>(std::int64_t{cell.row} * owners_.size().rows / extent_.rows)};
}

}  // namespace cairn::obstacles
