#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cairn/terrain/catalogue/choices.hpp"
#include "cairn/terrain/remote/piece.hpp"
#include "cairn/terrain/site_source.hpp"

namespace cairn {

/// For an index, or one page of a service's replies.
inline constexpr std::size_t max_catalogue_bytes = 64'000'000;

/// USGS's index of its point clouds, and The National Map's search for its terrain models.
std::vector<std::string> default_catalogues();

/// A catalogue's address or path, and the pages that the host program has fetched from it so far.
struct CatalogueReplies {
  std::string catalogue;
  std::vector<Reply> pages;
};

struct FoundSurveys {
  /// The best first.
  std::vector<Listing> surveys;
  std::vector<SurveyChoice> choices;
  /// What could not be read, and so may be missing from the list.
  std::vector<std::string> warnings;
  /// Of the box, from west to east and from south to north.
  Vec2 size_m;

  /// One for each file of a choice, in the order in which to load them.
  [[nodiscard]] std::vector<SiteSource> sources_of(const SurveyChoice& choice) const;
};

/// Finds the surveys that cover a box. For each catalogue, fetch `next_page` until there is none. Then call `find`.
class SurveySearch {
 public:
  /// Two opposite corners: lat, lon, lat, lon.
  explicit SurveySearch(const std::array<double, 4>& bounds);

  [[nodiscard]] std::optional<std::string> next_page(const CatalogueReplies& replies) const;
  /// A catalogue that fails is a warning, unless they all do.
  [[nodiscard]] FoundSurveys find(const std::vector<CatalogueReplies>& catalogues) const;

 private:
  Box box_deg_;
};

Json found_surveys_json(const FoundSurveys& found);

}  // namespace cairn
