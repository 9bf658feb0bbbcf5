#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace cairn::test {

using Files = std::map<std::string, std::string>;

std::string read_file(const std::filesystem::path& path);

/// A file with its sidecars, or all the files in a folder.
Files files_at(const std::filesystem::path& path);

std::filesystem::path fixture(const std::string& relative_path);

/// A real file from CAIRN_SAMPLES. Skips the test where there are no samples.
std::filesystem::path sample(const std::string& relative_path);

}  // namespace cairn::test
