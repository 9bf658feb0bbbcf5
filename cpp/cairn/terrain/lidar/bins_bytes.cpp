// Carries bins between workers.

#include <utility>

#include "cairn/base/error.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/terrain/lidar/bins.hpp"

namespace cairn {
namespace {

template <class T>
void append(std::string& bytes, const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string_view consume_bytes(std::string_view& bytes, std::size_t size) {
  if (bytes.size() < size) throw Error(ErrorCode::internal, "A worker's result is cut short.");
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

template <class T>
T consume(std::string_view& bytes) {
  return value_at<T>(consume_bytes(bytes, sizeof(T)), 0);
}

template <class T>
void append_list(std::string& bytes, const std::vector<T>& values) {
  append(bytes, values.size());
  bytes.append(bytes_of(values));
}

template <class T>
std::vector<T> consume_list(std::string_view& bytes) {
  const auto count = consume<std::size_t>(bytes);
  return values_in<T>(consume_bytes(bytes, count * sizeof(T)));
}

template <class Bin>
void append_blocks(std::string& bytes, const Blocks<Bin>& bins) {
  append(bytes, bins.blocks.size());
  for (const auto& [corner, block] : bins.blocks) {
    append(bytes, corner);
    append_list(bytes, block.bins);
  }
}

template <class Bin>
void consume_blocks(std::string_view& bytes, Blocks<Bin>& bins) {
  for (auto count = consume<std::size_t>(bytes); count > 0; --count) {
    const auto corner = consume<Cell>(bytes);
    bins.blocks.emplace_hint(bins.blocks.end(), corner, typename Blocks<Bin>::Block{consume_list<Bin>(bytes)});
  }
}

}  // namespace

std::string PointBins::to_bytes() const {
  constexpr std::size_t room_for_counts = 64;
  std::size_t size = sizeof totals + 2 * room_for_counts + bytes_of(cloud).size();
  for_each_layer([&](auto layer) {
    for (const auto& [corner, block] : (this->*layer).blocks) size += room_for_counts + bytes_of(block.bins).size();
  });
  for (const auto& [corner, block] : nodes.blocks) size += room_for_counts + bytes_of(block.points).size();
  std::string bytes;
  bytes.reserve(size);
  append(bytes, totals);
  for_each_layer([&](auto layer) { append_blocks(bytes, this->*layer); });
  append_list(bytes, cloud);
  append_list(bytes, losses.footprints);
  append(bytes, losses.code);
  append_list(bytes, std::vector(losses.cause.begin(), losses.cause.end()));
  for (const auto& [corner, block] : nodes.blocks) {
    append(bytes, corner);
    append_list(bytes, block.points);
  }
  return bytes;
}

PointBins PointBins::from_bytes(std::string_view bytes) {
  PointBins bins{.totals = consume<PointTotals>(bytes)};
  for_each_layer([&](auto layer) { consume_blocks(bytes, bins.*layer); });
  bins.cloud = consume_list<LasPoint>(bytes);
  bins.losses = {consume_list<Box>(bytes), consume<ErrorCode>(bytes), std::string(bytes_of(consume_list<char>(bytes)))};
  while (!bytes.empty()) {
    const auto corner = consume<Cell>(bytes);
    bins.nodes.blocks[corner].points = consume_list<NodeBins::Point>(bytes);
  }
  return bins;
}

}  // namespace cairn
