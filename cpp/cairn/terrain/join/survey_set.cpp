#include "cairn/terrain/join/survey_set.hpp"

#include "cairn/terrain/join/join.hpp"

namespace cairn {

SurveySet::SurveySet(const std::vector<SurveyFiles>& files, const std::function<Survey(const SurveyFiles&)>& open) {
  for (const SurveyFiles& survey : files) {
    try {
      members_.push_back({survey.name, open(survey), parts_.size()});
    } catch (const Error& error) {
      if (!is_absence(error) || left_out_.size() + 1 == files.size()) throw;
      left_out_.push_back(absence_warning(survey.name, error));
      continue;
    }
    for (const Survey::Part& part : members_.back().survey.parts()) {
      members_.back().point_count += static_cast<double>(part.task.point_count);
      parts_.push_back(part);
    }
  }
}

std::size_t SurveySet::member_with(std::size_t part) const {
  const auto next = std::ranges::upper_bound(members_, part, {}, &Member::first_part);
  return static_cast<std::size_t>(next - members_.begin()) - 1;
}

std::span<const Piece> SurveySet::pieces(std::size_t part) const {
  const Member& member = members_[member_with(part)];
  return member.survey.pieces(part - member.first_part);
}

void SurveySet::merge(std::size_t part, PointBins bins) {
  last_merged_ = member_with(part);
  Member& member = members_[last_merged_];
  member.survey.merge(part - member.first_part, std::move(bins));
}

double SurveySet::merged_share() const {
  double merged = 0;
  double all = 0;
  for (const Member& member : members_) {
    merged += member.point_count * member.survey.merged_share();
    all += member.point_count;
  }
  return merged / std::max(all, 1.0);
}

Job<Site> SurveySet::finish() {
  std::vector<SurveyToJoin> surveys;
  surveys.reserve(members_.size());
  for (Member& member : members_) surveys.push_back({member.name, member.survey.finish()});
  Site site = co_await join_surveys(std::move(surveys));
  site.facts.warnings.insert(site.facts.warnings.end(), left_out_.begin(), left_out_.end());
  co_return site;
}

}  // namespace cairn
