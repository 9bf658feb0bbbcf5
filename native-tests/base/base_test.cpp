#include <istream>

#include "cairn/badlands/badlands.hpp"
#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

Job<int> count_to(int last, int& counted, std::shared_ptr<int> /*held*/ = {}) {
  co_await for_each_index("Counting", last, [&](int /*index*/) { ++counted; });
  if (last == 13) throw Error(ErrorCode::bad_setting, "Unlucky.");
  co_return counted;
}

Job<int> count_twice(int last, int& counted, std::shared_ptr<int> held = {}) {
  co_await count_to(last, counted, std::move(held));
  co_return co_await count_to(last, counted);
}

TEST_CASE("A job pauses inside the jobs that it awaits, and reports their progress") {
  int counted = 0;
  Job<int> job = count_twice(4, counted);
  CHECK(counted == 0);
  for (int step = 0; step < 20 && counted < 3; ++step) REQUIRE_FALSE(job.step({}));
  CHECK(job.progress().stage == "Counting");
  CHECK(job.progress().fraction == 0.75);
  CHECK(job.finish() == 8);
}

TEST_CASE("Destroying a job stops it and frees what its inner jobs hold") {
  int counted = 0;
  const auto held = std::make_shared<int>();
  {
    Job<int> job = count_twice(100, counted, held);
    for (int step = 0; step < 20 && counted < 5; ++step) job.step({});
    CHECK(held.use_count() == 2);
  }
  CHECK(counted == 5);
  CHECK(held.use_count() == 1);
}

TEST_CASE("An inner job's failure reaches the caller") {
  int counted = 0;
  CHECK_FAILS(count_twice(13, counted).finish(), "bad_setting: Unlucky");
  CHECK(counted == 13);
}

TEST_CASE("The random stream is SplitMix64") {
  // The reference implementation's first outputs for this seed.
  Random random(1234567);
  CHECK(random.bits() == 6457827717110365317U);
  CHECK(random.bits() == 3203168211198807973U);
}

TEST_CASE("Badlands depend on their seed and on nothing else") {
  CHECK(Badlands(1).height_m({10, 20}) == Badlands(1).height_m({10, 20}));
  CHECK(Badlands(1).height_m({10, 20}) != Badlands(2).height_m({10, 20}));
}

TEST_CASE("A source reads as a stream across its buffer's edges") {
  Random random(1);
  std::string bytes(1'500'000, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.below(256));
  MemorySource source(bytes);
  SourceBuffer buffer(source);
  std::istream stream(&buffer);
  for (int trial = 0; trial < 50; ++trial) {
    const int offset = random.below(800'000);
    std::string piece(static_cast<std::size_t>(random.below(700'000)), '\0');
    stream.seekg(offset).read(piece.data(), std::ssize(piece));
    REQUIRE((piece == bytes.substr(static_cast<std::size_t>(offset), piece.size())));
    REQUIRE(stream.tellg() == offset + std::ssize(piece));
  }
  CHECK(stream.seekg(0, std::ios::end).get() == EOF);
}

TEST_CASE("Lines are numbered alike with any line ends") {
  CHECK(lines_of("a\r\n\r\nb\rc\nd") == std::vector<std::string_view>{"a", "", "b", "c", "d"});
}

}  // namespace
}  // namespace cairn::test
