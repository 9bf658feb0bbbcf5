#pragma once

#include <cstring>
#include <memory>

#include "bindings/route/workspace.hpp"
#include "cairn/terrain/friction.hpp"
#include "cairn/terrain/schedule/decode_parts.hpp"

// The steps of a load, which web/api/load.ts drives. A job owns a share of all that it uses, so handles can be deleted
// in any order.
namespace cairn::bindings {

inline Json pieces_json(std::span<const Piece> pieces) {
  Json list = Json::array();
  for (const auto& [address, range] : pieces) {
    list.push_back({{"address", address}});
    if (range) list.back()["range"] = {{"offset", range->offset}, {"length", range->length}};
  }
  return list;
}

inline Piece piece_from_js(const val& value) {
  const Json json = from_js(value);
  Piece piece{json["address"].get<std::string>()};
  if (json.contains("range")) {
    piece.range = ByteRange{json["range"]["offset"].get<std::uint64_t>(), json["range"]["length"].get<std::uint64_t>()};
  }
  return piece;
}

/// From the bytes, or the sentence that says why there are none.
inline Reply reply_from_js(const val& reply) {
  return reply.isString() ? Reply{.failure = reply.as<std::string>()} : Reply{.bytes = bytes_from_js(reply)};
}

class Remote {
 public:
  Remote(const val& addresses, const val& options)
      : terrain_(emscripten::vecFromJSArray<std::string>(addresses), load_options_from_json(from_js(options))) {}

  static val open(const val& addresses, const val& options) {
    return answer([&] { return std::make_shared<Remote>(addresses, options); });
  }

  [[nodiscard]] const RemoteTerrain& terrain() const { return terrain_; }

  val next_round() {
    return answer([&] { return to_js(pieces_json(terrain_.next_round())); });
  }

  val supply(const val& piece, const val& reply) {
    return answer([&] {
      terrain_.supply(piece_from_js(piece), reply_from_js(reply));
      return val::undefined();
    });
  }

  val fetch_whole(const std::string& address) {
    return answer([&] {
      terrain_.fetch_whole(address);
      return val::undefined();
    });
  }

  [[nodiscard]] val plan() const {
    return answer([&] {
      const Download download = terrain_.download();
      return to_js({{"whole_addresses", terrain_.whole_addresses()},
                    {"raster_pieces", pieces_json(terrain_.raster_pieces())},
                    {"bytes", download.bytes},
                    {"points", download.points},
                    {"is_exact", download.is_exact}});
    });
  }

 private:
  RemoteTerrain terrain_;
};

class Loading : public std::enable_shared_from_this<Loading> {
 public:
  /// `remote` is null where no terrain is read in pieces.
  Loading(const val& files, const val& options, std::shared_ptr<Remote> remote)
      : files_(files),
        remote_(std::move(remote)),
        loader_(remote_ ? SiteLoader(files_, remote_->terrain())
                        : SiteLoader(files_, load_options_from_json(from_js(options)))) {}

  static val open(const val& files, const val& options, std::shared_ptr<Remote> remote) {
    return answer([&] { return std::make_shared<Loading>(files, options, std::move(remote)); });
  }

  [[nodiscard]] val parts() const {
    val parts = val::array();
    for (std::size_t index = 0; index < loader_.parts().size(); ++index) {
      const auto& [path, task] = loader_.parts()[index];
      val part = to_js({{"path", path},
                        {"points", task.point_count},
                        {"points_in_file", task.points_in_file},
                        {"pieces", pieces_json(loader_.pieces(index))}});
      part.set("task", bytes_to_js(&task, sizeof task));
      parts.call<void>("push", part);
    }
    return parts;
  }

  val merge(std::size_t part, const val& bins) {
    return answer([&] {
      loader_.merge(part, PointBins::from_bytes(bytes_from_js(bins)));
      return val::undefined();
    });
  }

  [[nodiscard]] val preview() const {
    return answer([&] {
      const auto [cell_m, height_m] = loader_.preview();
      const Grid<MapPixel> picture = draw_heights(height_m, cell_m);
      val result = to_js({{"width_px", picture.size().cols}, {"height_px", picture.size().rows}});
      result.set("pixels", bytes_to_js(picture.values().data(), picture.values().size_bytes()));
      return result;
    });
  }

  /// `friction` is null to keep any that the site has, and has no files to drop it.
  JsJob finish(const val& friction) { return JsJob(finishing(shared_from_this(), friction)); }

 private:
  static Job<val> finishing(std::shared_ptr<Loading> self, val friction) {
    Site site = co_await self->loader_.finish();
    if (!friction.isNull() && !friction.isUndefined()) {
      const JsTree files(friction);
      site.friction.reset();
      if (!files.paths().empty()) site.friction = co_await read_friction(files, site);
    }
    co_return val(std::make_shared<Workspace>(std::move(site)));
  }

  JsTree files_;
  std::shared_ptr<Remote> remote_;
  SiteLoader loader_;
};

/// `files` need hold only the part's own, and none if there are `replies`.
inline JsJob start_decoding(const std::string& path, const std::string& task_bytes, const val& files,
                            const val& replies) {
  static_assert(std::is_trivially_copyable_v<DecodeTask>);
  Survey::Part part{path};
  std::memcpy(&part.task, task_bytes.data(), std::min(task_bytes.size(), sizeof part.task));
  return JsJob([](JsTree tree, Survey::Part part, std::vector<val> given) -> Job<val> {
    std::vector<Reply> replies(given.size());
    std::ranges::transform(given, replies.begin(), reply_from_js);
    const PointBins bins = co_await decode_part(tree, std::move(part), std::move(replies));
    co_return bytes_to_js(bins.to_bytes());
  }(JsTree(files), std::move(part), emscripten::vecFromJSArray<val>(replies)));
}

}  // namespace cairn::bindings
