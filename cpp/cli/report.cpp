#include "cli/report.hpp"

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/files/numerals.hpp"
#include "cli/field_report.hpp"

namespace cairn::cli {
namespace {

std::string datum_text(const Json& datum) {
  const Json& accuracy_m = datum["accuracy_m"];
  if (accuracy_m == 0) return text(datum["operation"]);
  return text(datum["operation"]) +
         (accuracy_m.is_null() ? ", of unknown accuracy" : fmt::format(", good to {:g} m", number(accuracy_m)));
}

std::string leg_row(const std::string& name, const Json& leg) {
  return fmt::format("{:<9}{:>7.0f} m{:>7.1f} m{:>8.1f}°{:>11.1f}°{:>7.1f} m{:>9}{:>10.1f}\n", name,
                     number(leg["length_m"]), number(leg["climb_m"]),
                     std::max(number(leg["max_climb_deg"]), number(leg["max_descent_deg"])),
                     number(leg["max_side_tilt_deg"]), std::floor(10 * number(leg["margin_m"])) / 10,
                     minutes_and_seconds(number(leg["time_s"])), number(leg["cost"]));
}

}  // namespace

std::string download_report(const Json& size) {
  const std::string points =
      size["points"].is_null() ? "" : ", with " + with_thousands(number(size["points"])) + " points";
  return fmt::format("The download is {}{:.2f} MB{}.\n", size["is_estimate"].get<bool>() ? "about " : "",
                     number(size["bytes"]) / 1e6, points);
}

std::string site_report(const Json& site) {
  std::string report = text(site["name"]) + "\n";
  const auto add = [&](std::string_view name, const std::string& value) {
    report += fmt::format("  {:<9}{}\n", name, value);
  };
  if (site["center"].is_null()) {
    const Json& outline = site["outline"];
    add("CRS", "none (a local frame)");
    add("Extent", fmt::format("x {:.10g} to {:.10g}, y {:.10g} to {:.10g}", number(outline[0]["x"]),
                              number(outline[2]["x"]), number(outline[0]["y"]), number(outline[2]["y"])));
  } else {
    add("Centre", fmt::format("{:.6f}, {:.6f}", number(site["center"]["lat"]), number(site["center"]["lon"])));
    add("CRS", text(site["crs"]) + (site["crs"] == site["crs_name"] ? "" : ", " + text(site["crs_name"])));
    add("Datum", datum_text(site["datum"]));
  }
  add("Size", fmt::format("{} east by {} north", describe_distance(number(site["size_m"][0])),
                          describe_distance(number(site["size_m"][1]))));
  add("Heights", fmt::format("{:.1f} to {:.1f} m", number(site["height_m"][0]), number(site["height_m"][1])));
  add("Ground", fmt::format("{} by {} cells of {:.2f} by {:.2f} m, {:.0f}% known", number(site["cells"][0]),
                            number(site["cells"][1]), number(site["cell_m"][0]), number(site["cell_m"][1]),
                            100 * number(site["known_share"])));
  if (const Json& points = site["points"]; !points.is_null()) {
    const double spacing_m = number(points["ground_spacing_m"]);
    add("Points", fmt::format("{}: {} ground, {:.{}f} m apart; {} dropped", with_thousands(number(points["total"])),
                              with_thousands(number(points["ground"])), spacing_m, spacing_m < 0.2 ? 2 : 1,
                              with_thousands(number(points["dropped"]))));
    if (!points["noise_m"].is_null() && !points["smallest_step_m"].is_null()) {
      add("Noise", fmt::format("{:.1f} cm; the smallest step that shows is {:.2f} m", 100 * number(points["noise_m"]),
                               number(points["smallest_step_m"])));
    }
  }
  for (const Json& assumption : site["assumptions"]) add("Assumed", text(assumption));
  if (const Json& nodes = site["nodes"]; !nodes.is_null()) add("Nodes", with_thousands(number(nodes["count"])));
  if (const Json& mission = site["mission"]; !mission.is_null()) {
    add("Mission", fmt::format("waypoints: {}; no-go zones: {}", mission["waypoints"].size(), mission["zones"].size()));
  }
  if (const Json& friction = site["friction"]; !friction.is_null())
    add("Friction", fmt::format("{}, up to {:.3g}", text(friction["name"]), number(friction["max_factor"])));
  if (const Json& track = site["track"]; !track.is_null())
    add("Track", fmt::format("{}, of {} points", text(track["name"]), with_thousands(track["points"].size())));
  return site.contains("files") ? report + files_report(site) : report;
}

std::string route_report(const Json& route) {
  std::string report = fmt::format("{:<9}{:>9}{:>9}{:>9}{:>12}{:>9}{:>9}{:>10}\n", "Leg", "Length", "Climb", "Pitch",
                                   "Side tilt", "Margin", "Time", "Cost");
  for (const Json& leg : route["legs"]) {
    report += leg_row(fmt::format("{} to {}", number(leg["from"]) + 1, number(leg["to"]) + 1), leg);
  }
  report += leg_row("Total", route);
  if (route["order_method"] == "exact")
    report +=
        route.contains("budget") ? "No other choice is worth more in the time.\n" : "No other order is cheaper.\n";
  return report + field_run_report(route) + fmt::format("The route has {} points.\n", route["points"].size()) +
         files_report(route);
}

std::string check_report(const Json& audit) {
  std::string report;
  for (const Json& violation : audit["violations"]) report += text(violation["message"]) + "\n";
  const std::size_t count = audit["violations"].size();
  return report +
         fmt::format(
             "{} over {}. The worst pitch is {:.1f}° and the worst side tilt {:.1f}°. The least margin is {:.2f} m.\n",
             count == 0 ? "Passed: no violations" : fmt::format("Failed: {} violation{}", count, count == 1 ? "" : "s"),
             describe_distance(number(audit["length_m"])),
             std::max(number(audit["max_climb_deg"]), number(audit["max_descent_deg"])),
             number(audit["max_side_tilt_deg"]), number(audit["margin_m"])) +
         field_run_report(audit) + files_report(audit);
}

std::string simulation_report(const Json& simulation) {
  // Rounded up, so that one run in a thousand is not none.
  const auto percent = [](const Json& share) { return std::ceil(round_to(100 * number(share), 1e6)); };
  std::string report;
  for (const Json& breach : simulation["breaches"]) {
    report += fmt::format("In {:.0f}% of the runs: {}\n", percent(breach["share"]), text(breach["message"]));
  }
  return report +
         fmt::format(
             "{:.0f}% of {} runs with {} broke a limit. The rover strayed up to {:.2f} m, and took {} on "
             "average.\n{}\n",
             percent(simulation["breach_share"]), with_thousands(number(simulation["runs"])),
             simulation["follower"] == "px4" ? "PX4" : "ArduPilot", number(simulation["max_cross_track_m"]),
             minutes_and_seconds(number(simulation["mean_time_s"])), text(simulation["note"])) +
         files_report(simulation);
}

std::string crs_report(const Json& found) {
  std::string report;
  for (const Json& entry : found["systems"]) {
    report += fmt::format("{:<12}{}\n", text(entry["code"]), text(entry["name"]));
  }
  return report.empty() ? "No coordinate system matches.\n" : report;
}

std::string files_report(const Json& written) {
  std::string report;
  for (const Json& path : written["files"]) report += fmt::format("Wrote {}\n", text(path));
  return report;
}

}  // namespace cairn::cli
