#include "cli/surveys.hpp"

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/terrain/catalogue/search.hpp"
#include "cairn/terrain/site_file.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"
#include "cli/http.hpp"
#include "cli/report.hpp"

// web/api/surveys.ts keeps to the same rules, which docs/finding-lidar.md states.
namespace cairn::cli {
namespace {

/// Of the ground that a choice is listed as covering: with less it is passed over, or loaded with a warning.
constexpr double least_found_share = 0.1;
constexpr double expected_found_share = 0.8;

FoundSurveys search_catalogues(const SurveysArguments& arguments) {
  const SurveySearch search(arguments.bounds);
  std::vector<CatalogueReplies> catalogues;
  for (const std::string& catalogue : arguments.catalogues.empty() ? default_catalogues() : arguments.catalogues) {
    CatalogueReplies& replies = catalogues.emplace_back(CatalogueReplies{catalogue});
    while (const std::optional<std::string> page = search.next_page(replies)) {
      try {
        replies.pages.push_back(
            {is_web_address(*page) ? download(*page, max_catalogue_bytes) : read_input(*page, max_catalogue_bytes)});
      } catch (const Error& error) {
        replies.pages.push_back({.failure = error.what()});
      }
    }
  }
  try {
    return search.find(catalogues);
  } catch (const Error& error) {
    if (error.code != ErrorCode::file_access || !is_web_address(catalogues.back().catalogue)) throw;
    throw DownloadError("The list of surveys", trim(error.what(), "."));
  }
}

Site load_choice(const SurveysArguments& arguments, const FoundSurveys& found, const SurveyChoice& choice) {
  TerrainArguments terrain = arguments.terrain;
  terrain.options.bounds = arguments.bounds;
  terrain.options.sources = found.sources_of(choice);
  for (const SiteSource& source : terrain.options.sources) terrain.paths.push_back(source.address);
  Site site = load_quietly(terrain);

  const Vec2 shares = site.size().box().size() * site.frame.cell_m() / found.size_m;
  const double share = site.known_share() * shares.x * shares.y;
  const std::string shortfall = fmt::format("has ground in only {:.0f}% of the box", 100 * share);
  if (share < least_found_share * choice.coverage.share()) throw Error(ErrorCode::no_ground, "It {}.", shortfall);
  if (share < expected_found_share) site.facts.warnings.push_back(fmt::format("{} {}.", site.facts.name, shortfall));
  return site;
}

/// Outlines are coarse and services fail, so each choice gives way to the next.
Site load_best(const SurveysArguments& arguments, const FoundSurveys& found) {
  std::vector<std::string> passed_over;
  for (const SurveyChoice& choice : found.choices) {
    try {
      Site site = load_choice(arguments, found, choice);
      if (!passed_over.empty() && !arguments.terrain.options.z_unit.empty()) {
        passed_over.push_back(fmt::format(
            "The unit of heights that you gave (--z-unit) was applied to {} instead. Check its range of heights.",
            site.facts.name));
      }
      site.facts.warnings.insert(site.facts.warnings.begin(), passed_over.begin(), passed_over.end());
      return site;
    } catch (const Error& error) {
      if (error.code == ErrorCode::too_large) throw;
      std::vector<std::string_view> names;
      names.reserve(choice.surveys.size());
      for (const std::size_t index : choice.surveys) names.emplace_back(found.surveys[index].name);
      passed_over.push_back(fmt::format("{} could not be used. {}", fmt::join(names, " with "), error.what()));
    }
  }
  throw Error(ErrorCode::no_ground, "No survey could be loaded here. {}", fmt::join(passed_over, " "));
}

std::string survey_row(const Json& survey) {
  std::string detail = survey["kind"] == "point_cloud" ? "point cloud" : "terrain model";
  if (!survey["year"].is_null()) detail += fmt::format(" of {}", number(survey["year"]));
  if (!survey["points_per_m2"].is_null())
    detail += fmt::format(", about {:.1f} points/m²", number(survey["points_per_m2"]));
  if (!survey["cell_m"].is_null()) detail += fmt::format(", {:g} m cells", number(survey["cell_m"]));
  std::string row = fmt::format("{}\n  A {}, over {:.0f}% of the box\n", survey["name"].get<std::string>(), detail,
                                100 * number(survey["covered_share"]));
  for (const Json& address : survey["addresses"]) row += fmt::format("  {}\n", address.get<std::string>());
  const std::string credit = survey["credit"];
  return credit.empty() ? row : fmt::format("{}  Credit: {}\n", row, credit);
}

}  // namespace

Json surveys(const SurveysArguments& arguments) {
  std::optional<FileSink> file;
  if (!arguments.output_path.empty()) {
    if (extension_of(arguments.output_path) != "cairn") {
      throw Error(ErrorCode::bad_usage, "{} cannot be written: the site goes in .cairn.", arguments.output_path);
    }
    // Before any download, in case it cannot be written.
    file.emplace(arguments.output_path);
  }
  const FoundSurveys found = search_catalogues(arguments);
  warn(found.warnings);
  Json json = found_surveys_json(found);
  if (!file || found.choices.empty()) return json;

  const Site site = load_best(arguments, found);
  warn(site.facts.warnings);
  write_site_file(site, "", *file);
  file->commit();
  json["site"] = site_json(site);
  json["site"]["files"] = {arguments.output_path};
  return json;
}

std::string surveys_report(const Json& found) {
  if (found["surveys"].empty()) return "No survey is listed for this box.\n";
  std::string report;
  for (const Json& survey : found["surveys"]) report += survey_row(survey);
  if (found.contains("site")) return report + "\n" + site_report(found["site"]);
  std::vector<std::string> names;
  for (const Json& index : found["choices"][0]["surveys"])
    names.push_back(found["surveys"][index.get<std::size_t>()]["name"]);
  return report + fmt::format("\nThe best is {}. To download it, add -o site.cairn.\n", fmt::join(names, " with "));
}

}  // namespace cairn::cli
