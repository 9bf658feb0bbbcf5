#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cairn/floorplan/source.hpp"

namespace cairn::variation {

struct Entry;

/// A YAML value, typed as PyYAML types it. Copies share their lists and maps, which never change.
class Value {
 public:
  using List = std::vector<Value>;
  /// In the order written.
  using Map = std::vector<Entry>;
  using Scalar = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

  Value() = default;
  explicit Value(Scalar scalar);
  explicit Value(List items);
  explicit Value(Map entries);

  /// Null unless the value is of that kind.
  template <class T>
  [[nodiscard]] const T* scalar() const {
    return std::get_if<T>(&scalar_);
  }
  [[nodiscard]] const List* list() const { return list_.get(); }
  [[nodiscard]] const Map* map() const { return map_.get(); }
  [[nodiscard]] bool is_null() const { return !list_ && !map_ && scalar<std::monostate>() != nullptr; }

  /// Null unless this is a map in which the key has a value.
  [[nodiscard]] const Value* find(std::string_view key) const;
  /// A finite number, or text that spells one: PyYAML takes 1e3 for text.
  [[nodiscard]] std::optional<double> number() const;
  /// About how much memory it would fill if nothing were shared.
  [[nodiscard]] double weight_bytes() const { return weight_bytes_; }

  /// Where it was written, if it was.
  Place place;

 private:
  Scalar scalar_;
  std::shared_ptr<const List> list_;
  std::shared_ptr<const Map> map_;
  double weight_bytes_ = 0;
};

struct Entry {
  std::string key;
  Value value;
};

const Value* find_in(const Value::Map& map, std::string_view key);
double weight_bytes_of(const Value::Map& map);

/// Each key once, in its first place and with its last value.
Value::Map merged(const Value::Map& entries);

/// The first document of a YAML file.
Value read_value(const FileTree& files, const FileName& name);

/// What a scalar without quotes stands for. Nothing for a whole number of more than 64 bits.
std::optional<Value::Scalar> resolve_plain(std::string_view text);

/// In block style.
std::string to_yaml(const Value::Map& map);

/// As Python's `str` writes it.
std::string python_text(double number);

}  // namespace cairn::variation
