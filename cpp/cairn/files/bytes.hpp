#pragma once

#include <bit>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cairn {

static_assert(std::endian::native == std::endian::little, "Binary files are written as the values lie in memory.");

/// A view of plain values as they lie in memory.
template <std::ranges::contiguous_range Values>
std::string_view bytes_of(const Values& values) {
  using Value = std::ranges::range_value_t<Values>;
  static_assert(std::is_trivially_copyable_v<Value>);
  return {reinterpret_cast<const char*>(std::ranges::data(values)), std::ranges::size(values) * sizeof(Value)};
}

/// The reverse, as a copy. Bytes left over are dropped.
template <class Value>
std::vector<Value> values_in(std::string_view bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Value));
  return values;
}

/// Zero beyond the end.
template <class Value>
Value value_at(std::string_view bytes, std::size_t offset) {
  Value value{};
  if (offset + sizeof value <= bytes.size()) bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

}  // namespace cairn
