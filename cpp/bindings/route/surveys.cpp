// The search for surveys. web/api/surveys.ts fetches the pages.
#include <emscripten/bind.h>

#include "bindings/boundary.hpp"
#include "cairn/terrain/catalogue/search.hpp"

namespace cairn::bindings {
namespace {

SurveySearch search_in(const val& bounds) { return SurveySearch(from_js(bounds).get<std::array<double, 4>>()); }

CatalogueReplies replies_from_js(const val& given) {
  CatalogueReplies replies{given["catalogue"].as<std::string>()};
  for (const val& page : emscripten::vecFromJSArray<val>(given["pages"])) {
    replies.pages.push_back({bytes_from_js(page["bytes"]), page["failure"].as<std::string>()});
  }
  return replies;
}

val usual_catalogues() { return to_js(default_catalogues()); }

val next_catalogue_page(const val& bounds, const val& replies) {
  return answer([&] { return val(search_in(bounds).next_page(replies_from_js(replies)).value_or("")); });
}

val find_surveys(const val& bounds, const val& given) {
  return answer([&] {
    std::vector<CatalogueReplies> catalogues;
    for (const val& replies : emscripten::vecFromJSArray<val>(given)) catalogues.push_back(replies_from_js(replies));
    return to_js(found_surveys_json(search_in(bounds).find(catalogues)));
  });
}

}  // namespace
}  // namespace cairn::bindings

EMSCRIPTEN_BINDINGS(surveys) {
  emscripten::function("defaultCatalogues", &cairn::bindings::usual_catalogues);
  emscripten::function("nextCataloguePage", &cairn::bindings::next_catalogue_page);
  emscripten::function("findSurveys", &cairn::bindings::find_surveys);
}
