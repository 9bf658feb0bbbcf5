#include "cairn/terrain/loader.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/terrain/graph_folder.hpp"
#include "cairn/terrain/internal/datum_warning.hpp"
#include "cairn/terrain/internal/resolution.hpp"
#include "cairn/terrain/internal/unzipped_tree.hpp"
#include "cairn/terrain/join/join.hpp"
#include "cairn/terrain/nodes.hpp"
#include "cairn/terrain/point_files/load_point_files.hpp"
#include "cairn/terrain/raster/tiles.hpp"
#include "cairn/terrain/sidecar.hpp"
#include "cairn/terrain/site_file.hpp"

namespace cairn {
namespace {

std::unique_ptr<Raster> open_raster(FileKind kind, const FileTree& files, const Sidecars& sidecars,
                                    const std::string& path) {
  if (kind == FileKind::geotiff) return open_geotiff(files, sidecars, path);
  return kind == FileKind::hgt ? open_hgt(files, path) : open_ascii_grid(files, sidecars, path);
}

/// How far the angle between rows and columns is from a right angle, as it is in a sinusoidal map.
double skew_deg_of(const Site& site) {
  const Lattice& lattice = site.frame.lattice();
  const Vec2 cell_m = site.frame.cell_m();
  const double diagonal_m = site.frame.georeference().length_m(lattice.to_crs(site.size().box().centre()),
                                                               lattice.col_step + lattice.row_step);
  const double sine = (diagonal_m * diagonal_m - dot(cell_m, cell_m)) / (2 * cell_m.x * cell_m.y);
  return to_degrees(std::asin(std::min(std::abs(sine), 1.0)));
}

/// What the data cannot show, which matters as much as what it can.
void warn_of_blind_spots(Site& site) {
  std::vector<std::string>& warnings = site.facts.warnings;
  warn_of_resolution(site);
  const Lattice& lattice = site.frame.lattice();
  const double corner_cell_m = site.frame.georeference().length_m(lattice.origin, lattice.col_step);
  if (const double stretch = std::abs(corner_cell_m / site.frame.cell_m().x - 1); stretch > 0.02) {
    warnings.push_back(fmt::format(
        "The map's scale changes across so large a site: lengths and slopes at its edge are out by {:.0f}%.",
        100 * stretch));
  }
  if (const double skew_deg = skew_deg_of(site); skew_deg > 2) {
    warnings.push_back(fmt::format(
        "The map's axes are {:.0f}° from square on the ground here, so lengths and slopes along a diagonal are wrong. "
        "Warp it to a conformal projection, such as a stereographic one.",
        skew_deg));
  }
  if (site.known_share() < 0.005) {
    warnings.emplace_back("The data is so sparse or scattered that almost none of the ground is known.");
  }
}

/// One of them could be a file of no-go zones, or a tile in another format.
std::string left_out_warning(const std::vector<std::string>& paths) {
  constexpr std::size_t most_named = 5;
  std::string names = file_name_of(paths.front());
  for (std::size_t index = 1; index < std::min(paths.size(), most_named); ++index) {
    names += ", " + file_name_of(paths[index]);
  }
  if (paths.size() > most_named) names += fmt::format(" and {} more", with_thousands(paths.size() - most_named));
  return fmt::format("Only the terrain was read from these files. Left out: {}.", names);
}

std::string site_name(const std::vector<std::string>& file_names, const std::vector<SiteSource>& sources) {
  if (std::string named = name_of_sources(sources); !named.empty()) return named;
  return file_names.front() + (file_names.size() > 1 ? fmt::format(" and {} more", file_names.size() - 1) : "");
}

/// A mosaic can have a complaint about every one of its tiles.
void shorten(std::vector<std::string>& warnings) {
  constexpr std::size_t most = 12;
  if (warnings.size() <= most) return;
  warnings[most - 1] = fmt::format("There are {} more warnings of this kind.", warnings.size() - most + 1);
  warnings.resize(most);
}

}  // namespace

SiteLoader::SiteLoader(const FileTree& files, LoadOptions options)
    : SiteLoader(files, RemoteTerrain({}, std::move(options))) {}

SiteLoader::SiteLoader(const FileTree& files, const RemoteTerrain& remote)
    : files_(std::make_shared<const UnzippedTree>(files)), options_(remote.options()) {
  open(remote);
}

void SiteLoader::open(const RemoteTerrain& remote) {
  const std::vector<std::string> addresses = remote.indexed_addresses();
  const std::size_t cloud_count = remote.point_indexes(addresses).size();
  const bool has_remote = !addresses.empty();
  if (!has_remote) graph_folder_ = find_graph_folder(files_->paths());
  if (graph_folder_) {
    name_ = "nodes.npy";
    return;
  }
  const auto [kind, chosen, left_out] = has_remote && files_->paths().empty()
                                            ? TerrainFiles{cloud_count > 0 ? FileKind::las : FileKind::geotiff}
                                            : find_terrain(*files_);
  // Folders of tiles nearly always hold notes and metadata.
  if (kind != FileKind::tile) left_out_ = left_out;

  std::vector<std::string> names;
  std::ranges::transform(chosen, std::back_inserter(names), terrain_name_of);
  for (const std::string& address : addresses) names.push_back(terrain_name_of(std::string(path_of_address(address))));
  if ((cloud_count > 0 && kind != FileKind::las) || (cloud_count < addresses.size() && kind != FileKind::geotiff)) {
    throw different_kinds(names.front(), names.back());
  }
  name_ = site_name(names, options_.sources);

  if (kind == FileKind::las) {
    is_survey_zipped_ = std::ranges::any_of(chosen, [&](const std::string& path) { return files_->is_zipped(path); });
    if (is_survey_zipped_ && has_remote) {
      throw Error(ErrorCode::unsupported_file, "A zip cannot be joined to {}. Unpack it first.", names.back());
    }
    survey_.emplace(files_by_survey(chosen, addresses, options_.sources), [&](const SurveyFiles& survey) {
      return Survey(*files_, survey.paths, options_, remote.point_indexes(survey.addresses));
    });
  } else if (kind == FileKind::point_file) {
    point_files_ = chosen;
  } else if (kind == FileKind::site) {
    if (chosen.size() > 1) throw Error(ErrorCode::unsupported_file, "Site files cannot be joined. Open one at a time.");
    site_file_ = chosen.front();
  } else if (kind == FileKind::tile) {
    const std::size_t count = rasters_.emplace_back("", open_tiles(*files_, chosen, options_)).second.size();
    name_ = fmt::format("{} terrain tile{}", count, count == 1 ? "" : "s");
  } else {
    open_models(kind, files_by_survey(chosen, addresses, options_.sources), remote);
  }
}

void SiteLoader::open_models(FileKind kind, const std::vector<SurveyFiles>& surveys, const RemoteTerrain& remote) {
  const Sidecars sidecars(*files_);
  for (const SurveyFiles& survey : surveys) {
    Rasters& rasters = rasters_.emplace_back(survey.name, remote.open_rasters(survey.addresses)).second;
    for (const std::string& path : survey.paths) {
      rasters.push_back(in_file(file_name_of(path), [&] { return open_raster(kind, *files_, sidecars, path); }));
    }
    // Where they overlap, the first stands.
    if (!survey.addresses.empty()) std::ranges::stable_sort(rasters, {}, &Raster::name);
  }
}

std::span<const Survey::Part> SiteLoader::parts() const {
  return survey_ && !is_survey_zipped_ ? std::span(survey_->parts()) : std::span<const Survey::Part>();
}

PointBins SiteLoader::decode_part(std::size_t part) const {
  const Survey::Part& chosen = survey_.value().parts().at(part);
  return in_file(file_name_of(chosen.path), [&] { return decode(*files_->open(chosen.path), chosen.task).finish(); });
}

Job<Site> SiteLoader::build_zipped_survey() {
  for (std::size_t index = 0; index < survey_.value().parts().size(); ++index) {
    const Survey::Part& part = survey_->parts()[index];
    const std::unique_ptr<ByteSource> source = files_->open(part.path);
    Job<PointBins> decoding = decode(*source, part.task);
    while (!decoding.step({})) co_yield merge_progress();
    merge(index, in_file(file_name_of(part.path), [&] { return decoding.finish(); }));
  }
  co_return co_await survey_->finish();
}

Job<Site> SiteLoader::build() {
  if (graph_folder_) return read_graph_folder(*files_, *graph_folder_, options_);
  if (!point_files_.empty()) return load_point_files(*files_, point_files_, options_);
  if (is_survey_zipped_) return build_zipped_survey();
  if (survey_) return survey_->finish();
  std::vector<SurveyToJoin> models;
  models.reserve(rasters_.size());
  for (auto& [survey, rasters] : rasters_) models.push_back({survey, mosaic(std::move(rasters), options_)});
  return join_surveys(std::move(models));
}

Site SiteLoader::reopen() const {
  if (!options_.crs.empty() || !options_.z_unit.empty() || options_.cell_m || options_.bounds ||
      !options_.ignore_classes.empty()) {
    throw Error(ErrorCode::bad_usage,
                "{} is already placed and gridded. To change its terrain options, build it again from the survey.",
                name_);
  }
  Site site = in_file(name_, [&] { return read_site_file(*files_->open(site_file_.value())); });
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
    site->facts.sources = options_.sources;
    shorten(site->facts.warnings);
    warn_of_blind_spots(*site);
    if (!options_.offset_m) warn_of_datum(*site);
  }
  if (!left_out_.empty()) site->facts.warnings.push_back(left_out_warning(left_out_));
  // A terrain model still has all its points, where a survey has only those that were kept in decoding it.
  if (options_.nodes && !site->facts.points && !(site->nodes && site->nodes->thinning == *options_.nodes)) {
    site->nodes = co_await nodes_of_cells(*site, *options_.nodes);
  }
  co_return std::move(*site);
}

}  // namespace cairn
