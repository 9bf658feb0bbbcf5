#include <list>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/obstacles/score_output.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"
#include "cli/obstacle_commands.hpp"
#include "cli/report.hpp"

namespace cairn::cli {
namespace {

using ScoreWriter = void (*)(const obstacles::Score&, Sink&);

ScoreWriter score_writer_for(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == "csv") return obstacles::write_score_csv;
  if (extension == "json") return obstacles::write_score_json;
  if (extension == "html") return obstacles::write_score_html;
  throw Error(ErrorCode::bad_usage, "{} cannot be written: rows go in .csv or .json, and the report in .html.", path);
}

obstacles::Selection selection_of(const ScoreArguments& arguments) {
  obstacles::Selection selection{.side = arguments.size};
  if (arguments.splits) selection.splits = obstacles::read_names("split", *arguments.splits);
  if (arguments.indices) selection.indices = obstacles::read_indices(*arguments.indices);
  if (arguments.solvers) selection.solvers = obstacles::read_names("solver", *arguments.solvers);
  return selection;
}

}  // namespace

Json score(const ScoreArguments& arguments) {
  const obstacles::Selection selection = selection_of(arguments);
  for (const std::string& path : arguments.output_paths) {
    // A path that cannot be written fails now, and not after the last scene.
    score_writer_for(path);
    const FileSink probe(path);
  }
  const DiskTree scene_files({arguments.scenes_folder});
  const DiskTree route_files({arguments.routes_folder});
  const obstacles::Score found = run_with_progress(obstacles::score(scene_files, route_files, selection));

  std::list<FileSink> files;
  for (const std::string& path : arguments.output_paths) score_writer_for(path)(found, files.emplace_back(path));
  for (FileSink& file : files) file.commit();

  warn(found.failures);
  warn(found.warnings);
  Json json = obstacles::summary_json(found);
  json["files"] = arguments.output_paths;
  return json;
}

std::string score_report(const Json& score) {
  const std::vector<std::vector<std::string>> table = obstacles::metrics_table(score);
  std::vector<std::size_t> widths(table.front().size());
  for (const std::vector<std::string>& line : table) {
    std::ranges::transform(line, widths, widths.begin(),
                           [](const std::string& field, std::size_t width) { return std::max(field.size(), width); });
  }
  std::string report;
  for (const std::vector<std::string>& line : table) {
    report += fmt::format("{:<{}}", line.front(), widths.front());
    for (std::size_t at = 1; at < line.size(); ++at) report += fmt::format("  {:>{}}", line[at], widths[at]);
    report += '\n';
  }
  const auto unscored = score["unscored"].get<std::vector<std::string>>();
  if (!unscored.empty()) report += fmt::format("Not scored: {}\n", fmt::join(unscored, ", "));
  return report + files_report(score);
}

}  // namespace cairn::cli
