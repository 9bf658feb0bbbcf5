#include "cairn/terrain/index/ept_sources.hpp"

#include <algorithm>
#include <map>

#include "cairn/base/text.hpp"
#include "cairn/files/json.hpp"
#include "cairn/geo/crs.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_sources_read = 4;
constexpr std::size_t most_source_bytes = 32'000'000;

struct OriginalFile {
  /// Under `ept-sources`.
  std::string record_name;
  /// In EPT 1.0, several files share a record, each under this key.
  std::string key;
  /// In the survey, after any conversion.
  Interval heights;
};

Json json_in(const Reply& reply) { return read_stored_json(reply.bytes.size() > most_source_bytes ? "" : reply.bytes); }

/// At most one for each record.
std::vector<OriginalFile> originals_under(const Json& list, const Box& box) {
  std::map<std::string, OriginalFile> by_record;
  for (const Json& source : list) {
    if (!source.contains("bounds") || by_record.size() == most_sources_read) continue;
    const Volume volume = volume_in(source["bounds"]);
    const std::string name = source.value("metadataPath", source.value("url", ""));
    // The name becomes part of an address, and must not lead out of the folder.
    const bool is_plain_name = name.ends_with(".json") && name.find_first_of("/\\?#%") == std::string::npos;
    if (!is_plain_name || volume.footprint.within(box).empty()) continue;
    by_record.emplace(name, OriginalFile{name, source.value("id", ""), volume.heights});
  }
  std::vector<OriginalFile> originals;
  originals.reserve(by_record.size());
  for (auto& [name, original] : by_record) originals.push_back(std::move(original));
  return originals;
}

const Json& las_header_in(const Json& record, const OriginalFile& original) {
  const Json& metadata = (record.contains(original.key) ? record[original.key] : record).at("metadata");
  return metadata.contains("readers.las") ? metadata["readers.las"] : metadata;
}

std::optional<Georeference> georeference_of(const Json& header, const DeclaredCrs& crs) {
  const auto middle = [&](const char* low, const char* high) {
    return (header.at(low).get<double>() + header.at(high).get<double>()) / 2;
  };
  if (!crs.horizontal || !crs.horizontal->is_on_earth()) return std::nullopt;
  return Georeference::create(*crs.horizontal, {middle("minx", "maxx"), middle("miny", "maxy")});
}

/// Reprojection converts heights in some versions of PROJ and not in others, so the file's own unit is believed only
/// if the heights came through unchanged. Taking metres for feet would make every slope seem gentle.
std::optional<double> height_unit_of(const OriginalFile& original, const Json& header, const DeclaredCrs& crs) {
  const std::optional<double> unit_m = crs.metres_per_height_unit;
  if (!unit_m || *unit_m == 1) return unit_m;

  const auto misfit = [&](double factor) {
    return std::abs(header.at("minz").get<double>() * factor - original.heights.low) +
           std::abs(header.at("maxz").get<double>() * factor - original.heights.high);
  };
  if (10 * misfit(1) < misfit(*unit_m) && Interval{0.01, 10}.contains(*unit_m)) return unit_m;
  return 10 * misfit(*unit_m) < misfit(1) ? std::optional(1.0) : std::nullopt;
}

}  // namespace

Volume volume_in(const Json& bounds) {
  const auto [west, south, bottom, east, north, top] = bounds.get<std::array<double, 6>>();
  return {{{west, east}, {south, north}}, {bottom, top}};
}

Job<Originals> read_originals(Fetcher& fetcher, EptFolder folder, Box box) {
  try {
    std::vector<OriginalFile> originals;
    // The second is the name in EPT 1.0.
    for (const std::string_view name : {"ept-sources/manifest.json", "ept-sources/list.json"}) {
      const std::vector<Piece> list{{folder.address_of(name)}};
      const std::vector<Reply> replies = co_await fetcher.fetch(list);
      if (const Json json = json_in(replies.front()); json.is_array()) originals = originals_under(json, box);
      if (!originals.empty()) break;
    }
    std::vector<Piece> pieces;
    pieces.reserve(originals.size());
    for (const OriginalFile& original : originals) {
      pieces.push_back({folder.address_of("ept-sources/" + original.record_name)});
    }
    const std::vector<Reply> records = co_await fetcher.fetch(std::move(pieces));

    Originals found;
    for (std::size_t index = 0; index < originals.size(); ++index) {
      const Json record = json_in(records[index]);
      const Json& header = las_header_in(record, originals[index]);
      const DeclaredCrs crs = parse_crs(header.at("comp_spatialreference").get<std::string>());
      if (!found.georeference) found.georeference = georeference_of(header, crs);
      const std::optional<double> unit_m = height_unit_of(originals[index], header, crs);
      found.metres_per_height_unit = index == 0 || unit_m == found.metres_per_height_unit ? unit_m : std::nullopt;
    }
    co_return found;
  } catch (const Json::exception&) {
    co_return Originals{};
  }
}

}  // namespace cairn
