#include "cairn/terrain/catalogue/choices.hpp"

#include <tuple>

namespace cairn {
namespace {

constexpr std::size_t most_surveys_joined = 4;
constexpr std::size_t most_choices = 12;
/// A choice that covers this much of the box is as good as one that covers it all.
constexpr double nearly_whole_share = 0.95;

/// From 0, the finest. The densities are those of USGS's quality levels 1 and 2, and one not given counts as level 2.
int detail_class(const Listing& listing) {
  if (listing.kind == SurveyKind::terrain_model) return listing.cell_m.value_or(1) <= 1 ? 0 : 1;
  const double points_per_m2 = listing.points_per_m2.value_or(2);
  if (points_per_m2 >= 8) return 0;
  return points_per_m2 >= 2 ? 1 : 2;
}

/// With the best of the others that add to it. A terrain model is listed by whole tiles, however little of a tile was
/// surveyed, so any other may add to it.
SurveyChoice led_by(std::size_t lead, const std::vector<Listing>& listings) {
  const SurveyKind kind = listings[lead].kind;
  SurveyChoice choice{{lead}, listings[lead].coverage};
  for (std::size_t index = 0; index < listings.size() && choice.surveys.size() < most_surveys_joined; ++index) {
    if (index == lead || listings[index].kind != kind) continue;
    Coverage joined = choice.coverage;
    joined |= listings[index].coverage;
    if (kind == SurveyKind::point_cloud && joined.share() == choice.coverage.share()) continue;
    choice.surveys.push_back(index);
    choice.coverage = joined;
  }
  return choice;
}

}  // namespace

void rank_listings(std::vector<Listing>& listings) {
  std::ranges::sort(listings, {}, [](const Listing& listing) {
    return std::tuple(listing.kind, detail_class(listing), -listing.year.value_or(0),
                      -listing.points_per_m2.value_or(0), listing.cell_m.value_or(1), std::string_view(listing.name));
  });
}

std::vector<SurveyChoice> choices_among(const std::vector<Listing>& listings) {
  std::vector<SurveyChoice> choices;
  for (std::size_t lead = 0; lead < listings.size(); ++lead) {
    for (const SurveyChoice& choice : {led_by(lead, listings), SurveyChoice{{lead}, listings[lead].coverage}}) {
      const auto is_same = [&](const SurveyChoice& earlier) {
        return std::ranges::is_permutation(earlier.surveys, choice.surveys);
      };
      if (std::ranges::none_of(choices, is_same)) choices.push_back(choice);
    }
  }
  // One point cloud over the whole box has no seam, so it goes before a better one that needs another beside it.
  std::ranges::stable_sort(choices, {}, [&](const SurveyChoice& choice) {
    const Listing& lead = listings[choice.surveys.front()];
    const bool has_seam = lead.kind == SurveyKind::point_cloud && choice.surveys.size() > 1;
    const double share = choice.coverage.share();
    return std::tuple(-std::min(share, nearly_whole_share), lead.kind, detail_class(lead), share < 1, has_seam);
  });
  if (choices.size() > most_choices) choices.resize(most_choices);
  return choices;
}

}  // namespace cairn
