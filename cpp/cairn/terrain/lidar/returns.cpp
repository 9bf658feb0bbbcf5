#include "cairn/terrain/lidar/returns.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// A return is lone if fewer than two others are this near, though its surroundings are well sampled.
constexpr double company_radius_m = 0.25;
constexpr std::ptrdiff_t least_company = 2;
constexpr std::ptrdiff_t well_sampled_count = 12;

/// Strays fall at random. Lone returns that come four or more within this distance of one another are on something.
constexpr double cluster_radius_m = 0.75;
constexpr int least_cluster = 4;

bool are_within(const Return& a, const Return& b, double radius_m) {
  const Vec2 apart_m = a.at_m() - b.at_m();
  const double rise_m = a.z_m - b.z_m;
  return dot(apart_m, apart_m) + rise_m * rise_m <= radius_m * radius_m;
}

}  // namespace

Returns::Returns(const PointBins& bins, const SiteDraft& draft)
    : size_(draft.size),
      cell_m_(draft.cell_m),
      near_reach_(static_cast<int>(std::ceil(company_radius_m / cell_m_ - 0.01))),
      ground_(bins.ground_samples, draft.first, size_),
      objects_(bins.object_samples, draft.first, size_),
      lone_(size_),
      strays_(size_) {}

template <class Visit>
void Returns::for_each_in(Cell source, Cell origin, Visit visit) const {
  const Marks lone = lone_[source];
  Marks mark = 1;
  for (const SampleBin* bin : {&ground_[source], &objects_[source]}) {
    bin->for_each([&](const Sample& point, ReturnKind kind) {
      const Vec2 at_m = (as_vector(source - origin) + point.offset()) * cell_m_;
      visit(Return{static_cast<float>(at_m.x), static_cast<float>(at_m.y), point.z_m, kind, (lone & mark) != 0}, mark);
      mark <<= 1U;
    });
  }
}

std::size_t Returns::gather(Cell cell, int reach, std::vector<Return>& found) const {
  const auto add = [&](Cell from) {
    for_each_in(from, cell, [&, strays = strays_[from]](const Return& each, Marks mark) {
      if ((strays & mark) == 0) found.push_back(each);
    });
  };
  found.clear();
  add(cell);
  const std::size_t own = found.size();
  size_.for_each_near(cell, {reach, reach}, [&](Cell near) {
    if (near != cell) add(near);
  });
  return own;
}

Returns::Marks Returns::find_lone(Cell cell, std::vector<Return>& scratch) const {
  const double radius_m = std::max(company_radius_m, cell_m_);
  const std::size_t own = gather(cell, 0, scratch);
  const auto has_company = [&](std::size_t index) {
    // It finds itself too.
    std::ptrdiff_t company = -1;
    return std::ranges::any_of(scratch, [&](const Return& other) {
      return are_within(scratch[index], other, radius_m) && ++company == least_company;
    });
  };
  Marks lone = 0;
  for (std::size_t index = 0; index < own; ++index) {
    // Most find company in their own cell.
    if (has_company(index)) continue;
    if (scratch.size() == own) gather(cell, near_reach_, scratch);
    // Under trees, ground returns can be few among many others.
    const std::ptrdiff_t peers = scratch[index].kind == ReturnKind::ground
                                     ? std::ranges::count(scratch, ReturnKind::ground, &Return::kind)
                                     : std::ssize(scratch);
    if (peers >= well_sampled_count && !has_company(index)) lone |= Marks{1} << index;
  }
  return lone;
}

Returns::Marks Returns::find_strays(Cell cell) const {
  const int reach = static_cast<int>(std::ceil(cluster_radius_m / cell_m_));
  Marks strays = 0;
  for_each_in(cell, cell, [&](const Return& each, Marks mark) {
    if (!each.is_lone) return;
    int others = -1;
    size_.for_each_near(cell, {reach, reach}, [&](Cell near) {
      if (lone_[near] == 0) return;
      for_each_in(near, cell, [&](const Return& other, Marks /*mark*/) {
        if (other.is_lone && are_within(each, other, cluster_radius_m)) ++others;
      });
    });
    if (others < least_cluster) strays |= mark;
  });
  return strays;
}

Job<> Returns::drop_strays() {
  constexpr std::string_view stage = "Dropping stray points";
  std::vector<Return> scratch;
  co_await for_each_cell(stage, size_, [&](Cell cell) { lone_[cell] = find_lone(cell, scratch); });
  co_await for_each_cell(stage, size_, [&](Cell cell) {
    if (lone_[cell] != 0) strays_[cell] = find_strays(cell);
  });
}

}  // namespace cairn
