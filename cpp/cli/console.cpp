#include "cli/console.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

namespace cairn::cli {
namespace {

constexpr std::size_t bar_length = 24;

bool is_terminal() {
  // Under Node `isatty` is always true, so node-setup.js says so through TERM.
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

}  // namespace

ProgressLine::ProgressLine() : is_terminal_(is_terminal()) {}

std::function<void(Progress)> ProgressLine::listener() const {
  return [this](Progress progress) {
    const std::string done(static_cast<std::size_t>(std::clamp(progress.fraction, 0.0, 1.0) * bar_length), '#');
    show(fmt::format("[{:<{}}] {} {:.0f}%", done, bar_length, progress.stage, 100 * progress.fraction));
  };
}

void ProgressLine::show(const std::string& text) const {
  if (is_terminal_) std::ignore = std::fputs(("\r\x1b[K" + text).c_str(), stderr);
}

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "Warning: {}\n", warning);
}

}  // namespace cairn::cli
