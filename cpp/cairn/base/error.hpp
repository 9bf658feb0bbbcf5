#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace cairn {

enum class ErrorCode : std::uint8_t {
  bad_usage,
  bad_setting,
  bad_waypoints,
  bad_crs,
  file_access,
  unsupported_file,
  corrupt_file,
  no_ground,
  too_large,
  off_terrain,
  undrivable_waypoint,
  no_route,
  internal,
};

/// What programs see of each code, in the order above.
inline constexpr auto error_names = std::to_array<std::string_view>({
    "bad_usage",
    "bad_setting",
    "bad_waypoints",
    "bad_crs",
    "file_access",
    "unsupported_file",
    "corrupt_file",
    "no_ground",
    "too_large",
    "off_terrain",
    "undrivable_waypoint",
    "no_route",
    "internal",
});
static_assert(error_names.size() == static_cast<std::size_t>(ErrorCode::internal) + 1);

/// Every failure of the core. The message is for the user: what is wrong, where, and what to do.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  Error(ErrorCode code, fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)), code(code) {}

  /// The exception being handled, whoever threw it. Call it inside a `catch`.
  static Error current();

  [[nodiscard]] std::string_view name() const { return error_names.at(static_cast<std::size_t>(code)); }

  /// The input was fine, and the answer is no.
  [[nodiscard]] bool is_refusal() const {
    return code == ErrorCode::no_route || code == ErrorCode::undrivable_waypoint;
  }

  Error at_waypoint(std::size_t index) && {
    waypoint = index;
    return std::move(*this);
  }

  Error at_leg(std::size_t index) && {
    leg = index;
    return std::move(*this);
  }

  ErrorCode code;
  std::optional<std::size_t> waypoint;
  std::optional<std::size_t> leg;
};

/// Runs `work`, naming the file in any error that it throws.
template <class Work>
auto in_file(std::string_view name, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (Error& error) {
    // In place, so that the error keeps its type and its details.
    static_cast<std::runtime_error&>(error) = std::runtime_error(fmt::format("{}: {}", name, error.what()));
    throw;
  }
}

}  // namespace cairn
