#include "cairn/terrain/remote/remote_terrain.hpp"

#include <algorithm>
#include <list>

#include "cairn/base/text.hpp"
#include "cairn/terrain/file_kind.hpp"
#include "cairn/terrain/index/copc.hpp"
#include "cairn/terrain/index/ept.hpp"
#include "cairn/terrain/lidar/survey.hpp"
#include "cairn/terrain/remote/remote_file.hpp"

namespace cairn {
namespace {

/// One address, on its way to being points, a raster, or neither and so fetched whole.
struct RemoteSource {
  explicit RemoteSource(std::string address) : file(std::move(address)) {}

  [[nodiscard]] bool is_whole() const { return !points && !is_raster; }
  [[nodiscard]] std::string name() const { return terrain_name_of(file.path()); }
  [[nodiscard]] std::unique_ptr<Raster> open_raster() const {
    std::unique_ptr<Raster> raster =
        in_file(name(), [&] { return open_geotiff(file, Sidecars(file), file.path(), OnDamage::leave_unknown); });
    raster->address = file.address();
    return raster;
  }

  Job<> read_header(LoadOptions options) {
    if (is_ept(file.path())) {
      points = co_await open_ept(file, file.path(), file.address().substr(file.path().size()), std::move(options));
      co_return;
    }
    const std::function<void()> read = [this] { read_header_as_held(); };
    if (!co_await file.replay(read)) forget_header();
  }

  /// Without bounds all of the file is wanted, but a header can show that it is too large before it is fetched.
  Job<> check_limits_only(LoadOptions options) {
    try {
      co_await read_header(options);
      if (points) plan_survey({points}, options);
      if (is_raster) {
        Rasters rasters;
        rasters.push_back(open_raster());
        windows_under_bounds(rasters, options);
      }
    } catch (const Error& error) {
      // Any other fault will show again, in loading it whole.
      if (error.code == ErrorCode::too_large) throw;
    }
    forget_header();
  }

  void forget_header() {
    points.reset();
    is_raster = false;
  }

  RemoteFile file;
  std::shared_ptr<PointIndex> points;
  bool is_raster = false;
  /// Last, since it refers to the rest.
  std::optional<Job<>> job;

 private:
  void read_header_as_held() {
    const std::unique_ptr<ByteSource> source = file.open(file.path());
    const std::string head = source->read(0, copc_head_bytes);
    if (is_tiff(head)) is_raster = is_tiled_geotiff(file, file.path());
    if (!is_copc(head)) return;
    const LasHeader header = read_las_records(*source);
    points = open_copc(*source, header, file, file.address());
    if (!points) return;
    points->extent.name = name();
    points->extent.crs = header.crs();
  }
};

/// Nothing if the bounds miss these sources, and other files may yet lie within them.
template <class Plan>
auto unless_missed(bool has_other_files, Plan plan) -> std::optional<decltype(plan())> {
  try {
    return plan();
  } catch (const Error& error) {
    if (!has_other_files || error.code != ErrorCode::bad_setting) throw;
    return std::nullopt;
  }
}

}  // namespace

struct RemoteTerrain::State {
  LoadOptions options;
  std::list<RemoteSource> sources;
  bool has_headers = false;
  bool is_planned = false;
  std::vector<Piece> raster_pieces;

  [[nodiscard]] bool has_whole_files() const { return std::ranges::any_of(sources, &RemoteSource::is_whole); }

  /// Runs each source's job until it ends or waits, and returns what they wait for.
  std::vector<Piece> advance() {
    std::vector<Piece> pieces;
    for (RemoteSource& source : sources) {
      while (source.job && source.file.wanted().empty()) {
        if (!source.job->step({})) continue;
        Job<> ended = *std::exchange(source.job, std::nullopt);
        in_file(source.name(), [&] { ended.finish(); });
      }
      if (source.job) pieces.insert(pieces.end(), source.file.wanted().begin(), source.file.wanted().end());
    }
    return pieces;
  }

  void select_nodes(const PointIndexes& indexes) {
    if (indexes.empty()) return;
    const std::optional<Box> crop =
        unless_missed(has_whole_files(), [&] { return plan_survey(indexes, options).crop; });
    for (RemoteSource& source : sources) {
      if (crop && source.points) source.job = source.points->select(*crop);
    }
  }

  void select_tiles(const Rasters& rasters) {
    if (rasters.empty()) return;
    const auto windows = unless_missed(has_whole_files(), [&] { return windows_under_bounds(rasters, options); });
    std::size_t index = 0;
    for (RemoteSource& source : sources) {
      if (!windows || !source.is_raster) continue;
      RemoteFile& file = source.file;
      in_file(source.name(), [&] { file.want(geotiff_tiles_under(file, file.path(), windows->at(index++))); });
      raster_pieces.insert(raster_pieces.end(), file.wanted().begin(), file.wanted().end());
    }
  }
};

RemoteTerrain::RemoteTerrain(std::vector<std::string> addresses, LoadOptions options)
    : state_(std::make_unique<State>(State{std::move(options)})) {
  std::list<RemoteSource>& sources = state_->sources;
  for (std::set<std::string> seen; std::string& address : addresses) {
    if (seen.insert(address).second) sources.emplace_back(std::move(address));
  }
  // A sidecar can change what a file means, and belongs to a whole one.
  const bool has_sidecar =
      std::ranges::any_of(sources, [](const RemoteSource& source) { return is_sidecar(source.file.path()); });
  for (RemoteSource& source : sources) {
    const std::string name = lowercase(source.name());
    if (is_ept(source.file.path()) || (state_->options.bounds && !has_sidecar)) {
      source.job = source.read_header(state_->options);
    } else if (!has_sidecar && (name.find("copc") != std::string::npos || extension_of(name).starts_with("tif"))) {
      source.job = source.check_limits_only(state_->options);
    }
  }
}

RemoteTerrain::~RemoteTerrain() = default;

std::vector<Piece> RemoteTerrain::next_round() {
  std::vector<Piece> pieces = state_->advance();
  if (pieces.empty() && !std::exchange(state_->has_headers, true)) {
    state_->select_nodes(point_indexes(indexed_addresses()));
    pieces = state_->advance();
  }
  if (pieces.empty() && !std::exchange(state_->is_planned, true))
    state_->select_tiles(open_rasters(indexed_addresses()));
  return pieces;
}

void RemoteTerrain::supply(const Piece& piece, Reply reply) {
  const auto waiting = std::ranges::find_if(
      state_->sources, [&](const RemoteSource& source) { return source.file.wanted().contains(piece); });
  if (waiting != state_->sources.end()) waiting->file.supply(piece, std::move(reply));
}

void RemoteTerrain::fetch_whole(const std::string& address) {
  for (RemoteSource& source : state_->sources) {
    if (source.file.address() != address) continue;
    source.job.reset();
    source.forget_header();
  }
}

std::vector<std::string> RemoteTerrain::whole_addresses() const {
  std::vector<std::string> addresses;
  for (const RemoteSource& source : state_->sources) {
    if (source.is_whole()) addresses.push_back(source.file.address());
  }
  return addresses;
}

Download RemoteTerrain::download() const {
  Download download;
  for (const auto& index : point_indexes(indexed_addresses())) {
    download.bytes += static_cast<std::uint64_t>(index->selection.bytes);
    download.points += index->selection.points_to_read;
    download.is_exact = download.is_exact && index->selection.has_exact_bytes;
  }
  for (const Piece& piece : state_->raster_pieces) download.bytes += piece.range.value().length;
  return download;
}

std::vector<Piece> RemoteTerrain::raster_pieces() const { return state_->raster_pieces; }

const LoadOptions& RemoteTerrain::options() const { return state_->options; }

std::vector<std::string> RemoteTerrain::indexed_addresses() const {
  std::vector<std::string> addresses;
  for (const RemoteSource& source : state_->sources) {
    if (!source.is_whole()) addresses.push_back(source.file.address());
  }
  return addresses;
}

PointIndexes RemoteTerrain::point_indexes(const std::vector<std::string>& among) const {
  PointIndexes indexes;
  for (const RemoteSource& source : state_->sources) {
    if (source.points && std::ranges::count(among, source.file.address()) > 0) indexes.push_back(source.points);
  }
  return indexes;
}

Rasters RemoteTerrain::open_rasters(const std::vector<std::string>& among) const {
  Rasters rasters;
  for (const RemoteSource& source : state_->sources) {
    if (source.is_raster && std::ranges::count(among, source.file.address()) > 0)
      rasters.push_back(source.open_raster());
  }
  return rasters;
}

}  // namespace cairn
