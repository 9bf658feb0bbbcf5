#include "cairn/terrain/internal/unzipped_tree.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/site_file.hpp"

namespace cairn {
namespace {

/// Spreadsheets, KMZ and site files are zips too. A download's address may have no extension to go by.
bool is_download_zip(const FileTree& files, const std::string& path, bool is_alone) {
  const std::string extension = extension_of(path);
  if (extension != "zip" && !(is_alone && extension != "cairn")) return false;
  const std::string head = files.open(path)->read(0, 1024);
  return is_zip(head) && !is_site_file(head);
}

}  // namespace

class UnzippedTree::MemberSource final : public ByteSource {
 public:
  MemberSource(const UnzippedTree& tree, const Member& member)
      : tree_(tree), member_(member), size_(member.archive->size_of(member.path)) {}
  [[nodiscard]] std::uint64_t size() const override { return size_; }

 private:
  void fill(std::uint64_t offset, std::span<char> into) override {
    // Only unpacking all of a file checks its checksum, so the short cut is kept for telling what a file is.
    if (!bytes_ && offset == 0 && into.size() == head_bytes) {
      member_.archive->read_start(member_.path, into.size()).copy(into.data(), into.size());
      return;
    }
    if (!bytes_) bytes_ = tree_.unpack(member_);
    bytes_->copy(into.data(), into.size(), static_cast<std::size_t>(offset));
  }

  const UnzippedTree& tree_;
  const Member& member_;
  std::uint64_t size_;
  std::shared_ptr<const std::string> bytes_;
};

UnzippedTree::UnzippedTree(const FileTree& files) : files_(files) {
  const std::vector<std::string> given = files.paths();
  std::vector<std::string> archives;
  std::multimap<std::string, std::string> loose_by_name;
  for (const std::string& path : given) {
    if (is_download_zip(files, path, given.size() == 1)) {
      archives.push_back(path);
    } else {
      paths_.push_back(path);
      loose_by_name.emplace(file_name_of(path), path);
    }
  }
  for (const std::string& path : archives) in_file(file_name_of(path), [&] { add_archive(path, loose_by_name); });
  std::ranges::sort(paths_);
}

void UnzippedTree::add_archive(const std::string& path, const std::multimap<std::string, std::string>& loose_by_name) {
  const auto archive = std::make_shared<const ZipTree>(files_.open(path), most_file_bytes);
  std::uint64_t unpacked_bytes = 0;
  for (const std::string& inner : archive->paths()) {
    const std::uint64_t size = archive->size_of(inner);
    unpacked_bytes += std::min(size, most_archive_bytes + 1);
    if (unpacked_bytes > most_archive_bytes) {
      throw Error(ErrorCode::too_large, "It unpacks to more than {} GB. Unpack it first.",
                  most_archive_bytes / 1'000'000'000);
    }
    // Old Windows programs separate folders with a backslash.
    const std::string tail = "/" + replace_all(inner, "\\", "/");
    // A download often lies beside what was unpacked from it.
    const auto [first, last] = loose_by_name.equal_range(file_name_of(tail));
    const bool is_unpacked = std::any_of(first, last, [&](const auto& loose) {
      return ("/" + loose.second).ends_with(tail) && files_.open(loose.second)->size() == size;
    });
    if (!is_unpacked && members_.emplace(path + tail, Member{archive, inner}).second) paths_.push_back(path + tail);
  }
}

std::unique_ptr<ByteSource> UnzippedTree::open(const std::string& path) const {
  const auto member = members_.find(path);
  return member == members_.end() ? files_.open(path) : std::make_unique<MemberSource>(*this, member->second);
}

std::shared_ptr<const std::string> UnzippedTree::unpack(const Member& member) const {
  if (last_member_ == &member) return last_bytes_;
  if (member.archive->size_of(member.path) > most_file_bytes) {
    throw Error(ErrorCode::too_large, "It has more than {} MB, the limit for a file inside a zip. Unpack it first.",
                most_file_bytes / 1'000'000);
  }
  const auto read = [&] { return std::make_shared<const std::string>(member.archive->read(member.path)); };
  // A sidecar must not push out the large file that it belongs to.
  if (member.archive->size_of(member.path) <= head_bytes) return read();
  last_member_ = nullptr;
  last_bytes_.reset();
  last_bytes_ = read();
  last_member_ = &member;
  return last_bytes_;
}

}  // namespace cairn
