#pragma once

#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cairn/base/error.hpp"

namespace cairn::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

/// What `work` throws, as "code: message".
template <class Work>
std::string failure_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return fmt::format("{}: {}", error.name(), error.what());
  }
  return "no failure";
}

inline std::string joined(const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& sentence : sentences) text += sentence + " ";
  return text;
}

/// CAIRN_FULL, which `npm run test:full` sets, multiplies the trials of a property test.
inline int trials(int quick) { return std::getenv("CAIRN_FULL") != nullptr ? 20 * quick : quick; }

}  // namespace cairn::test

/// Checks that `expression` throws an error whose "code: message" matches the regular expression somewhere.
#define CHECK_FAILS(expression, pattern)                           \
  CHECK_THAT(cairn::test::failure_of([&] { (void)(expression); }), \
             cairn::test::Matches(std::string(".*(") + (pattern) + ").*"))
