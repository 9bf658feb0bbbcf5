// LZF is a series of commands, each a run of literal bytes or a copy of earlier output. The top three bits of a
// command's first byte say which, and how long a copy is; the low five give a run's length, or the high bits of a
// copy's distance.
#include "cairn/terrain/point_files/lzf.hpp"

#include "cairn/base/error.hpp"

namespace cairn {

Job<std::string> lzf_decompress(std::string packed, std::size_t size) {
  const auto require = [](bool is_sound) {
    if (is_sound) return;
    throw Error(ErrorCode::corrupt_file, "Its compressed points are damaged or cut short. Copy or save it again.");
  };
  // The longest copy turns 3 bytes into 264.
  require(size / 88 <= packed.size());
  std::string unpacked;
  unpacked.reserve(size);
  std::size_t at = 0;
  const auto next_byte = [&]() -> std::size_t {
    require(at < packed.size());
    return static_cast<unsigned char>(packed[at++]);
  };
  for (std::size_t commands = 1; at < packed.size(); ++commands) {
    const std::size_t command = next_byte();
    const std::size_t low_bits = command % 32;
    if (const std::size_t top_bits = command / 32; top_bits == 0) {
      for (std::size_t left = low_bits + 1; left > 0; --left) unpacked += static_cast<char>(next_byte());
    } else {
      const std::size_t length = 2 + top_bits + (top_bits == 7 ? next_byte() : 0);
      const std::size_t distance = 1 + 256 * low_bits + next_byte();
      require(distance <= unpacked.size());
      // Byte by byte, since a copy may run on into its own output.
      for (std::size_t left = length; left > 0; --left) unpacked += unpacked[unpacked.size() - distance];
    }
    require(unpacked.size() <= size);
    if (commands % 65'536 == 0) co_yield Progress{};
  }
  require(unpacked.size() == size);
  co_return unpacked;
}

}  // namespace cairn
