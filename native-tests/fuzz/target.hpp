#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/base/job.hpp"
#include "support/files.hpp"

namespace cairn::fuzz {

using test::Files;
using Texts = std::vector<std::string>;

struct Target {
  std::string_view name;
  void (*read)(std::string_view input);
  Texts (*seeds)();
  /// Files or folders under cpp/cairn. Their string literals, which hold the keywords, are the dictionary.
  Texts parser;
};

std::vector<Target> text_targets();
std::vector<Target> terrain_targets();

/// Lets a clean refusal pass. Any other exception ends the program, as a sanitizer's report does.
template <class Work>
void attempt(Work work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code == ErrorCode::internal) throw;
  }
}

/// A small file may rightly ask for hours of work, so a job that pauses is cancelled. One that does not times out.
template <class Result>
std::optional<Result> briefly(Job<Result> job) {
  return job.step(std::chrono::milliseconds(40)) ? std::optional(job.finish()) : std::nullopt;
}

/// Several files as one input, and back.
std::string bundle(const Files& files);
Files unbundle(std::string_view input);

std::filesystem::path in_project(const std::string& relative_path);

/// The string literals of a C++ file, or of those in a folder.
Texts literals_in(const std::filesystem::path& path);

}  // namespace cairn::fuzz
