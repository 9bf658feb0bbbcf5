#pragma once

#include "cairn/base/job.hpp"

namespace cairn::maze {

/// Runs a part of a larger job. At each pause, `whole` turns the part's progress into that of the larger job.
template <class Result>
Job<Result> reported_as(Job<Result> part, std::function<Progress(Progress)> whole) {
  while (!part.step(std::chrono::milliseconds(0))) co_yield whole(part.progress());
  co_return part.finish();
}

}  // namespace cairn::maze
