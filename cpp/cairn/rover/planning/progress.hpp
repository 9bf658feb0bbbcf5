#pragma once

#include <algorithm>

#include "cairn/base/geometry.hpp"
#include "cairn/base/job.hpp"

// Ways to show many short jobs on one bar.
namespace cairn {

/// One of `count` equal parts of a bar.
inline Interval share_of(std::size_t part, std::size_t count) {
  const double size = 1 / static_cast<double>(count);
  return {static_cast<double>(part) * size, static_cast<double>(part + 1) * size};
}

/// Runs a job, whose progress fills only a share of the bar.
template <class Result>
Job<Result> as_part(Job<Result> job, Interval share) {
  while (!job.step({})) co_yield Progress{job.progress().stage, share.low + share.size() * job.progress().fraction};
  co_return job.finish();
}

/// The same under one name, and never going back.
template <class Result>
Job<Result> as_stage(Job<Result> job, std::string_view stage, Interval share) {
  double furthest = 0;
  while (!job.step({})) {
    furthest = std::max(furthest, job.progress().fraction);
    co_yield Progress{stage, std::min(share.low + share.size() * furthest, share.high)};
  }
  co_return job.finish();
}

}  // namespace cairn
