#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "cairn/base/geometry.hpp"
#include "cairn/terrain/remote/piece.hpp"

// COPC and EPT keep points in the nodes of an octree. Its levels add up: each holds a sample that is twice as fine.
namespace cairn {

/// A node's place: its level, and its position among the 2^level cubes along each axis.
struct NodeKey {
  static constexpr int deepest_level = 30;

  std::int32_t level = 0;
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t z = 0;

  friend auto operator<=>(NodeKey, NodeKey) = default;
  /// True of the key itself, and false of one that no node can have.
  [[nodiscard]] bool is_under(NodeKey ancestor) const;
  /// Such as "2-1-0-3".
  [[nodiscard]] std::string text() const;
};

/// In the survey's own units.
struct Volume {
  Box footprint;
  Interval heights;

  /// Of a node, if this is the root's.
  [[nodiscard]] Volume part(NodeKey key) const;
  [[nodiscard]] Volume widened(double margin) const;
  [[nodiscard]] bool contains(Vec2 xy, double z) const { return footprint.contains(xy) && heights.contains(z); }
  [[nodiscard]] bool is_finite() const;
};

/// One of the numbers in each of EPT's binary records.
struct RecordField {
  enum class Type : std::uint8_t { absent, signed_integer, unsigned_integer, floating };

  Type type = Type::absent;
  std::uint8_t bytes = 0;
  std::uint32_t place = 0;
  double scale = 1;
  double offset = 0;
};

struct RecordLayout {
  std::uint32_t bytes = 0;
  RecordField x, y, z, classification, class_flags, withheld, return_number, return_count;
  /// As in `LasHeader`.
  bool has_extended_classes = false;
};

struct NodeFormat {
  enum class Encoding : std::uint8_t { laz_file, laz_chunk, binary, zstandard };

  Encoding encoding = Encoding::laz_file;
  /// Rounding can take a point this far out of its node.
  double resolution = 0;
  /// For a bare chunk: the start of a LAZ file that would hold it alone, but for the count of points.
  std::array<char, 512> laz_head{};
  /// For `binary` and `zstandard`.
  RecordLayout record;
};

/// A few nodes that one worker decodes together. It is plain data, to be copied between workers.
struct NodeBatch {
  static constexpr std::size_t capacity = 32;
  /// A node is held whole while it is checked.
  static constexpr std::uint32_t most_points_in_node = 10'000'000;

  struct Node {
    NodeKey key;
    std::uint32_t point_count = 0;
    /// Which of the part's pieces holds it, if the part has any.
    std::uint32_t piece = 0;
    /// Within that piece, or else within the part's file. Without a range it is all of it.
    std::optional<ByteRange> range;
  };

  Volume cube;
  NodeFormat format;
  /// Brings heights to the unit that the surveys of one load share.
  double height_factor = 1;
  std::uint32_t size = 0;
  std::array<Node, capacity> nodes{};
};

}  // namespace cairn
