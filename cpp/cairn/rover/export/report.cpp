// One HTML file that needs no other: the map, the profile, the legs and whatever the reader should be warned of.
#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/rover/export/report_parts.hpp"
#include "cairn/rover/export/writers.hpp"

namespace cairn::writers {
namespace {

constexpr std::string_view style =
#include "report.css.inc"
    ;
constexpr std::string_view script =
#include "report.js.inc"
    ;

std::vector<std::string> leg_row(std::string name, const Measures& measures) {
  return {std::move(name),
          fmt::format("{:.0f} m", measures.length_m),
          fmt::format("{:.1f} m", measures.climb_m),
          fmt::format("{:.1f}°", std::max(measures.max_climb_deg, measures.max_descent_deg)),
          fmt::format("{:.1f}°", measures.max_side_tilt_deg),
          fmt::format("{:.2f} m", measures.margin_m),
          minutes_and_seconds(measures.time_s)};
}

std::string legs_table(const Route& route) {
  Rows rows;
  for (std::size_t leg = 0; leg < route.legs.size(); ++leg)
    rows.push_back(leg_row(stop_name(route, leg) + " to " + stop_name(route, leg + 1), route.legs[leg].measures));
  return table({"Leg", "Length", "Climb", "Pitch", "Side tilt", "Margin", "Time"}, rows,
               {leg_row("Total", route.measures)});
}

std::string rows_html(const Rows& rows) {
  std::string html;
  for (const std::vector<std::string>& cells : rows) {
    html += R"(<tr><th scope="row">)" + xml_text(cells.front()) + "</th>";
    for (const std::string& cell : std::span(cells).subspan(1)) html += "<td>" + xml_text(cell) + "</td>";
    html += "</tr>\n";
  }
  return html;
}

std::string describe_narrow(const Narrow& narrow) {
  return fmt::format("From {:.0f} m along, for {}, at {}: {:.2f} m of margin from {}.", narrow.along_m.low,
                     describe_distance(narrow.along_m.size()), describe(narrow.position), narrow.margin_m,
                     words_for(narrow.hazard).phrase);
}

/// One for each survey, however many files it has.
std::vector<std::string> credit_lines(const Site& site) {
  std::vector<std::string> lines;
  for (const SiteSource& source : site.facts.sources) {
    const std::string line = source.name + (source.name.empty() || source.credit.empty() ? "" : ": ") + source.credit;
    if (!line.empty() && std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  return lines;
}

std::string notes(const Site& site, const Route& route) {
  std::vector<std::string> faults;
  faults.reserve(route.violations.size());
  for (const Violation& violation : route.violations) faults.push_back(violation.message);
  std::vector<std::string> narrows;
  narrows.reserve(route.narrow.size());
  for (const Narrow& narrow : route.narrow) narrows.push_back(describe_narrow(narrow));
  std::vector<std::string> spots;
  spots.reserve(route.worst.size());
  for (const Spot& spot : route.worst) spots.push_back(describe(spot));
  std::vector<std::string> warnings = site.facts.warnings;
  warnings.insert(warnings.end(), route.warnings.begin(), route.warnings.end());
  return list_section("Violations", faults) + list_section("Narrow stretches", narrows) +
         list_section("Worst spots", spots) + list_section("Warnings", warnings) +
         list_section("Sources", credit_lines(site));
}

}  // namespace

std::string table(const std::vector<std::string>& headings, const Rows& rows, const Rows& totals) {
  std::string head;
  for (const std::string& heading : headings) head += "<th>" + xml_text(heading) + "</th>";
  return fmt::format("<table><thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody><tfoot>{}</tfoot></table>", head,
                     rows_html(rows), rows_html(totals));
}

std::string list_section(std::string_view title, const std::vector<std::string>& sentences) {
  std::string items;
  for (const std::string& sentence : sentences) items += "<li>" + xml_text(sentence) + "</li>\n";
  return items.empty() ? "" : fmt::format("<h2>{}</h2>\n<ul>\n{}</ul>\n", title, items);
}

std::string stop_name(const Route& route, std::size_t stop) {
  return fmt::format("{} ({})", route.order.at(stop) + 1, label_of(route, stop));
}

std::string describe(const Spot& spot) {
  return fmt::format("Worst {}: {:.1f}° against a limit of {:g}°, {:.0f} m along, at {}.",
                     replace_all(spot.kind, "_", " "), spot.value_deg, spot.limit_deg, spot.distance_m,
                     describe(spot.position));
}

void report(const Exportable& subject, Sink& sink) {
  const Route& route = *subject.route;
  const Site& site = subject.graph.surface().site();
  const Rover& rover = subject.graph.surface().rover();
  sink.write(fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Route on {site}</title>
<style>{style}</style>
</head>
<body>
<h1>Route on {site}</h1>
<p>For a rover {width:g} m wide that may climb {climb:g}°, descend {descent:g}°, tilt {side:g}° sideways and mount a step of {step:g} m. It wants {wanted:g} m of margin on each side. Made with Cairn.</p>
<dl><div><dt>Length</dt><dd>{length}</dd></div><div><dt>Time</dt><dd>{time}</dd></div><div><dt>Worst side tilt</dt><dd>{tilt:.1f}°</dd></div><div><dt>Least margin</dt><dd>{margin:.2f} m</dd></div><div><dt>Violations</dt><dd>{faults}</dd></div></dl>
{map}
<h2>Profile</h2>
{profile}
<h2>Legs</h2>
{legs}
{notes}<script type="module">{script}</script>
</body>
</html>
)",
      fmt::arg("site", xml_text(site.facts.name)), fmt::arg("style", style), fmt::arg("width", rover.width_m),
      fmt::arg("climb", rover.max_climb_deg), fmt::arg("descent", rover.max_descent_deg),
      fmt::arg("side", rover.max_side_tilt_deg), fmt::arg("step", rover.max_step_m),
      fmt::arg("wanted", rover.wanted_margin_m()), fmt::arg("margin", route.measures.margin_m),
      fmt::arg("length", describe_distance(route.measures.length_m)),
      fmt::arg("time", minutes_and_seconds(route.measures.time_s)), fmt::arg("tilt", route.measures.max_side_tilt_deg),
      fmt::arg("faults", route.violations.size()), fmt::arg("map", map_figure(subject, route)),
      fmt::arg("profile", profile_figures(route)), fmt::arg("legs", legs_table(route)),
      fmt::arg("notes", field_sections(subject, route) + notes(site, route)), fmt::arg("script", script)));
}

}  // namespace cairn::writers
