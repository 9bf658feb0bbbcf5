#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"

struct zip;

namespace cairn {

/// The same files always give the same bytes. Those named `*.zst` or `*.png` are stored, and the rest deflated.
void write_zip(const std::map<std::string, std::string>& files, Sink& sink);

inline bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

/// The files of an archive, without the `__MACOSX` folder. For one thread at a time.
class ZipTree final : public FileTree {
 public:
  /// `bytes` must outlive the tree. Opening a file that unpacks to more than `file_limit_bytes` is refused.
  ZipTree(std::string_view bytes, std::size_t file_limit_bytes);
  /// The same, reading only as much of the archive as is needed.
  ZipTree(std::unique_ptr<ByteSource> source, std::size_t file_limit_bytes);

  /// In the archive's order.
  [[nodiscard]] std::vector<std::string> paths() const override { return paths_; }
  [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override;
  [[nodiscard]] std::string read(const std::string& path) const;
  /// At most `length` bytes. Unless that is the whole file, its checksum is not checked.
  [[nodiscard]] std::string read_start(const std::string& path, std::size_t length) const;
  /// Unpacked.
  [[nodiscard]] std::uint64_t size_of(const std::string& path) const;

 private:
  struct Input;

  /// Before the archive, which reads from it until it is closed.
  std::shared_ptr<Input> input_;
  std::shared_ptr<zip> archive_;
  std::size_t file_limit_bytes_;
  std::vector<std::string> paths_;
};

}  // namespace cairn
