#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cairn/base/job.hpp"

// What a command says on standard error while it works.
namespace cairn::cli {

/// One line of progress, if standard error is a terminal, which is wiped when the work is over.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only if a few bytes cannot be allocated.
  ~ProgressLine() { show(""); }

  [[nodiscard]] std::function<void(Progress)> listener() const;

 private:
  void show(const std::string& text) const;

  bool is_terminal_;
};

template <class Result>
Result run_with_progress(Job<Result> job) {
  return run(std::move(job), ProgressLine().listener());
}

void warn(const std::vector<std::string>& warnings);

}  // namespace cairn::cli
