#include "cairn/terrain/lidar/laz_buffer.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "cairn/files/bytes.hpp"

namespace cairn {
namespace {

/// Positions, heights, classes and flags. They come first, and `LasReader` has LASzip skip the rest.
constexpr std::size_t decoded_layers = 4;

/// LASzip adds a chunk's sizes up in 32 bits.
constexpr std::uint64_t largest_chunk_bytes = INT32_MAX;

/// A run of 0xFF that no sound code has. Colours and extra bytes can each add two bytes to a run, and a position ends
/// it.
std::string erased_bytes(const LazFraming& framing) {
  constexpr std::size_t core_bytes = 20;
  const std::size_t field_bytes = std::max<std::size_t>(framing.first_point_bytes, core_bytes) - core_bytes;
  std::string run(8 + 2 * field_bytes, '\xFF');
  return run;
}

}  // namespace

LazBuffer::LazBuffer(ByteSource& source, const LazFraming& framing)
    : SourceBuffer(corrected_), corrected_(source, framing), framing_(framing), erased_(erased_bytes(framing)) {}

void LazBuffer::Corrected::fill(std::uint64_t offset, std::span<char> into) {
  source_.read(offset, into);
  const auto put = [&](std::uint64_t place, std::string_view bytes) {
    for (const char byte : bytes) {
      if (place - offset < into.size()) into[static_cast<std::size_t>(place - offset)] = byte;
      ++place;
    }
  };
  if (const auto place = framing_.mislabelled_version_offset) put(*place, "\x01");
  if (const auto place = framing_.miscounted_chunks_offset)
    put(*place, bytes_of(std::array{framing_.true_chunk_count}));
  // An offset that points at itself is how LASzip marks a file without a table.
  if (const auto place = framing_.broken_table_pointer_offset) put(*place, bytes_of(std::array{*place}));
}

// A chunk's codes are read byte by byte or lie within its framed bytes, so any other block read starts a chunk.
std::streamsize LazBuffer::xsgetn(char* into, std::streamsize count) {
  if (expects_chunks_ && position() - sound_start_ >= sound_bytes_) {
    sound_start_ = position();
    sound_bytes_ = framed_bytes();
    if (sound_bytes_ == 0) return 0;
  }
  const std::size_t copied = peek(static_cast<std::size_t>(count)).copy(into, static_cast<std::size_t>(count));
  // Nothing is left on offer, so that a code that follows comes through `underflow`.
  setg(eback(), gptr() + copied, gptr() + copied);
  return static_cast<std::streamsize>(copied);
}

// On a long run of 0xFF, LASzip's decoder of times calls itself without end.
LazBuffer::int_type LazBuffer::underflow() {
  constexpr std::size_t most_bytes = 4096;
  const std::string_view ahead = peek(most_bytes + erased_.size());
  const std::size_t sound = std::min({ahead.find(erased_), ahead.size(), most_bytes});
  setg(eback(), gptr(), gptr() + sound);
  return sound == 0 ? traits_type::eof() : traits_type::to_int_type(ahead.front());
}

std::uint64_t LazBuffer::framed_bytes() {
  const auto starts_code = [&](std::size_t place) { return can_start_laz_code(peek(place + 4).substr(place)); };
  const std::size_t point_bytes = framing_.first_point_bytes;
  // After the first point come either the code of the others, or their count and the size of each layer of codes.
  const std::size_t head_bytes = point_bytes + 4 + 4 * std::size_t{framing_.layer_count};
  const std::string_view head = peek(head_bytes);
  if (head.size() < head_bytes) return 0;
  if (framing_.layer_count == 0) return starts_code(point_bytes) ? point_bytes : 0;

  const std::vector layer_bytes = values_in<std::uint32_t>(head.substr(point_bytes + 4));
  const std::uint64_t chunk_bytes = std::accumulate(layer_bytes.begin(), layer_bytes.end(), std::uint64_t{head_bytes});
  if (chunk_bytes > std::min(largest_chunk_bytes, corrected_.size() - position())) return 0;
  std::size_t place = head_bytes;
  for (const std::uint32_t bytes : std::span(layer_bytes).first(decoded_layers)) {
    if (bytes > 0 && !starts_code(place)) return 0;
    place += bytes;
  }
  return chunk_bytes;
}

}  // namespace cairn
