#include "support/files.hpp"

#include <yaml-cpp/yaml.h>

#include "cairn/files/folder.hpp"
#include "cairn/files/npy.hpp"
#include "cairn/files/pgm.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/files/yaml.hpp"
#include "cairn/files/zip.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using namespace std::string_literals;

TEST_CASE("No name leads out of a folder") {
  MemoryFolder folder;
  for (const char* path : {"../a", "a/../../b", "/etc/a", "a\\..\\b", "C:a", "a/.. /b", "", "a/", "a\nb"}) {
    CAPTURE(path);
    CHECK_FAILS(folder.put(path, "text"), "bad_setting");
  }
  folder.put("a..b/.c", "text");
  CHECK(folder.files == Files{{"a..b/.c", "text"}});
}

TEST_CASE("An archive gives back what went in, and notices damage") {
  const Files files{{"a/é.txt", std::string(5000, 'x')}, {"b.zst", "stored as it is"}, {"empty", ""}};
  MemorySink sink;
  write_zip(files, sink);
  const ZipTree tree(sink.bytes, 5000);
  REQUIRE(tree.paths().size() == files.size());
  for (const auto& [path, bytes] : files) CHECK(tree.open(path)->read_all(5000) == bytes);
  CHECK_FAILS(ZipTree(sink.bytes, 4999).read("a/é.txt"), "too_large");
  sink.bytes[sink.bytes.find("stored")] = 'S';
  CHECK_FAILS(ZipTree(sink.bytes, 5000).read("b.zst"), "corrupt_file");
}

TEST_CASE("The header of an array is NumPy's own") {
  const std::string edges = read_file(fixture("graph/edges.npy"));
  MemorySource source(edges);
  const NpyTable table(source);
  CHECK(edges.starts_with(npy_header("<f8", table.rows(), table.cols())));
  MemorySource cut(std::string_view(edges).substr(0, edges.size() - 1));
  CHECK_FAILS(NpyTable(cut), "corrupt_file.*cut short");
}

TEST_CASE("A PGM reads the same plain, deep or with comments") {
  const std::string expected = "P5\n3 1\n255\n\x00\x0a\xff"s;
  for (const std::string& bytes : {expected, "P2 # from GIMP\r\n3 1\r\n255\r\n0 10 255\r\n"s,
                                   "P5\n#\n3 1\n510\n\x00\x00\x00\x14\x01\xfe"s, "P5\r\n3 1\r\n255\r\n\x00\x0a\xff"s}) {
    CHECK(pgm_bytes(read_pgm(bytes)) == expected);
  }
  CHECK_FAILS(read_pgm("P5 2000000000 2000000000 255 "), "corrupt_file");
}

TEST_CASE("YAML is refused where bytes that are not UTF-8 would garble a value") {
  CHECK_FAILS(read_yaml("a: 1\nname: D\351part"), "Line 2: the byte 0xE9");
  CHECK(read_yaml("# D\351part\na: 1")["a"].Scalar() == "1");
  CHECK(read_yaml({"\377\376a\0:\0 \0\351\0\n\0", 12})["a"].Scalar() == "é");
}

TEST_CASE("YAML that would explode is refused") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
  }
  CHECK_FAILS(read_yaml(bomb), "too_large");
  CHECK_FAILS(read_yaml("&a [*a]"), "refers to itself");
  CHECK_FAILS(read_yaml("&a {<<: *a}"), "refers to itself");
  std::string merges = "a0: &a0 {x: 1}\n";
  for (int level = 1; level < 30; ++level)
    merges += fmt::format("a{0}: &a{0} {{<<: [*a{1}, *a{1}]}}\n", level, level - 1);
  CHECK_FAILS(read_yaml(merges), "too_large");
}

TEST_CASE("Merged entries keep their lines, and a map keeps the keys that it gives twice") {
  const YAML::Node root = read_yaml("a: &a\n  x: 1\n  y: 2\nb:\n  <<: *a\n  y: 3\n  y: 4");
  std::string entries;
  for (const auto& entry : root["b"]) {
    entries += fmt::format("{}={} on {}, ", entry.first.Scalar(), entry.second.Scalar(), entry.first.Mark().line + 1);
  }
  CHECK(entries == "x=1 on 2, y=3 on 6, y=4 on 7, ");
  CHECK(root["b"].Mark().line + 1 == 5);
  CHECK(root["a"]["y"].Scalar() == "2");
  CHECK_FAILS(read_yaml("a: 1\nb: {<<: [{}, 2]}"), "Line 2: only a map, or a list of maps");
}

TEST_CASE("Quoted text reads back as text") {
  for (const char* text : {"yes", "1e3", "a: b # c", "<b>&\"", "line\nbreak", "'\\", "é"}) {
    CHECK(read_yaml("name: " + yaml_string(text))["name"].Scalar() == text);
  }
  CHECK(xml_text("<b>&\"\x01\xff") == "&lt;b&gt;&amp;&quot; \uFFFD");
  CHECK(yaml_float(2) + " " + yaml_float(1e-7) == "2.0 1.0e-07");
}

}  // namespace
}  // namespace cairn::test
