#pragma once

#include "cairn/terrain/catalogue/listing.hpp"

namespace cairn {

/// Surveys of one kind to load together. Each fills in what those before it lack.
struct SurveyChoice {
  /// Indices into the listings.
  std::vector<std::size_t> surveys;
  Coverage coverage;
};

/// Puts the best first: point clouds before terrain models, then the finer class of detail, then the newer.
void rank_listings(std::vector<Listing>& listings);

/// What to try, in order, given ranked listings. A survey may turn out to be missing, so each is also offered alone.
std::vector<SurveyChoice> choices_among(const std::vector<Listing>& listings);

}  // namespace cairn
