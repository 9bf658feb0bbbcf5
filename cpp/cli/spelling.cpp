#include "cli/spelling.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"

namespace cairn::cli {
namespace {

/// The fewest letters to add, drop, change, or swap with the next, to turn one word into the other.
std::size_t edit_distance(std::string_view first, std::string_view second) {
  std::vector<std::size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= first.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= second.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (first[i - 1] == second[j - 1] ? 0 : 1)});
      const bool is_swap = i > 1 && j > 1 && first[i - 1] == second[j - 2] && first[i - 2] == second[j - 1];
      if (is_swap) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

Error unknown_command(std::string_view word, const std::vector<std::string>& commands) {
  const std::string typed = lowercase(word);
  const auto distance = [&](const std::string& command) { return edit_distance(typed, command); };
  const std::string& nearest = *std::ranges::min_element(commands, {}, distance);
  const bool is_file = typed.find_first_of("./") != std::string::npos;
  const bool is_near = !is_file && 2 * distance(nearest) <= std::max(typed.size(), nearest.size());
  const std::string advice = is_near ? fmt::format("Did you mean {}?", nearest)
                                     : fmt::format("The commands are {}.", fmt::join(commands, ", "));
  return {ErrorCode::bad_usage, "{} is not a command. {} See cairn --help.", excerpt(word), advice};
}

}  // namespace cairn::cli
