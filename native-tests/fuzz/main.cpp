// libFuzzer's entry points. CAIRN_FUZZ_TARGET names the target; without it the program lists them.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <set>

#include "cairn/base/random.hpp"
#include "fuzz/target.hpp"

namespace cairn::fuzz {
namespace {

Target chosen;

void write_seeds(const std::filesystem::path& folder) {
  for (int number = 0; const std::string& seed : chosen.seeds()) {
    std::ofstream(folder / fmt::format("seed-{}", ++number), std::ios::binary) << seed;
  }
}

void write_dictionary(const std::filesystem::path& path) {
  constexpr std::size_t longest_word = 28;
  std::set<std::string> words;
  for (const std::string& part : chosen.parser) {
    for (const std::string& word : literals_in(in_project("cpp/cairn/" + part))) {
      if (!word.empty() && word.size() <= longest_word && !word.ends_with(".hpp")) words.insert(word);
    }
  }
  std::ofstream file(path);
  for (const std::string& word : words) {
    file << '"';
    for (const unsigned char c : word) file << fmt::format("\\x{:02x}", c);
    file << "\"\n";
  }
}

void set_up() {
  const char* const name = std::getenv("CAIRN_FUZZ_TARGET");
  for (const std::vector<Target>& targets : {text_targets(), terrain_targets()}) {
    for (const Target& target : targets) {
      if (name == nullptr) fmt::print("{}\n", target.name);
      if (name != nullptr && target.name == name) chosen = target;
    }
  }
  if (chosen.read == nullptr) std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
  if (const char* const folder = std::getenv("CAIRN_FUZZ_FOLDER")) {
    write_seeds(std::filesystem::path(folder) / "corpus");
    write_dictionary(std::filesystem::path(folder) / "dictionary");
  }
}

/// Most faults lie at the ends of a number's range, which changing bytes at random seldom reaches in text.
std::string with_extreme_number(std::string text, Random& random) {
  constexpr auto extremes = std::to_array<std::string_view>({"0",
                                                             "-1",
                                                             "0.5",
                                                             "1e-9",
                                                             "1e-300",
                                                             "1000",
                                                             "65536",
                                                             "1e7",
                                                             "2147483647",
                                                             "-2147483648",
                                                             "4294967296",
                                                             "1e15",
                                                             "18446744073709551615",
                                                             "1e39",
                                                             "1e308",
                                                             "-1e308",
                                                             "nan",
                                                             "inf",
                                                             ".nan",
                                                             ".inf"});
  const auto any_of = [&](const auto& items) {
    return static_cast<std::size_t>(random.below(static_cast<int>(items.size())));
  };
  const std::size_t digit = text.find_first_of("0123456789", any_of(text));
  if (digit == std::string::npos) return text;
  constexpr std::string_view numerals = "0123456789.-";
  const std::size_t first = text.find_last_not_of(numerals, digit) + 1;
  return text.replace(first, text.find_first_not_of(numerals, digit) - first, extremes.at(any_of(extremes)));
}

}  // namespace
}  // namespace cairn::fuzz

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  cairn::fuzz::set_up();
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size, unsigned seed) {
  cairn::Random random(seed);
  if (size == 0 || random.below(3) > 0) return LLVMFuzzerMutate(data, size, max_size);
  return cairn::fuzz::with_extreme_number({data, size}, random).copy(data, max_size);
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  cairn::fuzz::attempt([&] { cairn::fuzz::chosen.read({data, size}); });
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
