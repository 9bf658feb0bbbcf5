#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include <CLI/CLI.hpp>

#include "cairn/base/json.hpp"
#include "cli/terrain.hpp"

namespace cairn::cli {

enum ExitStatus : std::uint8_t { done = 0, answer_is_no = 1, bad_input = 2 };

struct Command {
  const char* name;
  const char* summary;
  /// Gives what `--json` prints.
  std::function<Json()> work;
  /// The same, for people.
  std::function<std::string(const Json&)> report;
  /// Whether a result means exit status 1. Without it, none does.
  std::function<bool(const Json&)> is_no;
};

class Program {
 public:
  explicit Program(bool wants_json);

  /// Returns the command, to be given options. What they fill in must live as long as `command.work`.
  CLI::App& add(Command command);
  [[nodiscard]] bool wants_json() const { return wants_json_; }
  ExitStatus run(std::span<char*> words);

 private:
  CLI::App app_;
  bool wants_json_;
  ExitStatus status_ = done;
};

void add_outputs(CLI::App& command, std::vector<std::string>& paths, const std::string& summary);

/// `TERRAIN...`, and the options that say how to read it.
void add_terrain_options(CLI::App& command, TerrainArguments& terrain);

// Each is in a file of its own.
void add_route_commands(Program& program);
void add_field_commands(Program& program);
void add_stress_command(Program& program);
void add_surveys_command(Program& program);
void add_obstacle_commands(Program& program);
void add_scenario_commands(Program& program);
void add_maze_commands(Program& program);

}  // namespace cairn::cli
