#include "cairn/terrain/loader.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/terrain/datum_warning.hpp"
#include "cairn/terrain/graph_folder.hpp"
#include "cairn/terrain/nodes.hpp"
#include "cairn/terrain/raster/tiles.hpp"
#include "cairn/terrain/sidecar.hpp"
#include "cairn/terrain/site_file.hpp"

namespace cairn {
namespace {

using namespace std::string_view_literals;

enum class FileKind : std::uint8_t { las, geotiff, ascii_grid, hgt, tile, site, companion, unknown };

/// By content where the format has a signature, since names get changed.
FileKind kind_of(const FileTree& files, const std::string& path) {
  if (tile_id_of(path)) return FileKind::tile;
  const std::string extension = extension_of(path);
  // What GIS programs and file managers leave beside the data. An .ovr is itself a TIFF.
  const bool is_litter =
      extension == "ovr" || extension == "xml" || extension == "lax" || file_name_of(path).starts_with('.');
  if (is_sidecar(path) || is_litter) return FileKind::companion;
  if (extension == "hgt") return FileKind::hgt;
  const std::string head = files.open(path)->read(0, 1024);
  if (head.starts_with("LASF")) return FileKind::las;
  if (is_site_file(head) || (extension == "cairn" && is_zip(head))) return FileKind::site;
  for (const std::string_view signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (head.starts_with(signature)) return FileKind::geotiff;
  }
  return lowercase(head).find("ncols") != std::string::npos ? FileKind::ascii_grid : FileKind::unknown;
}

Error not_terrain(const FileTree& files, const std::string& path) {
  const std::string head = files.open(path)->read(0, 64);
  std::string_view reason =
      "Cairn reads LAS, LAZ, GeoTIFF, Esri ASCII grids, .hgt files, z/x/y folders of terrain tiles and its own .cairn "
      "files.";
  if (head.empty()) reason = "It is empty.";
  if (is_zip(head) || head.starts_with("\x1F\x8B")) {
    reason = "It is a compressed archive: unpack it first.";
  }
  if (head.starts_with("version https://git-lfs")) reason = "It is a Git LFS pointer: run git lfs pull.";
  if (lowercase(trim(head)).starts_with("<!doctype html") || lowercase(trim(head)).starts_with("<html")) {
    reason = "It is a web page, so the download probably failed.";
  }
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) reason = "It is UTF-16 text: save it as UTF-8.";
  if (head.starts_with("\x89PNG") || head.starts_with("RIFF")) {
    reason = "A tile has a position only inside its z/x/y folders.";
  }
  return {ErrorCode::unsupported_file, "{} is not a terrain file. {}", file_name_of(path), reason};
}

std::unique_ptr<Raster> open_raster(FileKind kind, const FileTree& files, const Sidecars& sidecars,
                                    const std::string& path) {
  if (kind == FileKind::geotiff) return open_geotiff(files, sidecars, path);
  return kind == FileKind::hgt ? open_hgt(files, path) : open_ascii_grid(files, sidecars, path);
}

/// What the data cannot show, which matters as much as what it can.
void warn_of_blind_spots(Site& site) {
  std::vector<std::string>& warnings = site.facts.warnings;
  const double cell_m = std::max(site.frame.cell_m().x, site.frame.cell_m().y);
  const double spacing_m = site.facts.points ? site.facts.points->ground_spacing_m : 0;
  if (cell_m > widest_fine_cell_m) {
    warnings.push_back(
        fmt::format("The cells are {} wide: too coarse to show the rocks, ledges and gullies that stop a rover. Treat "
                    "a route as a rough guide.",
                    describe_distance(cell_m)));
    if (site.facts.points) warnings.back() += " Vegetation is ignored.";
  } else if (site.facts.height_m.size() > 0 &&
             std::ranges::none_of(site.height_m.values(), [](float height) { return height > std::floor(height); })) {
    warnings.emplace_back(
        "The heights are whole metres, so every slope is a staircase that blocks the rover. Use the original model, or "
        "coarser cells (--cell-m 5).");
  } else if (spacing_m > widest_fine_cell_m) {
    warnings.push_back(
        fmt::format("The ground points are about {} apart: too sparse to show rocks and ledges smaller than that.",
                    describe_distance(spacing_m)));
  }
  const Lattice& lattice = site.frame.lattice();
  const double corner_cell_m = site.frame.georeference().length_m(lattice.origin, lattice.col_step);
  if (const double stretch = std::abs(corner_cell_m / site.frame.cell_m().x - 1); stretch > 0.02) {
    warnings.push_back(fmt::format(
        "The map's scale changes across so large a site: lengths and slopes at its edge are out by {:.0f}%.",
        100 * stretch));
  }
  if (site.known_share() < 0.005) {
    warnings.emplace_back("The data is so sparse or scattered that almost none of the ground is known.");
  }
}

/// A mosaic can have a complaint about every one of its tiles.
void shorten(std::vector<std::string>& warnings) {
  constexpr std::size_t most = 12;
  if (warnings.size() <= most) return;
  warnings[most - 1] = fmt::format("There are {} more warnings of this kind.", warnings.size() - most + 1);
  warnings.resize(most);
}

}  // namespace

SiteLoader::SiteLoader(const FileTree& files, LoadOptions options) : files_(files), options_(std::move(options)) {
  std::vector<std::string> paths = files.paths();
  std::ranges::sort(paths);
  graph_folder_ = find_graph_folder(paths);
  if (graph_folder_) {
    name_ = "nodes.npy";
    return;
  }
  std::map<FileKind, std::vector<std::string>> by_kind;
  for (const std::string& path : paths) by_kind[kind_of(files, path)].push_back(path);
  by_kind.erase(FileKind::companion);
  if (const auto unknown = by_kind.extract(FileKind::unknown)) {
    // A folder of tiles may hold notes and metadata. Elsewhere, leaving a file out would leave a hole.
    if (!by_kind.contains(FileKind::tile)) throw not_terrain(files, unknown.mapped().front());
  }
  if (by_kind.empty()) throw Error(ErrorCode::unsupported_file, "There is no terrain file among those given.");
  const auto& [kind, chosen] = *by_kind.begin();
  if (by_kind.size() > 1) {
    throw Error(ErrorCode::unsupported_file, "{} and {} are different kinds of terrain. Load one kind at a time.",
                file_name_of(chosen.front()), file_name_of(by_kind.rbegin()->second.front()));
  }

  name_ = file_name_of(chosen.front()) + (chosen.size() > 1 ? fmt::format(" and {} more", chosen.size() - 1) : "");
  if (kind == FileKind::las) {
    survey_.emplace(files, chosen, options_);
  } else if (kind == FileKind::site) {
    if (chosen.size() > 1) throw Error(ErrorCode::unsupported_file, "Site files cannot be joined. Open one at a time.");
    site_file_ = chosen.front();
  } else if (kind == FileKind::tile) {
    rasters_ = open_tiles(files, chosen, options_);
    name_ = fmt::format("{} terrain tile{}", rasters_.size(), rasters_.size() == 1 ? "" : "s");
  } else {
    const Sidecars sidecars(files);
    for (const std::string& path : chosen) {
      rasters_.push_back(
          in_file(file_name_of(path), [&, kind = kind] { return open_raster(kind, files, sidecars, path); }));
    }
  }
}

std::span<const Survey::Part> SiteLoader::parts() const {
  return survey_ ? std::span(survey_->parts()) : std::span<const Survey::Part>();
}

PointBins SiteLoader::decode_part(std::size_t part) const {
  const Survey::Part& chosen = survey_.value().parts().at(part);
  return in_file(file_name_of(chosen.path), [&] { return decode(*files_.open(chosen.path), chosen.task).finish(); });
}

Job<Site> SiteLoader::build() {
  if (graph_folder_) return read_graph_folder(files_, *graph_folder_, options_);
  return survey_ ? survey_->finish() : mosaic(std::move(rasters_), options_);
}

Site SiteLoader::reopen() const {
  if (!options_.crs.empty() || !options_.z_unit.empty() || options_.cell_m || options_.bounds ||
      !options_.ignore_classes.empty()) {
    throw Error(ErrorCode::bad_usage,
                "{} is already placed and gridded. To change its terrain options, build it again from the survey.",
                name_);
  }
  Site site = in_file(name_, [&] { return read_site_file(*files_.open(site_file_.value())); });
  if (options_.offset_m) move_site(site, {(*options_.offset_m)[0], (*options_.offset_m)[1]});
  return site;
}

Job<Site> SiteLoader::finish() {
  std::optional<Site> site;
  if (site_file_) {
    site = reopen();
  } else {
    site = co_await build();
    site->facts.name = name_;
    shorten(site->facts.warnings);
    warn_of_blind_spots(*site);
    if (!options_.offset_m) warn_of_datum(*site);
  }
  // A terrain model still has all its points, where a survey has only those that were kept in decoding it.
  if (options_.nodes && !site->facts.points && !(site->nodes && site->nodes->thinning == *options_.nodes)) {
    site->nodes = co_await nodes_of_cells(*site, *options_.nodes);
  }
  co_return std::move(*site);
}

Site load_site(const FileTree& files, const LoadOptions& options, unsigned threads,
               const std::function<void(Progress)>& on_progress) {
  SiteLoader loader(files, options);
  const std::span<const Survey::Part> parts = loader.parts();
  std::atomic<std::size_t> next = 0;
  std::mutex merging;
  // By part, so that the failure reported is the first in the file, however the threads ran.
  std::map<std::size_t, std::exception_ptr> failures;

  const auto decode_parts = [&] {
    for (std::size_t index = next++; index < parts.size(); index = next++) {
      try {
        PointBins bins = loader.decode_part(index);
        const std::scoped_lock lock(merging);
        loader.merge(index, std::move(bins));
        if (on_progress) on_progress(loader.merge_progress());
      } catch (...) {
        const std::scoped_lock lock(merging);
        failures[index] = std::current_exception();
        next = parts.size();
      }
    }
  };
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(threads, parts.size())) helpers.emplace_back(decode_parts);
  decode_parts();
  for (std::thread& helper : helpers) helper.join();
  if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
  return run(loader.finish(), on_progress);
}

}  // namespace cairn
