#include <algorithm>

#include "cairn/base/random.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/terrain/lidar/las_header.hpp"
#include "cairn/terrain/loader.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

std::string survey_of(Vec2 size_m, int point_format, std::uint32_t points_per_chunk) {
  return las_bytes(scan(
                       size_m, 3, [](Vec2 /*point*/) { return 100.0; }, 1),
                   {.point_format = point_format, .points_per_chunk = points_per_chunk});
}

std::size_t points_offset(std::string_view bytes) { return value_at<std::uint32_t>(bytes, 96); }

std::size_t table_offset(std::string_view bytes) { return value_at<std::uint64_t>(bytes, points_offset(bytes)); }

/// Each part, as workers would, but without building a site from what may be scattered points.
std::string failure_in_decoding(const std::string& bytes) {
  return failure_of([&] {
    const MemoryTree files({{"a.laz", bytes}});
    const SiteLoader loader(files, {});
    for (std::size_t part = loader.parts().size(); part-- > 0;) std::ignore = loader.decode_part(part);
  });
}

TEST_CASE("A LAZ file that miscounts its compressed items is refused") {
  std::string bytes = read_file(fixture("same-ground/format-3.laz"));
  bytes.at(bytes.find("laszip encoded") + 52 + 33) = 'x';
  CHECK_FAILS(load({{"a.laz", bytes}}), "corrupt_file: a.laz.*how the points are compressed");
}

TEST_CASE("A damaged LAZ chunk is reported as damage") {
  const int point_format = GENERATE(1, 6);
  std::string bytes = survey_of({100, 100}, point_format, 5000);
  const std::size_t offset = bytes.size() * GENERATE(as<std::size_t>{}, 20, 55, 90) / 100;
  const char filler = GENERATE('x', '\xFF');
  CAPTURE(point_format, offset, filler);
  bytes.replace(offset, 6000, 6000, filler);
  CHECK_FAILS(load({{"a.laz", bytes}}), "corrupt_file: a.laz.*30,000 points");
}

TEST_CASE("Erased bytes anywhere among LAZ points give an error or points, and never a crash") {
  const int point_format = GENERATE(1, 6);
  const std::string sound = survey_of({6, 6}, point_format, 40);
  const std::size_t length = GENERATE(4, 23, 40);
  int refusals = 0;
  for (std::size_t offset = points_offset(sound); offset + length <= sound.size(); ++offset) {
    const std::string failure = failure_in_decoding(std::string(sound).replace(offset, length, length, '\xFF'));
    CAPTURE(point_format, offset, length);
    REQUIRE_THAT(failure, Matches("no failure|(corrupt_file|too_large): .*"));
    refusals += failure.starts_with("corrupt_file") ? 1 : 0;
  }
  CHECK(refusals > 100);
}

TEST_CASE("A point whose own bytes look erased is sound") {
  const std::string bytes = survey_of({6, 6}, 1, 500);
  constexpr std::size_t time_offset = 20;
  const std::string timed = std::string(bytes).replace(points_offset(bytes) + 8 + time_offset, 8, 8, '\xFF');
  CHECK(same_raster(load({{"a.laz", timed}}), load({{"a.laz", bytes}})));
}

TEST_CASE("A LAZ file whose chunk table is lost is read from its start, and gives the same site") {
  const int point_format = GENERATE(1, 6);
  const std::string sound = survey_of({200, 200}, point_format, 5000);
  REQUIRE(SiteLoader(MemoryTree({{"a.laz", sound}}), {}).parts().size() == 2);
  const std::size_t within_table = GENERATE(0, 4, 8);
  const std::string damaged = std::string(sound).replace(table_offset(sound) + within_table, 4, 4, '\xFF');
  CAPTURE(point_format, within_table);
  CHECK(same_raster(load({{"a.laz", damaged}}, {}, 2), load({{"a.laz", sound}})));
}

TEST_CASE("A COPC file is shared out at its chunks, and survives damage") {
  const std::string sound = read_file(sample("lidar/lone_star.copc.laz"));
  MemorySource source(sound);
  const LasHeader header = read_las_header(source);
  const MemoryTree files({{"a.laz", sound}});
  const SiteLoader loader(files, {});
  REQUIRE(loader.parts().size() > 1);
  for (const auto& [path, task] : loader.parts()) CHECK(std::ranges::count(header.chunk_starts, task.first_point) == 1);

  CHECK_FAILS(load({{"a.laz", std::string(sound).replace(table_offset(sound) + 4, 4, 4, '\xFF')}}),
              "corrupt_file: a.laz.*table of compressed chunks");
  Random random(1);
  for (int trial = 0; trial < trials(3); ++trial) {
    const auto place = static_cast<std::size_t>(random.below(static_cast<int>(table_offset(sound))));
    const std::size_t offset = std::max(place, points_offset(sound));
    CAPTURE(offset);
    CHECK_THAT(failure_in_decoding(std::string(sound).replace(offset, 512, 512, trial % 2 == 0 ? '\xFF' : '\0')),
               Matches("no failure|corrupt_file: .*"));
  }
}

}  // namespace
}  // namespace cairn::test
