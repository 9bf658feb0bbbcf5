#include "cli/spelling.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "cairn/base/edit_distance.hpp"
#include "cairn/base/text.hpp"

namespace cairn::cli {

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
