#include "cairn/rover/radio/contact.hpp"

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/rover/planning/explain.hpp"

namespace cairn {

void add_contact(Route& route, const RadioCoverage& coverage, std::span<const Vec2> samples) {
  route.radio = coverage.radio();
  Contact& contact = route.contact.emplace();
  const std::vector<double>& distances_m = route.profile.distance_m;
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    const Cell cell = cell_at(samples[sample]);
    route.profile.loss_db.push_back(
        std::min<double>(coverage.sight().loss_db.value_or(cell, Sight::unknown_loss), Radio::losses_db.high));
    if (coverage.has_contact(cell)) continue;
    // A sample stands for the route half way to each of its neighbours.
    const Interval along_m{(distances_m[sample - (sample > 0 ? 1 : 0)] + distances_m[sample]) / 2,
                           (distances_m[sample] + distances_m[std::min(sample + 1, samples.size() - 1)]) / 2};
    if (contact.dark.empty() || contact.dark.back().high != along_m.low) contact.dark.emplace_back();
    contact.dark.back().include(along_m);
    contact.dark_m += along_m.size();
  }

  std::vector<std::string> names;
  for (std::size_t number = 0; number < route.stops.size(); ++number) {
    const std::size_t index = route.order[number];
    const auto sample = std::ranges::lower_bound(distances_m, route.points[route.stops[number].point].distance_m);
    if (coverage.has_contact(cell_at(samples[static_cast<std::size_t>(sample - distances_m.begin())])) ||
        std::ranges::count(contact.dark_waypoints, index) > 0) {
      continue;
    }
    contact.dark_waypoints.push_back(index);
    names.push_back(waypoint_name({.label = route.stops[number].label}, index));
  }

  route.warnings.insert(route.warnings.end(), coverage.warnings().begin(), coverage.warnings().end());
  if (contact.dark.empty()) return;
  route.warnings.push_back(fmt::format("The route is out of radio contact for {} of its {}{}{}.",
                                       describe_distance(contact.dark_m), describe_distance(route.measures.length_m),
                                       names.empty() ? "" : ", and at ", list_some(names)));
}

}  // namespace cairn
