#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/json.hpp"

namespace cairn {

/// The keys of one kind of object.
struct Keys {
  /// For messages: "a waypoint".
  std::string_view owner;
  /// Those that it acts on.
  std::vector<std::string_view> settings;
  /// Those that it may have besides, such as the keys of a result that is passed back in.
  std::vector<std::string_view> others;
  /// For an entry of a list, to which programs often add keys such as `order` and `width`. Only a rover setting under
  /// its full name then counts as misplaced.
  bool is_entry = false;
  /// Of the error for a near miss.
  ErrorCode code = ErrorCode::bad_usage;
};

/// Sees that no limit is dropped in silence. A key that is a near miss of a setting, or a setting that belongs
/// somewhere else, is refused. Any other may be the caller's own, and gets a warning.
class KeyCheck {
 public:
  /// Throws `bad_usage` or `bad_setting`, naming the key and the right one.
  void check(const Json& object, const Keys& keys);
  /// The same, and gives the object without the keys that it warned of.
  Json known(const Json& object, const Keys& keys);

  /// One for each key, however often it was met.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::set<std::pair<std::string_view, std::string>> warned_;
  std::vector<std::string> warnings_;
};

const Keys& mission_keys();

}  // namespace cairn
