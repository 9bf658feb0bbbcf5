#include "cairn/obstacles/score_output.hpp"

#include "cairn/base/text.hpp"
#include "cairn/base/utf8.hpp"
#include "cairn/files/quoting.hpp"

namespace cairn::obstacles {
namespace {

Json number_or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json separation_json(const std::optional<Separation>& path) {
  return {{"path_assd", path ? Json(path->assd) : Json()},
          {"path_hausdorff_p95", path ? Json(path->hausdorff_p95) : Json()}};
}

Json metrics_json(const Metrics& metrics) {
  Json json = {{"tasks", metrics.tasks},
               {"missing", metrics.missing},
               {"success_rate", metrics.success_rate},
               {"obstacle_violation_rate", metrics.obstacle_violation_rate},
               {"valid_rate", metrics.valid_rate},
               {"cost_regret_median", metrics.cost_regret_median},
               {"cost_regret_p90", metrics.cost_regret_p90}};
  json.update(separation_json(metrics.path));
  return json;
}

Json row_json(const Score& score, const ScoreRow& row) {
  const ScenePaths& scene = score.scenes[row.scene];
  Json json = {{"scene", scene_name(scene)}, {"split", scene.size_and_split().second},
               {"size", row.side},           {"index", scene.index},
               {"solver", row.solver},       {"variant", variant_name(row.has_obstacles)}};
  json.update(outcome_json(row.outcome));
  return json;
}

std::vector<std::string> metrics_line(std::string name, const Json& metrics) {
  const auto count = [&](const char* key) { return with_thousands(metrics[key].get<double>()); };
  const auto percent = [&](const char* key) {
    // A few are not none, and nearly all are not all.
    const double share = metrics[key].get<double>();
    return fmt::format("{:.1f}%", share > 0 && share < 1 ? std::clamp(100 * share, 0.1, 99.9) : 100 * share);
  };
  const auto figure = [&](const char* key) {
    if (metrics[key].is_null()) return std::string("-");
    const double value = std::max(metrics[key].get<double>(), 0.0);
    return fmt::format("{:.{}f}", value, value < 100 ? 4 : 0);
  };
  return {std::move(name),
          count("tasks"),
          percent("success_rate"),
          percent("obstacle_violation_rate"),
          percent("valid_rate"),
          count("missing"),
          figure("cost_regret_median"),
          figure("cost_regret_p90"),
          figure("path_assd"),
          figure("path_hausdorff_p95")};
}

}  // namespace

Json outcome_json(const Outcome& outcome) {
  Json json = {{"status", status_name(outcome.status)},
               {"success", outcome.connects()},
               {"obstacle_violation", outcome.violates},
               {"cost", number_or_null(outcome.cost)},
               {"reference_cost", number_or_null(outcome.reference_cost)},
               {"cost_regret", outcome.regret()}};
  json.update(separation_json(outcome.path));
  json["reason"] = outcome.reason;
  return json;
}

Json summary_json(const Score& score) {
  Json json = {{"scenes", score.scenes.size()}};
  json.update(metrics_json(score.overall));
  for (const auto& [task, metrics] : score.by_solver) json["by_solver"][task] = metrics_json(metrics);
  for (const auto& [name, metrics] : score.by_split) json["by_split"][name] = metrics_json(metrics);
  json["unscored"] = score.unscored;
  json["warnings"] = score.failures;
  for (const std::string& warning : score.warnings) json["warnings"].push_back(warning);
  return json;
}

// A row at a time, since there may be millions.
void write_score_json(const Score& score, Sink& sink) {
  const std::string summary = to_text(summary_json(score));
  sink.write(summary.substr(0, summary.rfind('}')) + R"(,"rows":[)");
  for (const ScoreRow& row : score.rows) {
    sink.write((&row == &score.rows.front() ? "\n" : ",\n") + to_text(row_json(score, row)));
  }
  sink.write("\n]}\n");
}

void write_score_csv(const Score& score, Sink& sink) {
  const auto write_line = [&](const Json& row, auto field_of) {
    std::string line;
    for (const auto& entry : row.items()) line += field_of(entry) + ",";
    line.pop_back();
    sink.write(line + "\r\n");
  };
  write_line(row_json(score, score.rows.front()), [](const auto& entry) { return entry.key(); });
  for (const ScoreRow& row : score.rows) {
    write_line(row_json(score, row), [](const auto& entry) {
      const Json& value = entry.value();
      if (value.is_string()) return csv_field(decode_utf8(value.get<std::string>()));
      return value.is_null() ? std::string() : to_text(value);
    });
  }
}

std::vector<std::vector<std::string>> metrics_table(const Json& summary) {
  std::vector<std::vector<std::string>> table{
      {"", "Tasks", "Success", "Violation", "Valid", "Missing", "Regret p50", "Regret p90", "ASSD", "Hausdorff"}};
  for (const auto& entry : summary["by_solver"].items()) table.push_back(metrics_line(entry.key(), entry.value()));
  if (summary["by_split"].size() > 1) {
    for (const auto& entry : summary["by_split"].items()) {
      table.push_back(metrics_line("Split " + entry.key(), entry.value()));
    }
  }
  table.push_back(metrics_line("All", summary));
  return table;
}

}  // namespace cairn::obstacles
