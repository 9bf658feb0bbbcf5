#include "cairn/terrain/remote/remote_terrain.hpp"

namespace cairn {

struct RemoteTerrain::State {
  std::vector<std::string> addresses;
  LoadOptions options;
};

RemoteTerrain::RemoteTerrain(std::vector<std::string> addresses, LoadOptions options)
    : state_(std::make_unique<State>(State{std::move(addresses), std::move(options)})) {}
RemoteTerrain::~RemoteTerrain() = default;

std::vector<Piece> RemoteTerrain::next_round() { return {}; }
void RemoteTerrain::supply(const Piece& /*piece*/, Reply /*reply*/) {}
void RemoteTerrain::fetch_whole(const std::string& /*address*/) {}
std::vector<std::string> RemoteTerrain::whole_addresses() const { return state_->addresses; }
Download RemoteTerrain::download() const { return {}; }
std::vector<Piece> RemoteTerrain::raster_pieces() const { return {}; }
const LoadOptions& RemoteTerrain::options() const { return state_->options; }

}  // namespace cairn
