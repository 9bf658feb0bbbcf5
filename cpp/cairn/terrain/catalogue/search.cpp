#include "cairn/terrain/catalogue/search.hpp"

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/geo/position.hpp"
#include "cairn/terrain/catalogue/geojson_index.hpp"
#include "cairn/terrain/catalogue/national_map.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_product_pages = 10;
constexpr std::size_t most_listings = 200;

/// Files of one kind with one name are the tiles of one survey. False if there is no room for another survey.
bool add_file(Listing file, std::vector<Listing>& surveys) {
  const auto survey = std::ranges::find_if(
      surveys, [&](const Listing& listed) { return listed.kind == file.kind && listed.name == file.name; });
  if (survey == surveys.end()) {
    if (surveys.size() == most_listings) return false;
    surveys.push_back(std::move(file));
    return true;
  }
  // A reply's pages can overlap, if the list changed between them.
  if (std::ranges::count(survey->addresses, file.addresses.front()) == 0) {
    survey->addresses.push_back(file.addresses.front());
  }
  for (OutlinePolygon& polygon : file.outline) {
    if (std::ranges::count(survey->outline, polygon) == 0) survey->outline.push_back(std::move(polygon));
  }
  survey->coverage |= file.coverage;
  return true;
}

std::string_view text_of_page(const Reply& page) {
  if (!page.failure.empty()) throw Error(ErrorCode::file_access, "{}", page.failure);
  if (page.bytes.size() > max_catalogue_bytes) {
    throw Error(ErrorCode::too_large, "It is larger than the limit of {} MB.", max_catalogue_bytes / 1'000'000);
  }
  return page.bytes;
}

/// What came before a page that fails is kept.
void add_catalogue(const CatalogueReplies& replies, const Box& box_deg, FoundSurveys& found) {
  int unusable_count = 0;
  bool is_whole = true;
  const auto add_page = [&](CataloguePage& page) {
    unusable_count += page.unusable_count;
    for (Listing& file : page.files) is_whole = add_file(std::move(file), found.surveys) && is_whole;
  };
  double item_count = 0;
  double total = 0;
  for (const Reply& reply : replies.pages) {
    if (is_product_search(replies.catalogue)) {
      ProductPage page = read_product_page(text_of_page(reply), box_deg);
      item_count += static_cast<double>(page.item_count);
      total = std::max(total, page.total);
      add_page(page);
    } else {
      CataloguePage page = read_geojson_index(text_of_page(reply), replies.catalogue, box_deg);
      add_page(page);
    }
  }
  const std::string_view name = path_of_address(replies.catalogue);
  if (!is_whole || item_count < total) {
    found.warnings.push_back(fmt::format("Only some of what {} lists here was read. Try a smaller box.", name));
  }
  if (unusable_count > 0) {
    found.warnings.push_back(fmt::format(
        "{} of the entries in {} {} left out, for want of an outline in degrees or of an http or https address.",
        with_thousands(unusable_count), name, unusable_count == 1 ? "was" : "were"));
  }
}

const char* kind_name(SurveyKind kind) { return kind == SurveyKind::point_cloud ? "point_cloud" : "terrain_model"; }

Json outline_json(const std::vector<OutlinePolygon>& outline) {
  Json polygons = Json::array();
  for (const OutlinePolygon& polygon : outline) {
    Json& rings = polygons.emplace_back(Json::array());
    for (const OutlineRing& ring : polygon) {
      Json& corners = rings.emplace_back(Json::array());
      for (const Vec2 corner : ring) corners.push_back({round_to(corner.x, 1e6), round_to(corner.y, 1e6)});
    }
  }
  return polygons;
}

Json listing_json(const Listing& survey) {
  return {{"name", survey.name},
          {"kind", kind_name(survey.kind)},
          {"year", survey.year ? Json(*survey.year) : Json()},
          {"points_per_m2", survey.points_per_m2 ? Json(round_to(*survey.points_per_m2, 100)) : Json()},
          {"cell_m", survey.cell_m ? Json(*survey.cell_m) : Json()},
          {"covered_share", survey.coverage.share()},
          {"addresses", survey.addresses},
          {"credit", survey.credit},
          {"outline", outline_json(survey.outline)}};
}

}  // namespace

std::vector<std::string> default_catalogues() {
  return {"https://usgs.entwine.io/boundaries/resources.geojson", "https://tnmaccess.nationalmap.gov/api/v1/products"};
}

std::vector<SiteSource> FoundSurveys::sources_of(const SurveyChoice& choice) const {
  std::vector<SiteSource> sources;
  for (const std::size_t index : choice.surveys) {
    const Listing& survey = surveys[index];
    for (const std::string& address : survey.addresses) sources.push_back({survey.name, address, survey.credit});
  }
  return sources;
}

SurveySearch::SurveySearch(const std::array<double, 4>& bounds) {
  for (const Vec2 corner : {Vec2{bounds[1], bounds[0]}, Vec2{bounds[3], bounds[2]}}) {
    if (!Box{{-180, 180}, {-90, 90}}.contains(corner)) {
      throw Error(ErrorCode::bad_setting, "To find surveys, give the bounds in degrees, as lat,lon,lat,lon.");
    }
    box_deg_.include(corner);
  }
  if (box_deg_.size().x < 1e-7 || box_deg_.size().y < 1e-7) {
    throw Error(ErrorCode::bad_setting, "The bounds must be two opposite corners: lat,lon,lat,lon.");
  }
  if (box_deg_.size().x > 180) {
    throw Error(ErrorCode::bad_setting, "The bounds span the 180° meridian, or half the world. Keep to one side.");
  }
}

std::optional<std::string> SurveySearch::next_page(const CatalogueReplies& replies) const {
  if (!is_product_search(replies.catalogue)) {
    return replies.pages.empty() ? std::optional(replies.catalogue) : std::nullopt;
  }
  if (replies.pages.size() >= most_product_pages) return std::nullopt;
  std::size_t offset = 0;
  try {
    for (const Reply& reply : replies.pages) {
      const ProductPage page = read_product_page(text_of_page(reply), box_deg_);
      offset += page.item_count;
      if (page.item_count == 0 || static_cast<double>(offset) >= page.total) return std::nullopt;
    }
  } catch (const Error&) {
    // `find` meets the same fault, and reports it.
    return std::nullopt;
  }
  return product_page_address(replies.catalogue, box_deg_, offset);
}

FoundSurveys SurveySearch::find(const std::vector<CatalogueReplies>& catalogues) const {
  const Vec2 centre = box_deg_.centre();
  FoundSurveys found{.size_m = {distance_m({centre.y, box_deg_.x.low}, {centre.y, box_deg_.x.high}),
                                distance_m({box_deg_.y.low, centre.x}, {box_deg_.y.high, centre.x})}};
  std::size_t failed_count = 0;
  for (const CatalogueReplies& replies : catalogues) {
    try {
      add_catalogue(replies, box_deg_, found);
    } catch (const Error& error) {
      found.warnings.push_back(
          fmt::format("The catalogue {} could not be read. {}", path_of_address(replies.catalogue), error.what()));
      if (++failed_count == catalogues.size() && found.surveys.empty()) {
        throw Error(error.code, "{}", fmt::join(found.warnings, " "));
      }
    }
  }
  rank_listings(found.surveys);
  found.choices = choices_among(found.surveys);
  return found;
}

Json found_surveys_json(const FoundSurveys& found) {
  Json surveys = Json::array();
  for (const Listing& survey : found.surveys) surveys.push_back(listing_json(survey));
  Json choices = Json::array();
  for (const SurveyChoice& choice : found.choices) {
    Json sources = Json::array();
    for (const auto& [name, address, credit] : found.sources_of(choice)) {
      sources.push_back({{"name", name}, {"address", address}, {"credit", credit}});
    }
    choices.push_back({{"kind", kind_name(found.surveys[choice.surveys.front()].kind)},
                       {"surveys", choice.surveys},
                       {"covered_share", choice.coverage.share()},
                       {"sources", sources}});
  }
  return {{"size_m", {round_to(found.size_m.x, 10), round_to(found.size_m.y, 10)}},
          {"surveys", surveys},
          {"choices", choices},
          {"warnings", found.warnings}};
}

}  // namespace cairn
