#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/files/folder.hpp"
#include "cli/draft.hpp"

// The core's interfaces, on the file system.
namespace cairn::cli {

/// The files named, those in the folders named, and the sidecars that stand beside them. An `ept.json` stands for its
/// folder. Addresses are passed over.
class DiskTree final : public FileTree {
 public:
  explicit DiskTree(const std::vector<std::string>& arguments);
  [[nodiscard]] std::vector<std::string> paths() const override { return paths_; }
  [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override;

 private:
  std::vector<std::string> paths_;
};

/// Reads a file or a pipe, or standard input for "-". Refuses more than `limit_bytes`.
std::string read_input(const std::string& path, std::size_t limit_bytes);

/// The start of a file that an earlier run may have written, and that this one may still replace. Empty if it is
/// absent.
std::string peek_at_output(const std::string& path);

/// Under any name or link. A path that does not exist is the same as none.
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// Throws `bad_usage` if `output` is one of `inputs`, which hold the user's `what`.
void refuse_to_overwrite(std::string_view what, const std::vector<std::string>& inputs, const std::string& output);

/// Whether this program has opened the file to read, under any name or link.
bool was_read(const std::filesystem::path& path);
/// Throws `bad_usage` if it has.
void refuse_if_read(const std::filesystem::path& output);

/// Writes beside its destination, and takes that name only on `commit`, so that a file is whole or absent. It refuses a
/// destination that the program has read.
class FileSink final : public Sink {
 public:
  explicit FileSink(const std::filesystem::path& destination);
  /// `draft_id` names the draft, which is otherwise named at random.
  FileSink(const std::filesystem::path& destination, std::size_t draft_id);
  FileSink(const FileSink&) = delete;
  FileSink& operator=(const FileSink&) = delete;
  ~FileSink() override = default;

  void write(std::string_view bytes) override { stream_ << bytes; }
  void commit();

 private:
  std::filesystem::path destination_;
  Draft draft_;
  std::ofstream stream_;
};

/// Each file is written whole or not at all, and folders are made as needed.
class DiskFolder final : public FolderSink {
 public:
  explicit DiskFolder(std::filesystem::path root) : root_(std::move(root)) {}

 private:
  void store(const std::string& path, const Writer& write) override;

  std::filesystem::path root_;
};

}  // namespace cairn::cli
