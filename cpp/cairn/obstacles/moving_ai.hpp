#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cairn/obstacles/routes.hpp"

// The grid benchmarks of the Moving AI Lab, whose cells are 1 apart and whose corners are strict.
namespace cairn::obstacles {

inline constexpr Rules moving_ai_rules{.pixel_size_m = 1, .corners = Corners::strict};
inline constexpr std::size_t max_moving_ai_bytes = 64'000'000;

/// A `.map` file.
Mask read_moving_ai_map(std::string_view text);

struct Scenario {
  Endpoints ends;
  /// The optimum, as the file gives it.
  double listed_length = 0;
};

/// A `.scen` file, for a map of this size.
std::vector<Scenario> read_scenarios(std::string_view text, GridSize size);

/// The length of the shortest route of each, or nothing where there is none. `world` must outlive the job.
Job<std::vector<std::optional<double>>> solve_scenarios(const World& world, std::vector<Scenario> scenarios);

}  // namespace cairn::obstacles
