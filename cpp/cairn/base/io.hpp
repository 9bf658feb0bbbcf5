#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

// The core meets the outside world only through these three interfaces: files on disk natively, Blobs in a worker.
namespace cairn {

class ByteSource {
 public:
  virtual ~ByteSource() = default;
  [[nodiscard]] virtual std::uint64_t size() const = 0;

  /// Fills `into` from `offset`, as far as the source goes, and returns how many bytes that was.
  std::size_t read(std::uint64_t offset, std::span<char> into);
  /// Shorter than `length` where the source ends.
  std::string read(std::uint64_t offset, std::size_t length);
  /// Refuses a source of more than `limit_bytes`.
  std::string read_all(std::size_t limit_bytes);

 private:
  /// The range lies inside the source.
  virtual void fill(std::uint64_t offset, std::span<char> into) = 0;
};

/// Files by path, with `/` between folders.
class FileTree {
 public:
  virtual ~FileTree() = default;
  [[nodiscard]] virtual std::vector<std::string> paths() const = 0;
  /// Each call gives a source of its own, so that threads need not share one.
  [[nodiscard]] virtual std::unique_ptr<ByteSource> open(const std::string& path) const = 0;
};

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::string_view bytes) = 0;
};

class MemorySource final : public ByteSource {
 public:
  /// `bytes` must outlive the source.
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }

 private:
  void fill(std::uint64_t offset, std::span<char> into) override;

  std::string_view bytes_;
};

class MemoryTree final : public FileTree {
 public:
  explicit MemoryTree(std::map<std::string, std::string> files) : files_(std::move(files)) {}
  [[nodiscard]] std::vector<std::string> paths() const override;
  [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override;

 private:
  std::map<std::string, std::string> files_;
};

class MemorySink final : public Sink {
 public:
  void write(std::string_view more) override { bytes += more; }

  std::string bytes;
};

/// Lends a source to code that wants a seekable `std::istream`, reading it in few and large pieces.
class SourceBuffer : public std::streambuf {
 public:
  explicit SourceBuffer(ByteSource& source) : source_(source) {}

 protected:
  [[nodiscard]] std::uint64_t position() const { return window_offset_ + static_cast<std::size_t>(gptr() - eback()); }
  /// The next bytes, as far as the source goes, without passing them. Good until the next read.
  std::string_view peek(std::size_t length);

 private:
  int_type underflow() override;
  pos_type seekoff(off_type offset, std::ios_base::seekdir from, std::ios_base::openmode mode) override;
  pos_type seekpos(pos_type position, std::ios_base::openmode mode) override;

  ByteSource& source_;
  std::string window_;
  std::uint64_t window_offset_ = 0;
  /// Starts small, for a header, and doubles with each read.
  std::size_t window_bytes_ = 32'768;
};

}  // namespace cairn
