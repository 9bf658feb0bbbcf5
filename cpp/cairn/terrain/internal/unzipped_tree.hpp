#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/files/zip.hpp"

namespace cairn {

/// A set of files in which each zip archive stands as a folder of its own name. Only one thread at a time may use the
/// files inside archives.
class UnzippedTree final : public FileTree {
 public:
  /// A file is unpacked into memory, one at a time.
  static constexpr std::size_t most_file_bytes = 1'000'000'000;
  static constexpr std::uint64_t most_archive_bytes = 50'000'000'000;
  /// So much of a file's start can be read without unpacking the rest.
  static constexpr std::size_t head_bytes = 8192;

  /// `files` must outlive this, and this must outlive the sources that it opens.
  explicit UnzippedTree(const FileTree& files);

  [[nodiscard]] std::vector<std::string> paths() const override { return paths_; }
  [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override;
  [[nodiscard]] bool is_zipped(const std::string& path) const { return members_.contains(path); }

 private:
  struct Member {
    std::shared_ptr<const ZipTree> archive;
    std::string path;
  };
  class MemberSource;

  void add_archive(const std::string& path, const std::multimap<std::string, std::string>& loose_by_name);
  [[nodiscard]] std::shared_ptr<const std::string> unpack(const Member& member) const;

  const FileTree& files_;
  std::vector<std::string> paths_;
  std::map<std::string, Member> members_;
  /// Readers open a file several times in a row: for its header, its mask and each pass over its points.
  mutable const Member* last_member_ = nullptr;
  mutable std::shared_ptr<const std::string> last_bytes_;
};

}  // namespace cairn
