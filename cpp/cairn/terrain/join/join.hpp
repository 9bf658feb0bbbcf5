#pragma once

#include <string>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/base/job.hpp"
#include "cairn/terrain/site.hpp"

// Two surveys of one place differ in height by centimetres or metres. Gridded together, the points of the higher would
// be a field of obstacles on the lower. So each is made into a site of its own, and the sites are joined.
namespace cairn {

/// Whether a survey has failed only for want of ground within the bounds, so that the others can do without it. Bounds
/// that miss it are a bad setting, and any other bad setting stops them all.
inline bool is_absence(const Error& error) {
  return error.code == ErrorCode::no_ground || error.code == ErrorCode::bad_setting;
}
inline std::string absence_warning(const std::string& name, const Error& error) {
  return fmt::format("{} was left out. {}", name, error.what());
}

struct SurveyToJoin {
  std::string name;
  Job<Site> building;
};

/// The first survey stands, and each of the rest fills in what is still unknown, with a warning that measures the seam.
/// One with no ground within the bounds is a warning too, unless none has any.
Job<Site> join_surveys(std::vector<SurveyToJoin> surveys);

}  // namespace cairn
