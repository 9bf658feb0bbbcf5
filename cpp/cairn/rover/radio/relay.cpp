// Sight is the same both ways. So a few places on the dark route each vote for the cells that they can see, and only
// the winners are tried as relays.
#include "cairn/rover/relay.hpp"

#include "cairn/base/error.hpp"
#include "cairn/base/setting_checks.hpp"
#include "cairn/rover/planning/grid/pockets.hpp"
#include "cairn/rover/planning/grid/snap.hpp"
#include "cairn/rover/planning/progress.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_voters = 48;
constexpr std::size_t most_tried = 16;
constexpr std::string_view relay_stage = "Finding a place for a relay";

/// The known cells at the samples of the route's profile that are out of contact, each with the length that it stands
/// for.
std::vector<std::pair<Cell, double>> dark_cells_of(const Route& route, const Site& site,
                                                   const RadioCoverage& coverage) {
  std::vector<std::pair<Cell, double>> dark;
  for (std::size_t point = 1; point < route.points.size(); ++point) {
    const std::optional<Vec2> from = site.frame.grid_point_of(route.points[point - 1].position);
    const std::optional<Vec2> to = site.frame.grid_point_of(route.points[point].position);
    if (!from || !to || !site.size().box().contains(*from) || !site.size().box().contains(*to)) continue;
    const int parts = static_cast<int>(std::ceil(norm(*to - *from)));
    const double part_m = (route.points[point].distance_m - route.points[point - 1].distance_m) / std::max(parts, 1);
    for (int part = 0; part <= parts && parts > 0; ++part) {
      const Cell cell = cell_at(lerp(*from, *to, 1.0 * part / parts));
      if (!coverage.has_contact(cell) && site.is_known(cell))
        dark.emplace_back(cell, part % parts == 0 ? part_m / 2 : part_m);
    }
  }
  return dark;
}

/// 1 where a relay could stand, and otherwise 0.
Job<Grid<std::uint8_t>> possible_places(const MoveGraph& graph, const Route& route, double mast_m) {
  const Site& site = graph.surface().site();
  Grid<std::uint8_t> places(site.size());
  Grid<std::uint8_t> leads_back(site.size());
  // A route that is led out of a zone starts where no other can.
  for (const RoutePoint& point : route.points) {
    const std::optional<Vec2> start = site.frame.grid_point_of(point.position);
    const bool is_on_site = start && site.size().box().contains(*start);
    if (const std::optional<Anchor> anchor = is_on_site ? snap(graph, *start, 0, false) : std::nullopt) {
      co_await mark_reach(graph, site.size().cell_of(anchor->node), Direction::outward, places);
      co_await mark_reach(graph, site.size().cell_of(anchor->node), Direction::inward, leads_back);
      break;
    }
  }
  const RadioCoverage& coverage = *graph.ground_cost().coverage();
  const Sight uplink = co_await coverage.sight_at(site, mast_m);
  for (std::size_t cell = 0; cell < site.size().cell_count(); ++cell) {
    const bool has_room = graph.moves_from().values()[cell] == every_move;
    if (!has_room || leads_back.values()[cell] == 0 || !uplink.has_contact(cell, coverage.radio().max_loss_db))
      places.values()[cell] = 0;
  }
  co_return places;
}

/// Of places that tie, the highest has most room for error.
std::optional<Cell> most_voted(const Grid<std::uint8_t>& votes, const Site& site) {
  std::tuple<std::uint8_t, float, std::size_t> winner{};
  for (std::size_t index = 0; index < votes.values().size(); ++index) {
    const std::uint8_t count = votes.values()[index];
    if (count > 1) winner = std::max(winner, {count, site.height_m.values()[index], index});
  }
  return std::get<0>(winner) > 0 ? std::optional(site.size().cell_of(std::get<2>(winner))) : std::nullopt;
}

}  // namespace

Job<std::optional<RelaySpot>> suggest_relay(const MoveGraph& graph, const Route& route, std::optional<double> mast_m) {
  const Site& site = graph.surface().site();
  const RadioCoverage* coverage = graph.ground_cost().coverage();
  if (coverage == nullptr) throw Error(ErrorCode::bad_usage, "A relay needs a route that was planned with a radio.");
  const Radio& radio = coverage->radio();
  const double height_m = mast_m.value_or((radio.relays.empty() ? radio.base : radio.relays.back()).mast_m);
  require_range("mast_m", height_m, Radio::heights_m);
  const std::vector<std::pair<Cell, double>> dark = dark_cells_of(route, site, *coverage);
  if (dark.empty()) co_return std::nullopt;

  Grid<std::uint8_t> votes = co_await as_stage(possible_places(graph, route, height_m), relay_stage, {0, 0});
  const std::size_t voters = std::min(most_voters, dark.size());
  const auto sight_from = [&](Cell cell, double from_m, double to_m, std::size_t step) {
    return as_stage(find_sight(site, {cell, from_m, to_m, radio.frequency_mhz}), relay_stage,
                    share_of(step, voters + most_tried));
  };
  for (std::size_t voter = 0; voter < voters; ++voter) {
    const Cell cell = dark[(2 * voter + 1) * dark.size() / (2 * voters)].first;
    const Sight sight = co_await sight_from(cell, radio.antenna_m, height_m, voter);
    for (std::size_t index = 0; std::uint8_t& count : votes.values())
      count += sight.has_contact(index++, radio.max_loss_db) && count > 0 ? 1 : 0;
  }

  std::optional<RelaySpot> best;
  for (std::size_t tried = 0; tried < most_tried; ++tried) {
    const std::optional<Cell> winner = most_voted(votes, site);
    if (!winner) break;
    const Cell place = *winner;
    site.size().for_each_near(place, {2, 2}, [&](Cell near) { votes[near] = 0; });

    const Sight sight = co_await sight_from(place, height_m, radio.antenna_m, voters + tried);
    double covered_m = 0;
    for (const auto& [cell, length_m] : dark)
      covered_m += sight.has_contact(site.size().index_of(cell), radio.max_loss_db) ? length_m : 0;
    if (covered_m <= (best ? best->covered_m : 0)) continue;
    const Station station{site.frame.position_of(centre_of(place)), height_m};
    best = {station, std::min(covered_m, route.contact ? route.contact->dark_m : covered_m)};
  }
  co_return best;
}

}  // namespace cairn
