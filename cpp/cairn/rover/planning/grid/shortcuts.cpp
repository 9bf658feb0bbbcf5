#include "cairn/rover/planning/grid/shortcuts.hpp"

#include <algorithm>
#include <bit>

#include "cairn/base/random.hpp"

namespace cairn {
namespace {

constexpr double cost_allowance = 1.02;
/// A shortcut may have this much less margin than the narrow step beside it, or hardly any shortcut would pass.
constexpr double narrow_allowance_m = 0.05;

}  // namespace

Track::Track(const Traversability& ground, const MoveGraph& graph, std::vector<Vertex> vertices)
    : ground_(ground), graph_(graph), vertices_(std::move(vertices)) {
  const Rover& rover = ground.rover();
  const double wanted_m = rover.wanted_margin_m();
  steps_.push_back({.margin_m = wanted_m});
  for (std::size_t vertex = 1; vertex < vertices_.size(); ++vertex) {
    const Motion motion = run(vertex - 1, vertex);
    Step step = steps_.back();
    step.cost += slope_cost().of_drive(ground.surface().site(), motion.start.point, motion.end.point);
    step.surcharge_m += straight_surcharge_m(vertex - 1, vertex);
    step.cusps += vertices_[vertex].is_reversed != vertices_[vertex - 1].is_reversed ? 1 : 0;
    step.margin_m = wanted_m;
    if (wanted_m > rover.min_margin_m && ground.check(motion, wanted_m) != Hazard::none) {
      step.margin_m = std::max(ground.margin(motion, wanted_m).width_m - narrow_allowance_m, rover.min_margin_m);
      Random hash(0);
      for (const double number : {motion.start.point.x, motion.start.point.y, motion.end.point.x, motion.end.point.y}) {
        hash = hash.fork(std::bit_cast<std::uint64_t>(number));
      }
      step.narrows += hash.bits();
    }
    steps_.push_back(step);
  }
}

double Track::straight_surcharge_m(std::size_t first, std::size_t last) const {
  if (graph_.ground_cost().factors() == nullptr) return 0;
  const Vec2 from = vertices_[first].point;
  const Vec2 to = vertices_[last].point;
  return norm((to - from) * graph_.surface().cell_m()) * (graph_.ground_cost().factor_along(from, to) - 1);
}

bool Track::keeps_margin(std::size_t first, std::size_t last) const {
  const Motion shortcut = run(first, last);
  const double wanted_m = ground_.rover().wanted_margin_m();
  if (narrows(first, last) == 0) return ground_.check(shortcut, wanted_m) == Hazard::none;

  const Segment line{shortcut.start.point, shortcut.end.point};
  const auto parts = static_cast<std::size_t>(std::ceil(norm(line.to - line.from)));
  std::vector<double> needs_m(parts, wanted_m);
  for (std::size_t vertex = first + 1; vertex <= last; ++vertex) {
    if (margin_m(vertex) == wanted_m) continue;
    Interval beside;
    for (const std::size_t end : {vertex - 1, vertex})
      beside.include(line.share_at(vertices_[end].point) * static_cast<double>(parts));
    const std::size_t end_part = std::min(static_cast<std::size_t>(beside.high + 2), parts);
    for (auto part = static_cast<std::size_t>(std::max(beside.low - 1, 0.0)); part < end_part; ++part) {
      needs_m[part] = std::min(needs_m[part], margin_m(vertex));
    }
  }
  for (std::size_t part = 0, end = 0; part < parts; part = end) {
    while (end < parts && needs_m[end] == needs_m[part]) ++end;
    const auto share = [&](std::size_t count) { return static_cast<double>(count) / static_cast<double>(parts); };
    if (ground_.check(shortcut.part(share(part), share(end)), needs_m[part]) != Hazard::none) return false;
  }
  return true;
}

/// The cache's entry for a drive. Null unless both ends are centres of cells.
Shortcuts::Drive* Shortcuts::drive_between(GridSize size, Vec2 from, Vec2 to, std::size_t skipped) {
  constexpr std::size_t places = 1U << 18U;
  const Cell first = cell_at(from);
  const Cell last = cell_at(to);
  if (from != centre_of(first) || to != centre_of(last) || first == last) return nullptr;
  if (drives_.empty()) drives_.resize(places);
  const std::uint64_t key = std::uint64_t{size.index_of(first)} << 32U | size.index_of(last);
  // Drives from one point are tried one after another, so their slots are adjacent.
  Drive& drive = drives_[static_cast<std::size_t>((Random(size.index_of(first)).bits() + skipped) % places)];
  if (drive.key != key) drive = {key};
  return &drive;
}

bool Shortcuts::allows(const Track& track, std::size_t first, std::size_t last) {
  if (track.changes_gear(first, last)) return false;
  const Site& site = track.ground().surface().site();
  const Vec2 from = track.vertices()[first].point;
  const Vec2 to = track.vertices()[last].point;
  if (from == to) return false;
  const double most_cost = cost_allowance * track.cost(first, last);
  Drive passing;
  Drive* const kept = track.vertices()[last].is_reversed ? nullptr : drive_between(site.size(), from, to, last - first);
  Drive& drive = kept != nullptr ? *kept : passing;
  // Most shortcuts cost far too much, so a finer estimate is made only if the rougher one leaves a doubt.
  constexpr std::array strides{4, 1};
  for (; drive.cost.low <= most_cost && drive.cost.high > most_cost; ++drive.costings) {
    if (drive.costings < strides.size()) {
      drive.cost = track.slope_cost().bounds_of_drive(site, from, to, strides[drive.costings]);
    } else {
      drive.cost.low = drive.cost.high = track.slope_cost().of_drive(site, from, to);
    }
  }
  if (!(drive.cost.high <= most_cost)) return false;
  if (drive.surcharge_m < 0) drive.surcharge_m = static_cast<float>(track.straight_surcharge_m(first, last));
  // A little is free, or no shortcut could graze the cells along a zone's edge.
  if (drive.surcharge_m > cost_allowance * track.surcharge_m(first, last) + site.frame.cell_m().x / 4) return false;
  if (!drive.keeps_margin || drive.narrows != track.narrows(first, last)) {
    drive.narrows = track.narrows(first, last);
    drive.keeps_margin = track.keeps_margin(first, last);
  }
  return *drive.keeps_margin;
}

}  // namespace cairn
