#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cairn/base/geometry.hpp"
#include "cairn/base/io.hpp"
#include "cairn/terrain/lidar/laz_framing.hpp"

namespace cairn {

/// The ASPRS classes that Cairn gives a meaning.
namespace las_class {
inline constexpr std::uint8_t unclassified = 1;
inline constexpr std::uint8_t ground = 2;
inline constexpr std::uint8_t low_vegetation = 3;
inline constexpr std::uint8_t high_vegetation = 5;
inline constexpr std::uint8_t building = 6;
inline constexpr std::uint8_t low_noise = 7;
inline constexpr std::uint8_t ground_key_point = 8;
inline constexpr std::uint8_t water = 9;
inline constexpr std::uint8_t road = 11;
inline constexpr std::uint8_t overlap = 12;
inline constexpr std::uint8_t bridge_deck = 17;
inline constexpr std::uint8_t high_noise = 18;
/// Ground that was left out of a terrain model for lying near a breakline.
inline constexpr std::uint8_t ignored_ground = 20;
}  // namespace las_class

/// In the file's own units.
struct LasPoint {
  Vec2 xy;
  double z = 0;
  std::uint8_t classification = las_class::ground;
  bool is_withheld = false;
  /// The pulse went on to another return, so what it hit here is not solid.
  bool is_see_through = false;
};

/// Streams points out of a LAS or LAZ file through LASzip.
class LasReader {
 public:
  LasReader(ByteSource& source, std::uint64_t first_point);
  /// The same, without reading the header's records again.
  LasReader(ByteSource& source, std::uint64_t first_point, const LazFraming& framing);
  LasReader(const LasReader&) = delete;
  LasReader& operator=(const LasReader&) = delete;
  ~LasReader();

  /// Fills `points` with the next ones, or throws `corrupt_file`.
  void read(std::span<LasPoint> points);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct LasLayout {
  int minor_version = 4;
  int point_format = 6;
  bool is_compressed = true;
  std::uint32_t points_per_chunk = 50'000;
  double xy_resolution = 0.001;
  /// The CRS, either way or neither.
  std::string wkt;
  std::vector<std::uint16_t> geokey_directory;
};

void write_las(std::span<const LasPoint> points, const LasLayout& layout, Sink& sink);

}  // namespace cairn
