#include "cairn/terrain/index/octree.hpp"

#include <algorithm>
#include <set>

#include "cairn/base/text.hpp"
#include "cairn/terrain/lidar/density.hpp"

namespace cairn {
namespace {

// Several times what the most points that a load may have would take.
constexpr std::size_t most_selected_nodes = 250'000;
constexpr std::size_t most_selected_pages = 20'000;
constexpr std::uint64_t most_hierarchy_bytes = 256'000'000;

Error hierarchy_too_large() {
  return {ErrorCode::too_large,
          "Its hierarchy has more than {} nodes, {} pages or {} MB here. Load a smaller area (--bounds).",
          with_thousands(most_selected_nodes), with_thousands(most_selected_pages), most_hierarchy_bytes / 1'000'000};
}

}  // namespace

Error Octree::damaged_page() { return {ErrorCode::corrupt_file, "It is damaged or cut short."}; }

Box Octree::footprint_of(NodeKey key) const { return cube.part(key).footprint.within(extent.bounds); }

Job<> Octree::select(Box box) {
  box_ = box;
  if (extent.bounds.within(box).empty()) co_return;
  std::set<NodeKey> listed_pages{root_page.key};
  std::uint64_t hierarchy_bytes = 0;
  for (std::vector<Entry> pages{root_page}; !pages.empty();) {
    std::vector<Piece> pieces;
    for (const Entry& page : pages) {
      pieces.push_back({address_of(page), page.range});
      if (page.range) hierarchy_bytes += page.range->length;
    }
    if (listed_pages.size() > most_selected_pages || hierarchy_bytes > most_hierarchy_bytes)
      throw hierarchy_too_large();
    const std::vector<Reply> replies = co_await fetcher.fetch(std::move(pieces));

    std::vector<Entry> deeper;
    for (std::size_t index = 0; index < pages.size(); ++index) {
      if (!pages[index].range) hierarchy_bytes += replies[index].bytes.size();
      for (const Entry& entry : read_page(pages[index], replies[index])) {
        if (!entry.is_page()) {
          take_node(entry);
        } else if (listed_pages.insert(entry.key).second) {
          deeper.push_back(entry);
        } else {
          throw Error(ErrorCode::corrupt_file, "Its hierarchy is damaged: it loops at page {}.", entry.key.text());
        }
      }
    }
    pages = std::move(deeper);
  }
  selection.counted_points = selection.points_in_box;
  selection.counted_bounds = extent.bounds.within(box);
}

std::vector<Octree::Entry> Octree::read_page(const Entry& page, const Reply& reply) {
  const auto is_sound = [&](const Entry& entry) {
    const ByteRange range = entry.range.value_or(ByteRange{0, 1});
    const bool is_in_reach = range.offset < max_file_offset && range.length > 0 &&
                             range.length <= (entry.is_page() ? most_page_bytes : max_piece_bytes);
    return entry.key.is_under(page.key) && entry.point_count >= Entry::another_page &&
           std::cmp_less_equal(entry.point_count, NodeBatch::most_points_in_node) &&
           (entry.point_count == 0 || is_in_reach);
  };
  std::vector<Entry> entries;
  try {
    in_file(fmt::format("Page {} of the hierarchy", page.key.text()), [&] {
      if (page.range && page.range->length > bytes_in(reply).size()) throw damaged_page();
      entries = entries_in(page, bytes_in(reply));
      if (entries.empty() || !std::ranges::all_of(entries, is_sound)) throw damaged_page();
    });
  } catch (const Error& error) {
    if (page.key == root_page.key) throw;
    selection.losses.add(footprint_of(page.key), error);
    return {};
  }
  std::erase_if(entries, [&](const Entry& entry) {
    return cube.part(entry.key).widened(format.resolution).footprint.within(box_).empty();
  });
  return entries;
}

void Octree::take_node(const Entry& node) {
  if (node.point_count == 0 || nodes_.contains(node.key)) return;
  if (nodes_.size() + selection.losses.footprints.size() >= most_selected_nodes) throw hierarchy_too_large();
  const Box footprint = footprint_of(node.key);
  if (fetcher.lacks(address_of(node))) {
    selection.losses.add(footprint, Error(ErrorCode::file_access, "Node {}: There is no such file.", node.key.text()));
    return;
  }
  nodes_.emplace(node.key, node);
  const auto count = static_cast<double>(node.point_count);
  selection.points_to_read += static_cast<std::uint64_t>(node.point_count);
  selection.points_in_box += count * share_within(footprint, box_);
  selection.bytes += node.range ? static_cast<double>(node.range->length) : count * typical_bytes_per_point;
  if (static_cast<double>(selection.points_to_read) > max_survey_points) {
    throw Error(ErrorCode::too_large,
                "It has more than {} points here, which is the limit. Load a smaller area (--bounds).",
                with_thousands(max_survey_points));
  }
}

// The density around the median point. A node's points lie among those of all the nodes above it.
double Octree::probed_density(Vec2 metres_per_unit) const {
  std::map<NodeKey, double> points_by_column;
  for (const auto& [key, node] : nodes_) {
    points_by_column[{key.level, key.x, key.y}] += static_cast<double>(node.point_count);
  }
  std::multimap<double, double> points_by_density;
  for (const auto& [column, points] : points_by_column) {
    double per_m2 = 0;
    for (NodeKey above = column; above.level >= 0; above = {above.level - 1, above.x / 2, above.y / 2}) {
      const auto found = points_by_column.find(above);
      if (found == points_by_column.end()) continue;
      per_m2 += density_within(found->second, footprint_of(above).size() * metres_per_unit);
    }
    points_by_density.emplace(per_m2, points * share_within(footprint_of(column), box_));
  }
  double passed = 0;
  for (const auto& [per_m2, points] : points_by_density) {
    passed += points;
    if (passed >= selection.points_in_box / 2) return per_m2;
  }
  return 0;
}

void Octree::add_parts(const DecodeTask& common, PartList& parts) const {
  // In the order of the file, so that neighbours join. Otherwise coarse nodes come first, for an early preview.
  std::vector<Entry> nodes;
  nodes.reserve(nodes_.size());
  for (const auto& [key, node] : nodes_) nodes.push_back(node);
  std::ranges::stable_sort(nodes, {}, &Entry::range);

  for (std::span<const Entry> rest = nodes; !rest.empty();) {
    // A part that is not fetched has only one file to open.
    const std::size_t most = fetcher.is_local() && !rest.front().range ? 1 : std::min(rest.size(), NodeBatch::capacity);
    std::size_t count = 1;
    for (std::int64_t points = rest.front().point_count; count < most; ++count) {
      points += rest[count].point_count;
      if (std::cmp_greater(points, parts.wanted_points())) break;
    }
    add_part(rest.first(count), common, parts);
    rest = rest.subspan(count);
  }
}

void Octree::add_part(std::span<const Entry> nodes, const DecodeTask& common, PartList& parts) const {
  SurveyPart part{address_of(nodes.front()), common};
  NodeBatch& batch = part.task.batch;
  batch.cube = cube;
  batch.format = format;
  std::vector<ByteRange> ranges;
  for (const Entry& node : nodes) {
    batch.nodes.at(batch.size++) = {node.key, static_cast<std::uint32_t>(node.point_count), 0, node.range};
    part.task.point_count += static_cast<std::uint64_t>(node.point_count);
    if (node.range) ranges.push_back(*node.range);
  }
  std::vector<Piece> pieces;
  if (!fetcher.is_local()) {
    for (const ByteRange run : coalesced(std::move(ranges))) pieces.push_back({part.path, run});
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      NodeBatch::Node& node = batch.nodes.at(index);
      if (node.range) {
        while (pieces.at(node.piece).range.value().end() < node.range->end()) ++node.piece;
        node.range->offset -= pieces[node.piece].range.value().offset;
      } else {
        node.piece = static_cast<std::uint32_t>(pieces.size());
        pieces.push_back({address_of(nodes[index])});
      }
    }
  }
  parts.add(std::move(part), std::move(pieces));
}

}  // namespace cairn
