#pragma once

#include <filesystem>
#include <utility>

// Between these two calls, the file is removed if Ctrl-C, SIGTERM or SIGHUP ends the program. They are in
// native/interrupts.cpp, and for Node in bindings/cli/launcher.js.
extern "C" {
void remove_if_interrupted(const char* path);
void keep_if_interrupted(const char* path);
}

namespace cairn::cli {

/// The name of a file that is being written. Whatever still has it is removed when this ends, or the program does.
class Draft {
 public:
  explicit Draft(std::filesystem::path path) : path_(std::move(path)) { remove_if_interrupted(path_.c_str()); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
    keep_if_interrupted(path_.c_str());
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cairn::cli
