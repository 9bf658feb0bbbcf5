#include <numeric>
#include <regex>

#include "cairn/base/text.hpp"
#include "cairn/obstacles/internal/stored_scene.hpp"
#include "cairn/obstacles/warnings.hpp"
#include "obstacles/support.hpp"

namespace cairn::test {
namespace {

constexpr double height_step_m = 0.01;

/// Each cell has a height of its own, so that a tensor says where it was cropped.
Terrain numbered_terrain(GridSize size) {
  Grid<float> height_m(size);
  for (double number = 0; float& each_m : height_m.values()) each_m = static_cast<float>(height_step_m * number++);
  return Terrain(height_m);
}

/// The sea lies south of row `shore`.
Terrain coast(GridSize size, int shore) {
  Grid<float> height_m = rough_ground<float>(size);
  for (int row = shore; row < size.rows; ++row) std::ranges::fill(height_m.row(row), 0);
  return Terrain(height_m);
}

std::vector<int> first_indices(int count) {
  std::vector<int> indices(static_cast<std::size_t>(count));
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

struct Square {
  std::string split;
  Cell origin;
  int side = 0;
};

/// How many cells lie between two squares. Negative if they overlap.
int gap_between(const Square& a, const Square& b) {
  const Cell offset = b.origin - a.origin;
  return std::max({offset.col - a.side, -offset.col - b.side, offset.row - a.side, -offset.row - b.side});
}

int least_gap_between_splits(const std::vector<Square>& squares) {
  int least = std::numeric_limits<int>::max();
  for (const Square& a : squares) {
    for (const Square& b : squares) least = a.split == b.split ? least : std::min(least, gap_between(a, b));
  }
  return least;
}

std::vector<std::pair<ScenePaths, StoredScene>> read_back(const Files& files) {
  const MemoryTree tree(files);
  std::vector<std::pair<ScenePaths, StoredScene>> scenes;
  for (const std::string& path : tree.paths()) {
    if (const auto paths = ScenePaths::of_metadata(path)) scenes.emplace_back(*paths, read_scene(tree, *paths));
  }
  return scenes;
}

/// Each share is a whole number of scenes in twenty.
Splits random_splits(Random& random) {
  constexpr auto texts = std::to_array({"train=80,test=20", "train=70,validation=15,test=15", "a=50,b=50",
                                        "train=85,calibration=5,validation=5,test=5"});
  return {read_splits(texts.at(static_cast<std::size_t>(random.below(texts.size())))), random.below(3) * 9,
          random.below(2) * 96};
}

TEST_CASE("Written scenes of different splits keep a guard apart, at any mix of sizes and seeds", "[obstacles]") {
  Random random(GENERATE(range(0U, static_cast<unsigned>(trials(4)))));
  const GridSize size{440 + random.below(150), 440 + random.below(150)};
  const Terrain terrain = numbered_terrain(size);
  const Splits splits = random_splits(random);
  std::vector<Square> squares;
  for (const int side : {64, 70 + random.below(20)}) {
    const Recipe recipe{.side = side, .seed = random.bits(), .splits = splits};
    validate(recipe, terrain);
    std::map<std::string, double> percents;
    for (const auto& [paths, scene] : read_back(written(terrain, recipe, first_indices(20)))) {
      const auto number = static_cast<std::size_t>(std::lround(scene.height_m[{0, 0}] / height_step_m));
      percents[squares.emplace_back(paths.size_and_split().second, size.cell_of(number), side).split] += 5;
    }
    for (const auto& [name, percent] : splits.shares) CHECK(percents[name] == percent);
  }
  CHECK(least_gap_between_splits(squares) >= splits.guard_cells);
}

TEST_CASE("Of all the crops that two splits may have, the nearest are exactly a guard apart", "[obstacles]") {
  Random random(GENERATE(range(0U, 8U)));
  const Terrain terrain = numbered_terrain({440 + random.below(60), 440 + random.below(60)});
  const Splits splits = random_splits(random);
  const SplitMap map(terrain, splits);
  // Each split's ground, and a guard to its east and south, must be its own.
  Grid<int> claims({600, 600}, -1);
  bool is_shared = false;
  for (const int side : {64, 89}) {
    const int reach = side + splits.guard_cells - 1;
    for_each_cell("", {terrain.size().cols - side + 1, terrain.size().rows - side + 1}, [&](Cell origin) {
      for (std::size_t own = 0; own < splits.shares.size(); ++own) {
        if (!map.holds(own, origin, side)) continue;
        for (const Cell corner : {Cell{0, 0}, Cell{reach, 0}, Cell{0, reach}, Cell{reach, reach}}) {
          const int before = std::exchange(claims[origin + corner], static_cast<int>(own));
          is_shared = is_shared || (before >= 0 && std::cmp_not_equal(before, own));
        }
      }
    }).finish();
  }
  CHECK_FALSE(is_shared);
  bool do_claims_meet = false;
  for_each_cell("", claims.size(), [&](Cell cell) {
    for (const int next : {claims.value_or(cell + Cell{1, 0}, -1), claims.value_or(cell + Cell{0, 1}, -1)}) {
      do_claims_meet = do_claims_meet || (claims[cell] >= 0 && next >= 0 && next != claims[cell]);
    }
  }).finish();
  CHECK(do_claims_meet);
}

TEST_CASE("A run of any length has the shares asked for", "[obstacles]") {
  const std::vector<Split> shares = read_splits(
      GENERATE("train=90,calibration=2,validation=4,test=4", "a=33.3,b=33.3,c=33.4", "train=99.5,test=0.5", "all=100"));
  std::vector<int> counts(shares.size());
  double worst = 0;
  for (int count = 1; count <= 2000; ++count) {
    ++counts[split_of_scene(shares, count - 1)];
    for (std::size_t own = 0; own < shares.size(); ++own) {
      worst = std::max(worst, std::abs(counts[own] - count * shares[own].percent / 100));
    }
  }
  CHECK(worst <= 1);
  for (std::size_t own = 0; own < shares.size(); ++own) CHECK(counts[own] == std::lround(20 * shares[own].percent));
}

TEST_CASE("Splits are read as people type them, and mistakes are named", "[obstacles]") {
  for (const char* text : {"test=20,train=80", "Train = 80%; TEST = 20%", "train:0.8, test:0.2", "train=80 test=20,"}) {
    CHECK(splits_text(read_splits(text)) == "train=80,test=20");
  }
  CHECK_FAILS(read_splits("80,20"), "such as train=80,test=20");
  CHECK_FAILS(read_splits("train=80,test"), "names with percentages");
  CHECK_FAILS(read_splits("train=80,test=nan"), "names with percentages");
  CHECK_FAILS(read_splits("train=80,test=30"), "add up to 110");
  CHECK_FAILS(read_splits("train=0.33,val=0.33,test=0.33"), "add up to 0.99; they must add up to 100 or to 1");
  CHECK_FAILS(read_splits("train=100,test=0"), "gives test 0%");
  CHECK_FAILS(read_splits("a=50,A=50"), "has a twice");
  CHECK_FAILS(read_splits("../up=100"), "has the name");
  const Files files = written(numbered_terrain({64, 64}), {.side = 64, .splits = {read_splits("no=100")}}, {0});
  CHECK_THAT(files.at("64/no/metadata/N000/E000/0000000000.yaml"), ContainsSubstring("split: \"no\"\n"));
}

TEST_CASE("Terrain that is too small for the splits is told a size that is enough", "[obstacles]") {
  Random random(GENERATE(range(0U, 30U)));
  const Splits splits = random_splits(random);
  const int side = 64 + random.below(30);
  std::string message;
  try {
    check_room({40 + random.below(80), 40 + random.below(80)}, splits, side);
  } catch (const Error& error) {
    message = error.what();
  }
  std::smatch needed;
  REQUIRE(std::regex_search(message, needed, std::regex(R"(takes (\d+) rows of (\d+))")));
  const Terrain terrain = numbered_terrain({std::stoi(needed[2]), std::stoi(needed[1])});
  validate({.side = side, .splits = splits}, terrain);
  CHECK(std::ranges::min(Crops::survey(terrain, side, splits, 0).finish().counts()) > 0);
}

TEST_CASE("A small split gets land, and a split with no usable crop is named", "[obstacles]") {
  const Splits splits{read_splits("train=80,test=20")};
  for (const int shore : {100, 150}) {
    CHECK(std::ranges::min(Crops::survey(coast({300, 300}, shore), 64, splits, 50).finish().counts()) > 0);
  }
  Grid<float> island({300, 300}, NAN);
  island.size().for_each_near({60, 60}, {40, 40}, [&](Cell cell) { island[cell] = 5; });
  CHECK_FAILS(Crops::survey(Terrain(island), 64, splits, 0).finish(), "split train, every crop of size 64 has cells");
}

TEST_CASE("Flat scenes are counted, and a least relief redraws only them", "[obstacles]") {
  const Terrain terrain = coast({70, 260}, 60);
  const std::vector<int> indices = first_indices(12);
  MemoryFolder folder;
  const Batch batch = write_scenes(terrain, {.side = 64}, indices, folder).finish();
  const Files hilly = written(terrain, {.side = 64, .min_relief_m = 1}, indices);
  std::size_t flat = 0;
  for (const auto& [paths, scene] : read_back(folder.files)) {
    const bool is_flat = std::ranges::min(scene.height_m.values()) == std::ranges::max(scene.height_m.values());
    flat += is_flat ? 1 : 0;
    CHECK((hilly.at(paths.tensor()) != folder.files.at(paths.tensor())) == is_flat);
  }
  REQUIRE(Interval{2, 11}.contains(static_cast<double>(flat)));
  CHECK_THAT(batch_warnings({}, indices, batch, "the flag").at(0),
             ContainsSubstring(fmt::format("{} of the 12 scenes written are flat", flat)));
}

TEST_CASE("The crops with enough relief are exactly those that have it", "[obstacles]") {
  const int side = GENERATE(64, 65, 77);
  Random random(5);
  Grid<float> height_m({110, 95});
  for (int peak = 0; peak < 12; ++peak) {
    height_m[{random.below(110), random.below(95)}] = static_cast<float>(random.uniform(-20, 20));
  }
  height_m[{108, 3}] = NAN;
  const Terrain terrain(height_m);
  std::vector<double> reliefs_m;
  for_each_cell("", {111 - side, 96 - side}, [&](Cell origin) {
    if (terrain.is_usable(origin, side)) reliefs_m.push_back(relief_m(terrain.crop(origin, side).finish()));
  }).finish();
  const double most_m = std::ranges::max(reliefs_m);
  for (const double least_m : {most_m, 0.8 * most_m}) {
    const Crops crops = Crops::survey(terrain, side, {}, least_m).finish();
    CHECK(
        std::cmp_equal(crops.counts().at(0), std::ranges::count_if(reliefs_m, [&](double m) { return m >= least_m; })));
    CHECK(relief_m(terrain.crop(crops.draw(0, random).finish().origin, side).finish()) >= least_m);
  }
  CHECK_FAILS(Crops::survey(terrain, side, {}, most_m + 0.01).finish(),
              fmt::format("The most is {:.1f} m", std::floor(10 * most_m) / 10));
}

}  // namespace
}  // namespace cairn::test
