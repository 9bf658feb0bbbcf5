#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/variation/value.hpp"

namespace cairn::variation {

enum class Sign : std::uint8_t { any, not_negative, positive };

/// A value under the key that it was given by, to be read as one kind of thing or refused.
struct Setting {
  std::string key;
  Value value;

  [[nodiscard]] double number(Sign sign = Sign::any) const;
  [[nodiscard]] std::int64_t whole(std::int64_t least, std::int64_t most) const;
  /// Not empty.
  [[nodiscard]] std::string text() const;
  /// Relative to the file that names it.
  [[nodiscard]] FileName file() const;
  /// The items of a list that is not empty, or else the one value.
  [[nodiscard]] std::vector<Setting> each() const;
  [[nodiscard]] std::vector<double> numbers(Sign sign) const;

  /// "<key> must be <wanted>, not <what it is>."
  [[nodiscard]] DetailedError must_be(std::string_view wanted) const;
};

/// A map of settings, which notes the keys that it is asked for so that it can name any other.
class Settings {
 public:
  explicit Settings(const Setting& map);

  [[nodiscard]] const std::string& owner() const { return map_.key; }
  [[nodiscard]] const Place& place() const { return map_.value.place; }

  std::optional<Setting> find(std::string_view key);
  Setting get(std::string_view key);
  Setting get(std::string_view key, Value::Scalar fallback);
  /// Of a list that may be empty or left out.
  std::vector<Setting> items(std::string_view key);
  /// Refuses two keys that exclude each other.
  void require_not_both(std::string_view first, std::string_view second);

  /// Call these last.
  void refuse_other_keys() const;
  void warn_of_other_keys(Remarks& warnings) const;

 private:
  [[nodiscard]] Remarks other_keys() const;

  Setting map_;
  std::vector<std::string> asked_;
};

}  // namespace cairn::variation
