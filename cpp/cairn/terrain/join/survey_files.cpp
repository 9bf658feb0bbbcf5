#include "cairn/terrain/join/survey_files.hpp"

#include <map>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/terrain/catalogue/listing.hpp"

namespace cairn {
namespace {

std::vector<std::string> source_names(const std::vector<SiteSource>& sources) {
  std::vector<std::string> names;
  for (const SiteSource& source : sources) {
    if (!source.name.empty() && std::ranges::count(names, source.name) == 0) names.push_back(source.name);
  }
  return names;
}

/// A file that was downloaded whole goes by the path of its address, and one on disk by its absolute path.
bool is_file_of(const SiteSource& source, std::string_view path) {
  std::string_view address = path_of_address(source.address);
  if (const std::size_t dots = address.rfind("./"); dots != std::string_view::npos) address.remove_prefix(dots + 2);
  const auto ends_with_path = [](std::string_view whole, std::string_view end) {
    return whole == end || whole.ends_with(fmt::format("/{}", trim(end, "/")));
  };
  return !source.name.empty() && (ends_with_path(address, path) || ends_with_path(path, address));
}

/// Of "a.tif" and "old/a.tif", the longer is the better match.
const SiteSource* source_of_file(std::string_view path, const std::vector<SiteSource>& sources) {
  const SiteSource* best = nullptr;
  for (const SiteSource& source : sources) {
    if (is_file_of(source, path) && (best == nullptr || source.address.size() > best->address.size())) best = &source;
  }
  return best;
}

/// The last folder of a server's is often just the format, such as TIFF.
std::string name_of_folder(std::string_view folder) {
  const std::vector<std::string_view> steps = split(folder, "/");
  if (steps.empty()) return "The first survey";
  return steps.size() > 2 ? fmt::format("{}/{}", steps[steps.size() - 2], steps.back()) : std::string(steps.back());
}

}  // namespace

std::vector<SurveyFiles> files_by_survey(const std::vector<std::string>& paths,
                                         const std::vector<std::string>& addresses,
                                         const std::vector<SiteSource>& sources) {
  std::vector<SurveyFiles> surveys;
  std::map<std::string, std::size_t> index_by_key;
  for (const std::string& name : source_names(sources)) {
    index_by_key[name] = surveys.size();
    surveys.push_back({name});
  }
  const auto survey_of = [&](const std::string& path) -> SurveyFiles& {
    const std::string_view file = path_of_address(path);
    const SiteSource* source = source_of_file(file, sources);
    const bool is_folder_a_survey = is_web_address(file) || file_name_of(file) == "ept.json";
    const std::string folder(is_folder_a_survey ? file.substr(0, file.rfind('/')) : "");
    const auto [entry, is_new] = index_by_key.emplace(source == nullptr ? folder : source->name, surveys.size());
    if (is_new) surveys.push_back({name_of_folder(folder)});
    return surveys[entry->second];
  };
  for (const std::string& path : paths) survey_of(path).paths.push_back(path);
  for (const std::string& address : addresses) survey_of(address).addresses.push_back(address);
  std::erase_if(surveys, [](const SurveyFiles& survey) { return survey.paths.empty() && survey.addresses.empty(); });
  return surveys;
}

std::string name_of_sources(const std::vector<SiteSource>& sources) {
  return fmt::format("{}", fmt::join(source_names(sources), " with "));
}

}  // namespace cairn
