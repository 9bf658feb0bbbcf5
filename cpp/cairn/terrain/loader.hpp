#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/terrain/file_kind.hpp"
#include "cairn/terrain/join/survey_set.hpp"
#include "cairn/terrain/raster/raster.hpp"
#include "cairn/terrain/remote/remote_terrain.hpp"

namespace cairn {

class UnzippedTree;

/// Turns terrain files of any kind into a site, leaving it to the caller where points are decoded: pass each of
/// `parts()` to `decode`, on any thread or worker, `merge` what comes back, and then `finish`.
class SiteLoader {
 public:
  /// Reads only headers, for which it may unpack a zip. `files` must outlive the loader.
  SiteLoader(const FileTree& files, LoadOptions options);
  /// Once the rounds of `remote` are over. `files` has its whole addresses, and may be empty. Both must outlive the
  /// loader.
  SiteLoader(const FileTree& files, const RemoteTerrain& remote);

  /// None but for LAS, LAZ, COPC and EPT outside any zip: `finish` reads the rest itself.
  [[nodiscard]] std::span<const Survey::Part> parts() const;
  /// What to fetch for a part, whose replies go to `decode` in this order. None for a part of a file that is at hand.
  [[nodiscard]] std::span<const Piece> pieces(std::size_t part) const { return survey_.value().pieces(part); }
  /// Decodes a part that has no pieces, here and now. Several threads may at once.
  [[nodiscard]] PointBins decode_part(std::size_t part) const;
  void merge(std::size_t part, PointBins bins) { survey_.value().merge(part, std::move(bins)); }
  [[nodiscard]] Progress merge_progress() const { return {"Reading points", survey_.value().merged_share()}; }
  /// Of what has been merged so far.
  [[nodiscard]] Preview preview() const { return survey_.value().preview(); }
  Job<Site> finish();

 private:
  /// Adds the terrain among the files to any that is remote.
  void open(const RemoteTerrain& remote);
  void open_models(FileKind kind, const std::vector<SurveyFiles>& surveys, const RemoteTerrain& remote);
  Job<Site> build();
  /// A worker opens its part by path, and cannot reach into an archive.
  Job<Site> build_zipped_survey();
  [[nodiscard]] Site reopen() const;

  std::shared_ptr<const UnzippedTree> files_;
  LoadOptions options_;
  std::string name_;
  std::optional<SurveySet> survey_;
  bool is_survey_zipped_ = false;
  /// By the name of their survey.
  std::vector<std::pair<std::string, Rasters>> rasters_;
  std::vector<std::string> point_files_;
  std::optional<std::string> graph_folder_;
  std::optional<std::string> site_file_;
  std::vector<std::string> left_out_;
};

/// The whole load in one call. `on_progress` is called by one thread at a time.
Site load_site(const FileTree& files, const LoadOptions& options = {}, unsigned threads = 1,
               const std::function<void(Progress)>& on_progress = {});

}  // namespace cairn
