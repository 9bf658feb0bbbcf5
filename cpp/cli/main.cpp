#include <algorithm>

#include "cairn/base/detailed_error.hpp"
#include "cli/http.hpp"
#include "cli/program.hpp"

namespace cairn::cli {

namespace {

ExitStatus run_command(std::span<char*> words, bool wants_json) {
  Program program(wants_json);
  add_route_commands(program);
  add_field_commands(program);
  add_stress_command(program);
  add_surveys_command(program);
  add_obstacle_commands(program);
  add_scenario_commands(program);
  add_maze_commands(program);
  return program.run(words);
}

ExitStatus report_failure(const Error& error, bool wants_json) {
  fmt::print(stderr, "Error: {}\n", error.what());
  Json json = error_json(error);
  if (dynamic_cast<const DownloadError*>(&error) != nullptr) json["error"]["code"] = "download_failed";
  if (wants_json) fmt::print("{}\n", to_text(json));
  return error.is_refusal() ? answer_is_no : bad_input;
}

}  // namespace
}  // namespace cairn::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only if the error itself cannot be printed.
int main(int count, char** arguments) {
  const std::span words(arguments, static_cast<std::size_t>(count));
  // Looked for by hand, since a usage error has to honour it too.
  const bool wants_json = std::ranges::any_of(words, [](std::string_view word) { return word == "--json"; });
  try {
    return cairn::cli::run_command(words, wants_json);
  } catch (const cairn::cli::DownloadError& error) {
    return cairn::cli::report_failure(error, wants_json);
  } catch (const std::exception&) {
    return cairn::cli::report_failure(cairn::DetailedError::current(), wants_json);
  }
}
