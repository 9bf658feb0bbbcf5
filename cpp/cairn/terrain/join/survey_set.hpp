#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cairn/terrain/join/survey_files.hpp"
#include "cairn/terrain/lidar/survey.hpp"

namespace cairn {

/// The point clouds of one load, usually a single `Survey`. Their parts are one list, and their bins are kept apart.
class SurveySet {
 public:
  SurveySet(const std::vector<SurveyFiles>& files, const std::function<Survey(const SurveyFiles&)>& open);

  [[nodiscard]] const std::vector<Survey::Part>& parts() const { return parts_; }
  [[nodiscard]] std::span<const Piece> pieces(std::size_t part) const;
  void merge(std::size_t part, PointBins bins);
  [[nodiscard]] double merged_share() const;
  /// Of the survey that is being read.
  [[nodiscard]] Preview preview() const { return members_[last_merged_].survey.preview(); }
  Job<Site> finish();

 private:
  struct Member {
    std::string name;
    Survey survey;
    std::size_t first_part = 0;
    double point_count = 0;
  };

  [[nodiscard]] std::size_t member_with(std::size_t part) const;

  std::vector<Member> members_;
  std::vector<Survey::Part> parts_;
  std::vector<std::string> left_out_;
  std::size_t last_merged_ = 0;
};

}  // namespace cairn
