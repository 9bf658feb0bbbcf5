#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "cairn/terrain/index/point_index.hpp"
#include "cairn/terrain/remote/fetcher.hpp"

namespace cairn {

/// What COPC and EPT share: a hierarchy in pages, which lists the nodes and further pages.
class Octree : public PointIndex {
 public:
  /// Takes every node that touches the box, from the root down. A page that is missing or damaged is a loss, unless it
  /// is the root.
  Job<> select(Box box) override;
  [[nodiscard]] double probed_density(Vec2 metres_per_unit) const override;
  void add_parts(const DecodeTask& common, PartList& parts) const override;

 protected:
  struct Entry {
    static constexpr std::int64_t another_page = -1;

    NodeKey key;
    /// A node of none may still have children.
    std::int64_t point_count = 0;
    /// Where the node or the page lies, unless it is a file of its own.
    std::optional<ByteRange> range;

    [[nodiscard]] bool is_page() const { return point_count == another_page; }
  };

  /// No page is larger, packed or not.
  static constexpr std::size_t most_page_bytes = 64'000'000;

  /// `fetcher` must outlive this.
  explicit Octree(Fetcher& fetcher) : fetcher(fetcher) { converts_heights = true; }

  [[nodiscard]] virtual std::string address_of(const Entry& entry) const = 0;
  /// Throws `corrupt_file` if the page is damaged.
  [[nodiscard]] virtual std::vector<Entry> entries_in(const Entry& page, std::string_view bytes) const = 0;
  [[nodiscard]] static Error damaged_page();

  Fetcher& fetcher;
  Volume cube;
  NodeFormat format;
  Entry root_page{.point_count = Entry::another_page};
  /// For nodes whose size is not listed.
  double typical_bytes_per_point = 0;

 private:
  [[nodiscard]] Box footprint_of(NodeKey key) const;
  /// Those that touch the box. Nothing if the page is lost.
  std::vector<Entry> read_page(const Entry& page, const Reply& reply);
  void take_node(const Entry& node);
  void add_part(std::span<const Entry> nodes, const DecodeTask& common, PartList& parts) const;

  Box box_;
  std::map<NodeKey, Entry> nodes_;
};

}  // namespace cairn
