// The report's sections about a field run. Each is empty for a route that has no use for it.
#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/rover/export/report_parts.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/review.hpp"

namespace cairn::writers {
namespace {

std::string clock_or_dash(std::optional<double> time_s) { return time_s ? minutes_and_seconds(*time_s) : "–"; }

std::string timetable(const Route& route) {
  const auto is_plain = [](const Stop& stop) { return !stop.search && stop.wait_s == 0; };
  if (!route.budget && !route.contact && std::ranges::all_of(route.stops, is_plain)) return "";
  Rows rows;
  for (std::size_t number = 1; number < route.stops.size(); ++number) {
    const Stop& stop = route.stops[number];
    const std::optional<Search>& search = stop.search;
    rows.push_back(
        {stop_name(route, number), minutes_and_seconds(stop.arrival_s),
         clock_or_dash(stop.wait_s > 0 ? std::optional(stop.wait_s) : std::nullopt),
         search ? fmt::format("{:g} m, in {}", round_to(search->radius_m, 10), minutes_and_seconds(search->time_s))
                : "–",
         search ? fmt::format("{:.1f}%", std::floor(1000 * search->covered_share) / 10) : "–"});
    if (route.contact)
      rows.back().emplace_back(std::ranges::count(route.contact->dark_waypoints, route.order[number]) > 0 ? "None"
                                                                                                          : "Yes");
  }
  std::vector<std::string> headings{"Stop", "Arrival", "Wait", "Search", "Covered"};
  if (route.contact) headings.emplace_back("Contact");
  return "<h2>Timetable</h2>\n" + table(headings, rows);
}

std::string budget_section(const Route& route) {
  if (!route.budget) return "";
  std::vector<std::string> lines{fmt::format("The route takes {} of {}, and its targets are worth {:g}.",
                                             minutes_and_seconds(route.measures.time_s),
                                             minutes_and_seconds(route.budget->time_s), route.budget->value)};
  for (const auto& [waypoint, label, value] : route.budget->dropped)
    lines.push_back(
        fmt::format("Dropped: {}{}, worth {:g}.", waypoint + 1, label.empty() ? "" : " (" + label + ")", value));
  return list_section("Time budget", lines);
}

std::string soft_section(const Route& route, const Site& site) {
  if (route.soft_zones.empty() && !site.friction) return "";
  std::vector<std::string> lines{route.measures.soft_m > 0 ? fmt::format("The route crosses {} of soft ground.",
                                                                         describe_distance(route.measures.soft_m))
                                                           : "The route keeps off soft ground."};
  std::vector<std::string> zones;
  zones.reserve(route.soft_zones.size());
  for (const Zone& zone : route.soft_zones) {
    zones.push_back(fmt::format("{} (cost × {:.3g}, speed × {:.3g})",
                                zone.name.empty() ? fmt::format("zone {}", zones.size() + 1) : zone.name,
                                zone.cost_factor.value_or(1), zone.speed_factor.value_or(1)));
  }
  if (!zones.empty()) lines.push_back(fmt::format("Soft zones: {}.", list_some(zones)));
  if (const std::optional<Friction>& friction = site.friction) {
    lines.push_back(
        fmt::format("Friction from {}, up to {:.3g}.", friction->name, std::ranges::max(friction->factors.values())));
    lines.insert(lines.end(), friction->warnings.begin(), friction->warnings.end());
  }
  return list_section("Soft ground", lines);
}

std::string radio_section(const Route& route) {
  if (!route.radio || !route.contact) return "";
  const Radio& radio = *route.radio;
  const auto station = [](const Station& each) {
    return fmt::format("{}, on a {:g} m mast", describe(each.position), each.mast_m);
  };
  std::vector<std::string> lines{fmt::format("Out of contact for {} of {}.", describe_distance(route.contact->dark_m),
                                             describe_distance(route.measures.length_m)),
                                 fmt::format("The base is at {}. The rover's antenna is {:g} m high, at {:g} MHz.",
                                             station(radio.base), radio.antenna_m, radio.frequency_mhz)};
  for (const Station& relay : radio.relays) lines.push_back(fmt::format("A relay is at {}.", station(relay)));
  if (const std::optional<RelaySpot>& relay = route.contact->relay) {
    lines.push_back(fmt::format("One more relay at {}, would bring {} into contact.", station(relay->station),
                                describe_distance(relay->covered_m)));
  }
  lines.emplace_back(radio_model_note);
  return list_section("Radio", lines);
}

std::string reach_section(const Reach& reach) {
  std::vector<std::string> lines{fmt::format("From {}, the rover can reach {:.1f} ha, the furthest in {}.",
                                             describe(reach.from), reach.reachable_m2 / 1e4,
                                             minutes_and_seconds(reach.max_time_s))};
  if (!reach.contours.empty())
    lines.push_back(fmt::format("The contours are {} apart.", contour_label(reach, reach.contours.front().level)));
  lines.insert(lines.end(), reach.warnings.begin(), reach.warnings.end());
  return list_section("Reach", lines);
}

std::string driven_section(const Comparison& found) {
  std::vector<std::string> lines{
      fmt::format("{}: {} in {}, against a plan of {}.", found.name.empty() ? "The track" : found.name,
                  describe_distance(found.length_m),
                  found.time_s ? minutes_and_seconds(*found.time_s) : "an unknown time",
                  minutes_and_seconds(found.planned_time_s)),
      fmt::format("It is up to {} off the line, and outside the margin for {}.",
                  describe_distance(found.max_cross_track_m), describe_distance(found.outside_margin_m))};
  for (const Spot& spot : found.worst) lines.push_back(describe(spot));
  for (const Violation& violation : found.violations) lines.push_back(violation.message);
  if (found.position_error_m)
    lines.push_back(fmt::format("It suggests a position_error_m of {:g}.", *found.position_error_m));
  if (found.speed_m_s) lines.push_back(fmt::format("It suggests a speed_m_s of {:g}.", *found.speed_m_s));
  lines.insert(lines.end(), found.warnings.begin(), found.warnings.end());
  Rows rows;
  for (const Comparison::Arrival& arrival : found.arrivals) {
    rows.push_back({fmt::format("{}{}", arrival.waypoint + 1, arrival.label.empty() ? "" : " (" + arrival.label + ")"),
                    minutes_and_seconds(arrival.planned_s),
                    arrival.is_reached ? clock_or_dash(arrival.time_s) : "Not reached",
                    describe_distance(arrival.nearest_m)});
  }
  return list_section("Driven track", lines) + table({"Stop", "Planned", "Driven", "Nearest"}, rows);
}

}  // namespace

std::string contour_label(const Reach& reach, double level) {
  return reach.by == ReachOptions::By::time ? minutes_and_seconds(level) : fmt::format("{:g}", level);
}

std::string field_sections(const Exportable& subject, const Route& route) {
  const ReportExtras* extras = subject.extras;
  return timetable(route) + budget_section(route) + soft_section(route, subject.graph.surface().site()) +
         radio_section(route) + (extras != nullptr && extras->reach ? reach_section(*extras->reach) : "") +
         (extras != nullptr && extras->comparison ? driven_section(*extras->comparison) : "");
}

}  // namespace cairn::writers
