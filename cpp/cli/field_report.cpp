#include "cli/field_report.hpp"

#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/rover/json.hpp"
#include "cli/report.hpp"

namespace cairn::cli {
namespace {

std::string clock_of(const Json& time_s) { return time_s.is_null() ? "-" : minutes_and_seconds(number(time_s)); }
std::string metres_of(const Json& length_m) { return describe_distance(number(length_m)); }

std::string numbered(const Json& index, const Json& label) {
  return std::string(trim(fmt::format("{} {}", number(index) + 1, replace_all(text(label), "\n", " "))));
}

std::string stops_table(const Json& route) {
  const Json& stops = route["stops"];
  const auto is_plain = [](const Json& stop) { return !stop.contains("search") && stop["wait_s"] == 0; };
  if (!route.contains("budget") && std::ranges::all_of(stops, is_plain)) return "";
  std::string table = fmt::format("{:<24}{:>9}{:>9}{:>9}{:>9}\n", "Stop", "Arrival", "Wait", "Search", "Covered");
  for (std::size_t index = 1; index < stops.size(); ++index) {
    const Json& stop = stops[index];
    const Json search = stop.value("search", Json());
    table += fmt::format(
        "{:<24.23}{:>9}{:>9}{:>9}{:>9}\n", numbered(route["order"][index], stop["label"]), clock_of(stop["arrival_s"]),
        stop["wait_s"] == 0 ? "-" : clock_of(stop["wait_s"]), search.is_null() ? "-" : clock_of(search["time_s"]),
        search.is_null() ? "-" : fmt::format("{:.1f}%", std::floor(1000 * number(search["covered_share"])) / 10));
  }
  return table;
}

std::string budget_lines(const Json& route) {
  const Json& budget = route["budget"];
  std::vector<std::string> dropped;
  for (const Json& target : budget["dropped"]) dropped.push_back(numbered(target["waypoint"], target["label"]));
  return fmt::format("It takes {} of {}, for a value of {:g}. {}.\n", clock_of(route["time_s"]),
                     clock_of(budget["time_s"]), number(budget["value"]),
                     dropped.empty() ? "No target was dropped" : "Dropped: " + list_some(dropped));
}

std::string contact_lines(const Json& contact) {
  if (contact["dark"].empty()) return "The whole route is in radio contact.\n";
  std::vector<std::string> numbers;
  for (const Json& index : contact["dark_waypoints"]) numbers.push_back(fmt::format("{}", number(index) + 1));
  const std::string at = fmt::format(", and at waypoint{} {}", numbers.size() == 1 ? "" : "s", list_some(numbers));
  const std::string lines =
      fmt::format("Out of radio contact: {}{}.\n", metres_of(contact["dark_m"]), numbers.empty() ? "" : at);
  if (!contact.contains("relay")) return lines + "No one relay on drivable ground would help.\n";
  const Json& relay = contact["relay"];
  return lines + fmt::format("A {:g} m relay at {} would cover {} of that.\n", number(relay["mast_m"]),
                             describe(position_from_json(relay)), metres_of(relay["covered_m"]));
}

}  // namespace

std::string field_run_report(const Json& route) {
  std::string report = stops_table(route);
  if (route.contains("budget")) report += budget_lines(route);
  if (number(route["soft_m"]) > 0) report += fmt::format("On soft ground: {}.\n", metres_of(route["soft_m"]));
  if (route.contains("contact")) report += contact_lines(route["contact"]);
  if (route.contains("logged_time_s")) {
    report += fmt::format("By its timestamps it took {}, where this rover would take {}. See also: cairn compare.\n",
                          clock_of(route["logged_time_s"]), clock_of(route["time_s"]));
  }
  return report;
}

std::string reach_report(const Json& reach) {
  std::string report =
      fmt::format("From {} the rover can reach {:.2f} ha. The furthest takes {}, and the dearest costs {:.0f}.\n",
                  describe(position_from_json(reach["from"])), number(reach["reachable_m2"]) / 1e4,
                  clock_of(reach["max_time_s"]), number(reach["max_cost"]));
  for (std::size_t index = 0; const Json& arrival : reach["waypoints"]) {
    report += fmt::format("  Waypoint {:<5}{}\n", ++index,
                          arrival.is_null() ? "out of reach"
                                            : fmt::format("{}, for a cost of {:.1f}", clock_of(arrival["time_s"]),
                                                          number(arrival["cost"])));
  }
  return report + files_report(reach);
}

std::string sight_report(const Json& sight) {
  return fmt::format("{:.1f}% of the ground is in sight, and {:.1f}% in contact.\n{}\n",
                     100 * number(sight["in_sight_share"]), 100 * number(sight["contact_share"]), text(sight["note"])) +
         files_report(sight);
}

std::string headway_report(const Json& headway) {
  const Json& narrow = headway["narrow"];
  const std::string standing = text(headway["standing"]);
  std::string line =
      fmt::format("{:.1f} m off the line, with {:.1f} m of margin{}; {} and {} left", number(headway["cross_track_m"]),
                  std::floor(10 * number(headway["margin_m"])) / 10,
                  standing == "inside" ? "" : fmt::format(" ({})", standing == "outside" ? "OUTSIDE" : "in doubt"),
                  metres_of(headway["length_left_m"]), clock_of(headway["time_left_s"]));
  if (!narrow.is_null())
    line += narrow["ahead_m"] == 0 ? "; narrow here" : "; narrow in " + metres_of(narrow["ahead_m"]);
  return line;
}

std::string follow_report(const Json& followed) {
  std::string report = fmt::format("Followed {} fixes.\n", with_thousands(number(followed["fixes"])));
  const Json& headway = followed["headway"];
  if (headway["next"].is_null() || !followed.contains("replan")) return report;
  return report + fmt::format("To plan again from the last: {}\n", text(followed["replan"]));
}

std::string comparison_report(const Json& comparison) {
  std::string report = fmt::format("{:<24}{:>9}{:>9}{:>10}\n", "Stop", "Planned", "Driven", "Nearest");
  for (const Json& arrival : comparison["arrivals"]) {
    report += fmt::format(
        "{:<24.23}{:>9}{:>9}{:>10}\n", numbered(arrival["waypoint"], arrival["label"]), clock_of(arrival["planned_s"]),
        arrival["reached"] == true ? clock_of(arrival["time_s"]) : "missed", metres_of(arrival["nearest_m"]));
  }
  report += fmt::format("{:<24}{:>9}{:>9}\n", "Total", clock_of(comparison["planned_time_s"]),
                        clock_of(comparison["time_s"]));
  if (!comparison["p95_cross_track_m"].is_null()) {
    report += fmt::format("Off the line: {:.2f} m on average, and under {:.2f} m for 95% of the way.\n",
                          number(comparison["mean_cross_track_m"]), number(comparison["p95_cross_track_m"]));
  }
  report += fmt::format("At most {} off. Of its {}, {} is outside the margin, and {} is detour.\n",
                        metres_of(comparison["max_cross_track_m"]), metres_of(comparison["length_m"]),
                        metres_of(comparison["outside_margin_m"]), metres_of(comparison["detour_m"]));
  for (const Json& spot : comparison["worst"]) {
    report += fmt::format("Worst {}: {:.1f}°, against a limit of {:g}°.\n", replace_all(text(spot["kind"]), "_", " "),
                          number(spot["value_deg"]), number(spot["limit_deg"]));
  }
  for (const Json& violation : comparison["violations"]) report += text(violation["message"]) + "\n";
  for (const auto& [key, value] : comparison["suggested"].items()) {
    if (!value.is_null()) report += fmt::format("For next time, {}: {:g}\n", key, number(value));
  }
  return report + files_report(comparison);
}

}  // namespace cairn::cli
