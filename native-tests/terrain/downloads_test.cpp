// Terrain as it arrives: zipped, among other files, or in a format that must be converted.
#include "cairn/base/text.hpp"
#include "cairn/files/zip.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

std::string zipped(const Files& files) {
  MemorySink archive;
  write_zip(files, archive);
  return archive.bytes;
}

std::string plane_as(const std::string& name) { return read_file(fixture("same-ground/" + name)); }

TEST_CASE("A zip gives the site that its files give") {
  const std::string path = GENERATE("same-ground/format-6.laz", "same-ground/msk.tif", "same-ground/grid.xyz",
                                    "point-files/binary.pcd", "tiles/terrarium", "graph", "version-1.cairn");
  CAPTURE(path);
  const Files files = files_at(fixture(path));
  const Site loose = load(files);
  const Site site = load({{"download.zip", zipped(files)}}, {}, 2);
  CHECK(same_raster(site, loose));
  CHECK(site.facts.bounds == loose.facts.bounds);
  CHECK(site.facts.warnings == loose.facts.warnings);
}

TEST_CASE("Several zips are joined, and one that is already unpacked is not read twice") {
  const std::string survey = plane_as("format-6.laz");
  const std::string archive = zipped({{"a.laz", survey}});
  CHECK(load({{"a.zip", archive}, {"b.zip", zipped({{"b.laz", survey}})}}).facts.points.value().total == 2UL * 196);
  CHECK(load({{"a.zip", archive}, {"a/a.laz", survey}}).facts.points.value().total == 196);
}

TEST_CASE("Damage in a zip is found, even in a part that the reader would not need") {
  // The name keeps it from being deflated, so only the checksum shows the change.
  const std::string archive = zipped({{"dem.zst", plane_as("plain.tif") + std::string(100'000, 'a') + "end"}});
  CHECK(load({{"a.zip", archive}}).size() == GridSize{24, 24});
  CHECK_FAILS(load({{"a.zip", replace_all(archive, "aend", "bend")}}), "corrupt_file.*damaged");
  CHECK_FAILS(load({{"a.zip", archive.substr(0, 5000)}}), "corrupt_file: a.zip.*cut short");
  CHECK_FAILS(load({{"a.zip", zipped({{"b.zip", archive}})}}), "b.zip.*not one inside another");
}

TEST_CASE("Other files in a folder are left out by name, but a broken piece of terrain is not") {
  Files files{{"dem/site.tif", plane_as("plain.tif")}};
  const Site alone = load(files);
  files.insert({{"dem/licence.txt", "Free to use."},
                {"dem/README", "The header has ncols and xllcorner."},
                {"dem/check points.csv", read_file(fixture("point-files/scattered.xyz"))},
                {"dem/index.vrt", "<VRTDataset>"},
                {"dem/site.tif.ovr", plane_as("plain.tif")}});
  const Site site = load(files);
  CHECK(same_raster(site, alone));
  CHECK_THAT(site.facts.warnings.back(),
             ContainsSubstring("Left out: README, index.vrt, licence.txt, check points.csv."));
  files["dem/next.tif"] = "<html>Too many requests</html>";
  CHECK_FAILS(load(files), "next.tif.*web page");
}

TEST_CASE("A format that is not read is named, with the command that converts it") {
  CHECK_FAILS(load({{"dem.img", "EHFA_HEADER_TAG\xFF"}}), "ERDAS Imagine.*gdal_translate dem.img terrain.tif");
  CHECK_FAILS(load({{"a.txt", "Notes"}, {"my dem.BIL", "\xFF\xFE\x01"}, {"my dem.hdr", "ncols 3\nxllcorner 0"}}),
              "unsupported_file.*BIL.*gdal_translate \"my dem.BIL\" terrain.tif");
  CHECK_FAILS(load({{"$(x).vrt", "<VRTDataset>"}}), "VRT.*gdal_translate FILE terrain.tif");
  CHECK_FAILS(load({{"scan", "ASTM-E57\x01"}}), "E57.*pdal translate scan terrain.laz");
  CHECK_FAILS(load({{"a.zip", zipped({{"dem.dt2", "UHL1"}})}}), "DTED");
  CHECK_FAILS(load({{"N38W111.hgt.gz", "\x1F\x8B"}}), "unpack it first");
}

}  // namespace
}  // namespace cairn::test
