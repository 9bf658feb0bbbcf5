#include <algorithm>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/obstacles/score_output.hpp"

namespace cairn::obstacles {
namespace {

constexpr std::string_view report_style =
#include "score_report.css.inc"
    ;

/// From a crop's lowest ground to its highest.
constexpr auto height_tints = std::to_array<std::string_view>(
    {"#93ab90", "#a3b596", "#b5be9c", "#c7c6a1", "#d5c69f", "#dec49e", "#e6cfae", "#eddcc3", "#f4e9d8", "#fbf6ec"});
constexpr std::size_t max_drawn_cells = 20'000;
constexpr std::size_t max_listed_missing = 20;

/// The cells that pass `is_in`, as one rectangle for each run along a row.
template <class IsIn>
std::string cells_path(GridSize size, IsIn is_in) {
  std::string path;
  for (int row = 0; row < size.rows; ++row) {
    for (int col = 0; col < size.cols; ++col) {
      const int first = col;
      while (col < size.cols && is_in(Cell{col, row})) ++col;
      if (col > first) path += fmt::format("M{0} {1}H{2}v1H{0}", first, row, col);
    }
  }
  return path;
}

/// Bands of height, each laid over those below it, and then the obstacles.
std::string ground_svg(const Exhibit& exhibit) {
  const GridSize size = exhibit.mask.size();
  const auto [low_m, high_m] = std::ranges::minmax(exhibit.height_m.values());
  std::string svg;
  for (double band = 0; const std::string_view tint : height_tints) {
    const double floor_m =
        band == 0 ? -HUGE_VAL : low_m + (high_m - low_m) * band / static_cast<double>(height_tints.size());
    svg += fmt::format(R"(<path fill="{}" d="{}"/>)", tint,
                       cells_path(size, [&](Cell cell) { return exhibit.height_m[cell] > floor_m; }));
    ++band;
  }
  if (exhibit.row.has_obstacles) {
    svg += fmt::format(R"(<path fill="#3a3d47" d="{}"/>)",
                       cells_path(size, [&](Cell cell) { return exhibit.mask[cell] != 0; }));
  }
  return fmt::format(R"svg(<g shape-rendering="crispEdges" transform="translate(-.5 -.5) scale({:g})">{}</g>)svg",
                     static_cast<double>(exhibit.row.side) / size.cols, svg);
}

std::string route_svg(std::span<const Cell> route, std::string_view style) {
  std::string points;
  for (std::size_t at = 0; at < route.size(); at += 1 + route.size() / max_drawn_cells) {
    points += fmt::format("{},{} ", route[at].col, route[at].row);
  }
  return fmt::format(R"(<polyline class="{}" points="{}"/>)", style, points);
}

/// Its size is in hundredths of the scene's side.
std::string marker_svg(Cell cell, int side, std::string_view style, std::string_view letter) {
  return fmt::format(
      R"svg(<g class="{}" transform="translate({} {}) scale({:g})"><circle r="3.6"/><text y="1.6">{}</text></g>)svg",
      style, cell.col, cell.row, side / 100.0, letter);
}

std::string cost_text(std::optional<double> cost) {
  if (!cost) return "no cost";
  return "cost " + (*cost < 1000 ? fmt::format("{:.4g}", *cost) : with_thousands(*cost));
}

std::string exhibit_html(const Score& score, const Exhibit& exhibit) {
  const ScoreRow& row = exhibit.row;
  const Outcome& outcome = row.outcome;
  const auto figure = [&](std::string_view name, std::optional<double> cost, const std::string& routes) {
    return fmt::format(
        R"(<figure><svg viewBox="-.5 -.5 {0} {0}" role="img" aria-label="{1}"><use href="#ground-{2}"/>{3}{4}{5}</svg>)"
        "<figcaption><b>{1}</b>, {6}</figcaption></figure>",
        row.side, name, row.scene, routes, marker_svg(exhibit.ends.start, row.side, "start", "S"),
        marker_svg(exhibit.ends.goal, row.side, "goal", "G"), cost_text(cost));
  };
  const bool is_ok = outcome.status == RouteStatus::ok;
  return fmt::format(
      R"(<article><h3>{}</h3><p>{}</p><svg class="parts"><g id="ground-{}">{}</g></svg>{}{}<p class="{}">{}</p>)"
      "</article>\n",
      xml_text(scene_name(score.scenes[row.scene])), xml_text(row.task()), row.scene, ground_svg(exhibit),
      figure("Yours", outcome.cost,
             route_svg(exhibit.reference, "faint") + route_svg(exhibit.route, "yours") +
                 (outcome.fault ? marker_svg(*outcome.fault, row.side, "fault", "") : "")),
      figure("Reference", outcome.reference_cost, route_svg(exhibit.reference, "reference")),
      is_ok ? "regret" : "failure",
      is_ok ? fmt::format("It costs {:.{}f}% more.", 100 * outcome.regret(), outcome.regret() < 0.01 ? 3 : 1)
            : xml_text(outcome.reason));
}

std::string table_html(const Score& score) {
  std::string html;
  for (const std::vector<std::string>& line : metrics_table(summary_json(score))) {
    const std::string_view tag = html.empty() ? "th" : "td";
    html += "<tr>";
    for (const std::string& field : line) html += fmt::format("<{0}>{1}</{0}>", tag, xml_text(field));
    html += "</tr>\n";
  }
  return fmt::format(R"(<div class="wide" tabindex="0"><table>{}</table></div>)", html);
}

std::string missing_html(const Score& score) {
  if (score.overall.missing == 0) return "";
  std::string items;
  std::size_t listed = 0;
  for (const ScoreRow& row : score.rows) {
    if (row.outcome.status != RouteStatus::missing || ++listed > max_listed_missing) continue;
    items += fmt::format("<li>{} <span>{}</span></li>\n", xml_text(scene_name(score.scenes[row.scene])),
                         xml_text(row.task()));
  }
  if (listed > max_listed_missing)
    items += fmt::format("<li>and {} more</li>", with_thousands(listed - max_listed_missing));
  return fmt::format("<h2>Missing routes</h2>\n<ul>{}</ul>\n", items);
}

}  // namespace

void write_score_html(const Score& score, Sink& sink) {
  sink.write(fmt::format(
      R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Planner score</title>
<style>{}</style>
<h1>Planner score</h1>
<p>Scenes: {}. Tasks: {}.{}</p>
)",
      report_style, with_thousands(score.scenes.size()), with_thousands(score.overall.tasks),
      score.unscored.empty() ? "" : xml_text(fmt::format(" Not scored: {}.", fmt::join(score.unscored, ", ")))));
  for (const std::string& warning : score.warnings) {
    sink.write(fmt::format("<p class=\"warning\">{}</p>\n", xml_text(warning)));
  }
  sink.write(table_html(score));
  sink.write(
      "<p>A route succeeds if it joins the start to the goal, and is valid if it also keeps out of the obstacles. "
      "Regret is its cost over the reference's, less 1, and is 999999 for a route that fails or is missing.</p>\n"
      "<h2>Worst scenes</h2>\n");
  sink.write(score.worst.empty() ? "<p>Every route that was given is as cheap as its reference.</p>\n"
                                 : "<p>Each shows its worst route. Lighter ground is higher, the reference is dotted "
                                   "under your route, and a ring marks where a route fails.</p>\n");
  sink.write("<main>\n");
  for (const Exhibit& exhibit : score.worst) sink.write(exhibit_html(score, exhibit));
  sink.write("</main>\n" + missing_html(score) + "</html>\n");
}

}  // namespace cairn::obstacles
