#include "cairn/base/json.hpp"
#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/floorplan/plan.hpp"
#include "cairn/floorplan/variants.hpp"
#include "floorplan/plans.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace cairn::test {
namespace {

using namespace floorplan;

Layout built(const std::string& text, const std::string& path = "shop.fpm") {
  Warnings ignored;
  return build(read_model(MemoryTree({{path, text}}), {path}), ignored);
}

Layout edited(std::string_view from, std::string_view to) { return built(replace_all(shop_fpm(), from, to)); }

Model variant(const std::string& lines, std::int64_t seed = 7) {
  const MemoryTree files({{"shop.fpm", shop_fpm()}, {"v/a.variation", "import \"../shop.fpm\"\n" + lines}});
  return Variants(files, {"v/a.variation"}).draw(seed);
}

std::string warnings_of(const Model& model) {
  Warnings warnings;
  build(model, warnings);
  return joined(warnings);
}

void check_store(const Layout& layout, Box expected) {
  const Box box = box_around(layout.floors.back().outline_m);
  CHECK(norm(box.low() - expected.low()) < 1e-9);
  CHECK(norm(box.high() - expected.high()) < 1e-9);
}

TEST_CASE("The twisters draw what Python and NumPy draw", "[floorplan]") {
  const Json streams = Json::parse(read_file(fixture("../peers/streams.json")));
  for (const Json& expected : streams["python"]) {
    PythonRandom random(expected["seed"].get<std::int64_t>());
    CHECK(random.uniform(-3, 7) == expected["uniform"].get<double>());
    for (const Json& pair : expected["below"]) CHECK(random.below(pair[0]) == pair[1].get<std::uint64_t>());
  }
  for (const Json& expected : streams["numpy"]) {
    NumpyRandom random(expected["seed"].get<std::int64_t>());
    CHECK(random.uniform(-3, 7) == expected["uniform"].get<double>());
    for (const Json& pair : expected["below"]) CHECK(random.below(pair[0]) == pair[1].get<std::uint32_t>());
    for (const Json& normal : expected["normal"]) CHECK(random.normal(10, 2) == normal.get<double>());
  }
}

TEST_CASE("A space is placed by a wall of each", "[floorplan]") {
  check_store(built(shop_fpm()), {{3.2, 6.2}, {-1, 1}});
  check_store(edited("spaced", ""), {{3, 6}, {-1, 1}});
  check_store(edited("spaced", "not aligned"), {{0, 3}, {-1, 1}});
  check_store(edited("spaced", "spaced translation: x: 0.5 walls: thickness: 0.4"), {{3.5, 6.5}, {-1.5, 0.5}});
  check_store(edited("of: this  wrt: world", "of: this wrt: world rotation: z: 90 deg"), {{-1, 1}, {3.2, 6.2}});
  check_store(edited("of: this  wrt: world", "of: this wrt: world rotation: z: 3.141592653589793"),
              {{-6.2, -3.2}, {-1, 1}});
  // Its left wall lies along the world's x axis.
  check_store(edited("wrt: front.walls[1]  of: this.walls[3]  spaced", "wrt: world of: this.walls[3]"),
              {{-1, 1}, {-3, 0}});
}

TEST_CASE("A plan means the same however it is saved", "[floorplan]") {
  const auto expected = files_of(built(shop_fpm()));
  CHECK(files_of(built("\uFEFF" + replace_all(shop_fpm(), "\n", "\r\n"))) == expected);
  CHECK(files_of(edited("\n", "\r")) == expected);
  CHECK(files_of(edited(" ", "\t ")) == expected);
  CHECK(files_of(edited("width=6, length=4", "width = +0.6e1m ,length=4.")) == expected);
}

TEST_CASE("A mistake in a plan is named, with its line and column", "[floorplan]") {
  CHECK_FAILS(edited("width=6,", "width=6"), R"(shop.fpm, line 4, column 28: Expected ",", but found "length")");
  CHECK_FAILS(edited("width=3", "width=-3"), "line 10, column 26: .*width of store is negative");
  CHECK_FAILS(edited("width=door", "width=dor"), "line 14, .*no variable dor");
  CHECK_FAILS(edited("1.0 m  //", "1.0 deg //"), "door is an angle, where a length is needed");
  CHECK_FAILS(edited("length=2", "height=2"), R"(Expected "length")");
  CHECK_FAILS(edited("store.walls[3]", "store.walls[4]"), "walls 0 to 3, and no wall 4");
  CHECK_FAILS(edited("wrt: front", "wrt: back"), "no space back");
  CHECK_FAILS(edited("wrt: world", "wrt: store"), "depends on itself");
  CHECK_FAILS(edited("wrt: world", "wrt: world spaced"), "spaced.* needs a wall");
  CHECK_FAILS(edited("spaced", "spaced translation: y: 1"), "y given must be 0");
  CHECK_FAILS(edited("spaced", "not aligned rotation: z: 1"), "cannot go with a rotation");
  CHECK_FAILS(edited("spaced", "translation: z: 1"), "z must be 0");
  CHECK_FAILS(edited("z: 1.0 m", "y: 1.0 m"), "its y must be 0");
  CHECK_FAILS(edited("  thickness: 0.1 m", ""), "front has no wall thickness");
  CHECK_FAILS(edited("Space store", "Space front"), "already a space front");
  CHECK_FAILS(edited("width=6, length=4", "width=900, length=900"), "too_large: .*64,000,000 cells");
  CHECK_FAILS(built(""), "line 1, column 1: .*the end of the file");
}

TEST_CASE("A damaged plan builds or is refused", "[floorplan]") {
  Random random(2);
  const std::string whole = shop_fpm();
  const std::vector<std::string_view> words = split(whole, " \n");
  for (int trial = 0; trial < trials(300); ++trial) {
    std::string text = whole;
    text.replace(static_cast<std::size_t>(random.below(static_cast<int>(text.size()))),
                 static_cast<std::size_t>(random.below(6)),
                 words[static_cast<std::size_t>(random.below(static_cast<int>(words.size())))]);
    CAPTURE(text);
    CHECK_THAT(failure_of([&] { files_of(built(text)); }), Matches("no failure|.*: shop.fpm, line \\d+, column .*"));
  }
}

TEST_CASE("The legacy dialect is named, by its extension or its text", "[floorplan]") {
  CHECK_FAILS(built(shop_fpm(), "old.floorplan"), "unsupported_file: .*legacy .floorplan dialect");
  CHECK_FAILS(built("Floor plan: a\nDefault values: Wall thickness: 0.1 m"), "legacy .floorplan dialect");
}

TEST_CASE("A variant draws once for each line, as FloorPlan-DSL does", "[floorplan]") {
  const Model model = variant(R"(door : uniform([0.8, 1.0, 1.2])
    store: { shape.width : normal(mean=4.0, std=0.5)  shape.length: discrete([(0.25, 2.0), (0.75, 3.0)]) })");
  CHECK(model.name == "shop_7");
  CHECK(model.variables.at("door").value == 0.8);
  CHECK(model.spaces[1].shape.sizes.at("width").value == 3.84);
  CHECK(model.spaces[1].shape.sizes.at("length").value == 3.0);
}

TEST_CASE("A variant changes what it names and no more", "[floorplan]") {
  const Model model = variant(R"(hatch: { shape.width: uniform([0.7]) }
    store: { location.translation.x: uniform([0.25])  defaults.wall.thickness: uniform([0.3]) }
    front.post: { height: discrete([(0.1, 1), (0.2, 1), (0.7, 1)]) })");
  CHECK(model.variables.at("door").value == 1);
  CHECK(model.openings[0].shape.sizes.at("width").value == 0.7);
  CHECK(model.features[0].height.value == 1);
  Warnings warnings;
  check_store(build(model, warnings), {{3.4, 6.4}, {-1.25, 0.75}});
  CHECK(warnings.empty());
}

TEST_CASE("A bad variant is traced to the line that drew it", "[floorplan]") {
  CHECK_FAILS(warnings_of(variant("store: {\n defaults.wall.thickness: uniform([-1]) }")),
              "v/a.variation, line 3, column 2: In shop_7, the wall thickness of store is negative");
  CHECK_FAILS(variant("window: uniform([1])"), "line 2, .*no variable window");
  CHECK_FAILS(variant("store: { shape.depth: uniform([1]) }"), "store has no shape.depth. It has .*shape.length");
  CHECK_FAILS(variant("door: discrete([(0.5, 1), (0.4, 2)])"), "add up to 0.9");
  CHECK_FAILS(variant("door: uniform(1, 2)"), R"(column 15: Expected "\[")");
}

TEST_CASE("Rooms that come apart are warned of", "[floorplan]") {
  CHECK_THAT(warnings_of(variant("store: { location.translation.x: uniform([3.5]) }")),
             ContainsSubstring("The rooms of shop_7 come apart: store cannot be reached from front."));
  CHECK_THAT(warnings_of(variant("hatch: { location.translation.x: uniform([9]) }")),
             ContainsSubstring("hatch lies beyond the end of its wall"));
}

TEST_CASE("The sample plans build, and the sample variations draw as they do in FloorPlan-DSL", "[floorplan]") {
  const Files files = files_at(sample("floorplans"));
  const MemoryTree tree(files);
  int built_count = 0;
  for (const auto& [path, text] : files) {
    CAPTURE(path);
    // NOLINTNEXTLINE(modernize-type-traits): no type trait is used here.
    if (path.ends_with(".floorplan")) CHECK_FAILS(built(text), "legacy .floorplan dialect");
    if (path.ends_with(".fpm")) built_count += files_of(built(text)).size() == 3 ? 1 : 0;
    if (path.ends_with("v2/hbrs.variation")) {
      // NOLINTNEXTLINE(modernize-type-traits): no type trait is used here.
      CHECK_FAILS(warnings_of(Variants(tree, {path}).draw(1)), "thickness of room_c022 is negative");
    }
    if (!path.ends_with("rooms.variation")) continue;
    const auto drawn = Variants(tree, {path}).draw(1).variables;
    CHECK(std::vector{drawn.at("door_width").value, drawn.at("room_length").value, drawn.at("room_width").value,
                      drawn.at("wall_width").value} == std::vector{1.0, 2.59, 2.95, 0.1});
  }
  CHECK(built_count == 11);
}

}  // namespace
}  // namespace cairn::test
