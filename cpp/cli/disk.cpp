#include "cli/disk.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <mutex>
#include <random>
#include <set>

#include <sys/stat.h>
#include <unistd.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/sidecar.hpp"
#include "cli/http.hpp"

namespace cairn::cli {
namespace {

namespace fs = std::filesystem;

Error unreadable(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!fs::exists(status)) return {ErrorCode::file_access, "There is no file {}.", path};
  if (fs::is_directory(status)) return {ErrorCode::file_access, "{} is a folder, not a file.", path};
  return {ErrorCode::file_access, "{} cannot be read. Check its permissions.", path};
}

/// Every file that the program has opened to read, known by device and inode so that no link or other path hides it.
class Inputs {
 public:
  static Inputs& all() {
    static Inputs inputs;
    return inputs;
  }

  /// "-" is standard input, which the shell may have opened on a file.
  void add(const std::string& path) {
    struct stat status{};
    if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) return;
    const std::scoped_lock lock(mutex_);
    if (S_ISREG(status.st_mode)) files_.emplace(status.st_dev, status.st_ino);
  }

  bool holds(const fs::path& path) {
    struct stat status{};
    const std::scoped_lock lock(mutex_);
    return stat(path.c_str(), &status) == 0 && files_.contains({status.st_dev, status.st_ino});
  }

 private:
  std::mutex mutex_;
  std::set<std::pair<dev_t, ino_t>> files_;
};

class DiskSource final : public ByteSource {
 public:
  explicit DiskSource(std::string path) : path_(std::move(path)), stream_(path_, std::ios::binary) {
    std::error_code error;
    size_ = fs::file_size(path_, error);
    if (!stream_ || error) throw unreadable(path_);
    Inputs::all().add(path_);
  }

  [[nodiscard]] std::uint64_t size() const override { return size_; }

 private:
  void fill(std::uint64_t offset, std::span<char> into) override {
    stream_.seekg(static_cast<std::streamoff>(offset));
    if (!stream_.read(into.data(), std::ssize(into))) throw unreadable(path_);
  }

  std::string path_;
  std::ifstream stream_;
  std::uint64_t size_ = 0;
};

void add_files_under(const fs::path& folder, std::set<std::string>& found) {
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (entry.is_regular_file(error)) found.insert(entry.path().generic_string());
  }
}

}  // namespace

DiskTree::DiskTree(const std::vector<std::string>& arguments) {
  std::set<std::string> found;
  std::map<fs::path, std::set<std::string>> sidecars_by_folder;
  for (const std::string& argument : arguments) {
    if (is_web_address(argument)) continue;
    // Absolute, since a tile's position is in the names of the folders above it.
    fs::path path = fs::absolute(argument.empty() ? " " : argument).lexically_normal();
    std::error_code error;
    if (!fs::exists(path, error)) throw unreadable(argument);
    if (path.filename() == "ept.json") path = path.parent_path();
    if (fs::is_directory(path)) {
      add_files_under(path, found);
      continue;
    }
    found.insert(path.generic_string());
    for (const std::string& name : sidecar_names(path.generic_string())) {
      sidecars_by_folder[path.parent_path()].insert(name);
    }
  }
  for (const auto& [folder, names] : sidecars_by_folder) {
    std::error_code unlisted;
    for (const auto& entry : fs::directory_iterator(folder, unlisted)) {
      if (names.contains(lowercase(entry.path().generic_string()))) found.insert(entry.path().generic_string());
    }
  }
  paths_.assign(found.begin(), found.end());
}

std::unique_ptr<ByteSource> DiskTree::open(const std::string& path) const { return std::make_unique<DiskSource>(path); }

std::string read_input(const std::string& path, std::size_t limit_bytes) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& stream = path == "-" ? std::cin : file;
  std::error_code ignored;
  if (path != "-" && (!file || fs::is_directory(path, ignored))) throw unreadable(path);
  Inputs::all().add(path);
  std::string bytes;
  std::array<char, 16'384> piece{};
  while (stream.read(piece.data(), piece.size()).gcount() > 0) {
    bytes.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > limit_bytes) {
      throw Error(ErrorCode::too_large, "{} has more than {} MB, the limit for its kind.", path,
                  limit_bytes / 1'000'000);
    }
  }
  return bytes;
}

std::string peek_at_output(const std::string& path) {
  std::string bytes(1'000'000, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(static_cast<std::size_t>(file.read(bytes.data(), std::ssize(bytes)).gcount()));
  return bytes;
}

bool is_same_file(const fs::path& first, const fs::path& second) {
  std::error_code absent;
  return fs::equivalent(first, second, absent);
}

void refuse_to_overwrite(std::string_view what, const std::vector<std::string>& inputs, const std::string& output) {
  for (const std::string& input : inputs) {
    if (!is_same_file(input, output)) continue;
    throw Error(ErrorCode::bad_usage, "The output would overwrite the {} in {}. Choose another name.", what, input);
  }
}

bool was_read(const fs::path& path) { return Inputs::all().holds(path); }

void refuse_if_read(const fs::path& output) {
  if (!was_read(output)) return;
  throw Error(ErrorCode::bad_usage, "The output would overwrite {}, which this command has read. Choose another name.",
              output.string());
}

FileSink::FileSink(const fs::path& destination) : FileSink(destination, std::random_device()()) {}

FileSink::FileSink(const fs::path& destination, std::size_t draft_id)
    : destination_(destination), draft_(destination.parent_path() / fmt::format(".cairn-{:08x}.part", draft_id)) {
  std::error_code ignored;
  if (destination.has_parent_path()) fs::create_directories(destination.parent_path(), ignored);
  // Only now can a path such as new/../input be followed.
  refuse_if_read(destination);
  if (!fs::is_directory(destination, ignored)) stream_.open(draft_.path(), std::ios::binary);
  if (!stream_.is_open()) {
    throw Error(ErrorCode::file_access, "{} cannot be written. Check the path and its permissions.",
                destination.string());
  }
}

void FileSink::commit() {
  stream_.close();
  std::error_code error;
  if (stream_) fs::rename(draft_.path(), destination_, error);
  if (!stream_ || error) {
    throw Error(ErrorCode::file_access, "{} could not be written. Is the disk full?", destination_.string());
  }
}

void DiskFolder::store(const std::string& path, const Writer& write) {
  // A killed run leaves its draft behind. A draft is named after the destination, so the next run overwrites it.
  FileSink file(root_ / path, std::hash<std::string>()(path));
  write(file);
  file.commit();
}

}  // namespace cairn::cli
