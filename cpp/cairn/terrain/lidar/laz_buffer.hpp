#pragma once

#include <cstdint>
#include <string>

#include "cairn/base/io.hpp"
#include "cairn/terrain/lidar/laz_framing.hpp"

namespace cairn {

/// A LAS or LAZ file as LASzip needs it to be. LASzip trusts the few bytes that frame each chunk, and goes out of
/// bounds where they are damaged, so here a damaged chunk reads as the end of the file.
class LazBuffer final : public SourceBuffer {
 public:
  LazBuffer(ByteSource& source, const LazFraming& framing);

  /// Says that LASzip has the header and the chunk table, and will read only chunks from now on.
  void expect_chunks() { expects_chunks_ = framing_.first_point_bytes > 0; }

 private:
  class Corrected final : public ByteSource {
   public:
    Corrected(ByteSource& source, const LazFraming& framing) : source_(source), framing_(framing) {}
    [[nodiscard]] std::uint64_t size() const override { return source_.size(); }

   private:
    void fill(std::uint64_t offset, std::span<char> into) override;

    ByteSource& source_;
    LazFraming framing_;
  };

  std::streamsize xsgetn(char* into, std::streamsize count) override;
  int_type underflow() override;
  /// Of the chunk that starts here, as much as LASzip reads in blocks. Zero if it is damaged.
  std::uint64_t framed_bytes();

  Corrected corrected_;
  LazFraming framing_;
  std::string erased_;
  bool expects_chunks_ = false;
  /// The part of the file that was last found sound.
  std::uint64_t sound_start_ = 0;
  std::uint64_t sound_bytes_ = 0;
};

}  // namespace cairn
