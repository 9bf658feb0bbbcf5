#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <fmt/format.h>

// What the benchmark's programs share. Each prints one JSON object, for wasm-tests/bench to compare.
namespace cairn::bench {

/// The quickest of a few runs, which is the one that the rest of the machine disturbed least.
template <class Work>
double best_ms(int runs, Work work) {
  double best = HUGE_VAL;
  for (int run = 0; run < runs; ++run) {
    const auto began = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
  }
  return best;
}

inline std::string read_file(const std::string& path) {
  std::string bytes(static_cast<std::size_t>(std::filesystem::file_size(path)), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

/// Runs `work` on the program's arguments.
template <class Work>
int run_program(int argc, char** argv, Work work) {
  try {
    work(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}

}  // namespace cairn::bench
