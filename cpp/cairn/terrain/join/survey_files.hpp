#pragma once

#include <string>
#include <vector>

#include "cairn/terrain/site_source.hpp"

namespace cairn {

struct SurveyFiles {
  std::string name;
  /// Of files at hand, and of those that are read in pieces.
  std::vector<std::string> paths;
  std::vector<std::string> addresses;
};

/// Sorts files by the name of their source, in the order of the sources. Without one, each folder of a server is a
/// survey, as is each `ept.json`, and all the other files are one.
std::vector<SurveyFiles> files_by_survey(const std::vector<std::string>& paths,
                                         const std::vector<std::string>& addresses,
                                         const std::vector<SiteSource>& sources);

/// Such as "A with B". Empty if no source has a name.
std::string name_of_sources(const std::vector<SiteSource>& sources);

}  // namespace cairn
