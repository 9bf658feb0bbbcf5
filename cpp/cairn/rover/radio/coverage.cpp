#include "cairn/rover/radio/coverage.hpp"

#include <numeric>

#include "cairn/base/setting_checks.hpp"
#include "cairn/rover/planning/explain.hpp"

namespace cairn {
namespace {

void validate(const Radio& radio) {
  if (radio.relays.size() > Radio::max_relays) {
    throw Error(ErrorCode::too_large, "A radio may have up to {} relays, and this has {}.", Radio::max_relays,
                radio.relays.size());
  }
  require_range("mast_m", radio.base.mast_m, Radio::heights_m);
  for (const Station& relay : radio.relays) require_range("mast_m", relay.mast_m, Radio::heights_m);
  require_range("antenna_m", radio.antenna_m, Radio::heights_m);
  require_range("frequency_mhz", radio.frequency_mhz, {30, 100'000});
  require_range("max_loss_db", radio.max_loss_db, Radio::losses_db);
  require_range("cost_factor", radio.cost_factor, {1, 1000});
}

Cell cell_under(const Site& site, const Station& station, std::string_view name) {
  const std::string subject = fmt::format("{}, at {},", name, describe(station.position));
  const std::optional<Vec2> point = locate(site, station.position, 0);
  if (!point) throw explain_off_terrain(site, station.position, subject);
  const Cell cell = cell_at(Box{{0, site.size().cols - 0.5}, {0, site.size().rows - 0.5}}.nearest_to(*point));
  if (site.is_known(cell)) return cell;
  throw Error(ErrorCode::off_terrain, "{} is on unknown ground, so its height is not known. Move it a little.",
              subject);
}

Job<Sight> sight_from(const Site& site, const Station& station, double height_m, double frequency_mhz) {
  return find_sight(site, {cell_under(site, station, "The base"), station.mast_m, height_m, frequency_mhz});
}

}  // namespace

Job<RadioCoverage> RadioCoverage::find(const Site& site, Radio radio) {
  validate(radio);
  RadioCoverage coverage;
  coverage.radio_ = std::move(radio);
  co_await coverage.link_relays(site);
  coverage.sight_ = co_await coverage.sight_at(site, coverage.radio_.antenna_m);
  const std::span<const std::uint8_t> losses_db = coverage.sight_.loss_db.values();
  const double unknown_share =
      static_cast<double>(std::ranges::count(losses_db, Sight::unknown_loss)) / static_cast<double>(losses_db.size());
  if (unknown_share > 0.01) {
    coverage.warnings_.push_back(fmt::format(
        "{:.0f}% of the site is unknown ground, which is taken not to block the radio.", 100 * unknown_share));
  }
  co_return coverage;
}

Job<> RadioCoverage::link_relays(const Site& site) {
  const auto name_of = [](std::size_t relay) { return fmt::format("Relay {}", relay + 1); };
  std::vector<std::size_t> waiting(radio_.relays.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  linked_ = {radio_.base};
  for (std::size_t next = 0; next < linked_.size(); ++next) {
    Sight sight;
    std::optional<double> height_m;
    for (const std::size_t index : std::exchange(waiting, {})) {
      const Station& relay = radio_.relays[index];
      const Cell cell = cell_under(site, relay, name_of(index));
      if (std::exchange(height_m, relay.mast_m) != relay.mast_m)
        sight = co_await sight_from(site, linked_[next], relay.mast_m, radio_.frequency_mhz);
      if (sight.has_contact(site.size().index_of(cell), radio_.max_loss_db)) {
        linked_.push_back(relay);
      } else {
        waiting.push_back(index);
      }
    }
  }
  for (const std::size_t index : waiting) {
    warnings_.push_back(fmt::format("{}, at {}, has no contact with the base, so it was left out. Move or raise it.",
                                    name_of(index), describe(radio_.relays[index].position)));
  }
}

std::pair<double, double> RadioCoverage::shares() const {
  const auto least_dark_db = static_cast<std::uint8_t>(std::ceil(radio_.max_loss_db));
  const std::span<const std::uint8_t> in_sight = sight_.in_sight.values();
  const std::span<const std::uint8_t> loss_db = sight_.loss_db.values();
  std::uint32_t known = 0;
  std::uint32_t seen = 0;
  std::uint32_t in_contact = 0;
  for (std::size_t cell = 0; cell < in_sight.size(); ++cell) {
    known += loss_db[cell] != Sight::unknown_loss ? 1 : 0;
    seen += in_sight[cell];
    in_contact += in_sight[cell] | (loss_db[cell] < least_dark_db ? 1U : 0U);
  }
  return {1.0 * seen / known, 1.0 * in_contact / known};
}

Grid<std::uint8_t> RadioCoverage::dark_loss_db() const {
  Grid<std::uint8_t> dark_db = sight_.loss_db;
  for (std::size_t cell = 0; std::uint8_t& loss_db : dark_db.values()) {
    if (sight_.has_contact(cell++, radio_.max_loss_db) || loss_db == Sight::unknown_loss) loss_db = 0;
  }
  return dark_db;
}

Job<Sight> RadioCoverage::sight_at(const Site& site, double height_m) const {
  Sight best = co_await sight_from(site, linked_.front(), height_m, radio_.frequency_mhz);
  for (const Station& relay : std::span(linked_).subspan(1)) {
    const Sight own = co_await sight_from(site, relay, height_m, radio_.frequency_mhz);
    std::ranges::transform(best.in_sight.values(), own.in_sight.values(), best.in_sight.values().begin(),
                           std::ranges::max);
    std::ranges::transform(best.loss_db.values(), own.loss_db.values(), best.loss_db.values().begin(),
                           std::ranges::min);
  }
  co_return best;
}

}  // namespace cairn
