#include "support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <catch2/catch_test_macros.hpp>

#include "cairn/base/text.hpp"
#include "cairn/terrain/sidecar.hpp"

namespace cairn::test {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) FAIL("Cannot read " << path);
  return (std::ostringstream() << file.rdbuf()).str();
}

Files files_at(const fs::path& path) {
  Files files;
  const auto add = [&](const fs::path& file) {
    if (fs::is_regular_file(file)) files[file.generic_string()] = read_file(file);
  };
  add(path);
  const std::vector<std::string> sidecars = sidecar_names(path.string());
  for (const auto& entry : fs::directory_iterator(path.parent_path())) {
    if (std::ranges::count(sidecars, lowercase(entry.path().string())) > 0) add(entry.path());
  }
  if (fs::is_directory(path)) {
    for (const auto& entry : fs::recursive_directory_iterator(path)) add(entry.path());
  }
  return files;
}

fs::path fixture(const std::string& relative_path) {
  return fs::path(PROJECT_FOLDER) / "native-tests/fixtures" / relative_path;
}

fs::path sample(const std::string& relative_path) {
  const char* const chosen = std::getenv("CAIRN_SAMPLES");
  const fs::path folder = fs::path(PROJECT_FOLDER) / (chosen != nullptr ? chosen : "../shared/data");
  if (!fs::is_directory(folder)) SKIP("There are no sample files; set CAIRN_SAMPLES.");
  return (folder / relative_path).lexically_normal();
}

}  // namespace cairn::test
