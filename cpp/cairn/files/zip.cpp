#include "cairn/files/zip.hpp"

#include <array>
#include <utility>

#include <zip.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn {
namespace {

/// 1 January 1980, the first date that the format can hold.
constexpr zip_uint16_t dos_epoch = (1U << 5U) | 1U;
constexpr zip_uint32_t deflate_level = 6;

class UnpackedSource final : public ByteSource {
 public:
  explicit UnpackedSource(std::string bytes) : bytes_(std::move(bytes)) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }

 private:
  void fill(std::uint64_t offset, std::span<char> into) override {
    bytes_.copy(into.data(), into.size(), static_cast<std::size_t>(offset));
  }

  std::string bytes_;
};

Error cannot_pack(zip_t* archive) {
  Error error(ErrorCode::too_large, "The archive could not be made ({}).", zip_strerror(archive));
  zip_discard(archive);
  return error;
}

}  // namespace

void write_zip(const std::map<std::string, std::string>& files, Sink& sink) {
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> packed(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  // Closing the archive drops one reference, and the bytes are wanted after that.
  zip_source_keep(packed.get());
  zip_t* archive = zip_open_from_source(packed.get(), ZIP_TRUNCATE, nullptr);
  for (const auto& [path, bytes] : files) {
    zip_source_t* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
    const zip_int64_t added = zip_file_add(archive, path.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (added < 0) {
      zip_source_free(source);
      throw cannot_pack(archive);
    }
    const auto index = static_cast<zip_uint64_t>(added);
    const bool is_packed = path.ends_with(".zst") || path.ends_with(".png");
    zip_set_file_compression(archive, index, is_packed ? ZIP_CM_STORE : ZIP_CM_DEFLATE, deflate_level);
    zip_file_set_dostime(archive, index, 0, dos_epoch, 0);
  }
  if (zip_close(archive) != 0) throw cannot_pack(archive);

  zip_source_open(packed.get());
  std::array<char, 16'384> piece{};
  for (zip_int64_t count = 0; (count = zip_source_read(packed.get(), piece.data(), piece.size())) > 0;) {
    sink.write({piece.data(), static_cast<std::size_t>(count)});
  }
}

ZipTree::ZipTree(std::string_view bytes, std::size_t file_limit_bytes) : file_limit_bytes_(file_limit_bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (!archive_) {
    zip_source_free(source);
    throw Error(ErrorCode::corrupt_file, "This archive is damaged or cut short.");
  }
  for (zip_uint64_t index = 0; std::cmp_less(index, zip_get_num_entries(archive_.get(), 0)); ++index) {
    const char* name = zip_get_name(archive_.get(), index, 0);
    if (name == nullptr) throw Error(ErrorCode::corrupt_file, "This archive is damaged.");
    const std::string_view path = name;
    if (!path.ends_with('/') && !path.starts_with("__MACOSX")) paths_.emplace_back(path);
  }
}

std::unique_ptr<ByteSource> ZipTree::open(const std::string& path) const {
  return std::make_unique<UnpackedSource>(read(path));
}

std::string ZipTree::read(const std::string& path) const {
  zip_stat_t entry;
  if (zip_stat(archive_.get(), path.c_str(), 0, &entry) != 0) {
    throw Error(ErrorCode::corrupt_file, "This archive holds no {}.", excerpt(path));
  }
  if (entry.size > file_limit_bytes_) {
    throw Error(ErrorCode::too_large, "{} inside this archive has more than {} MB.", excerpt(path),
                file_limit_bytes_ / 1'000'000);
  }
  // One byte more than the entry holds, since libzip checks the checksum on reaching the end.
  std::string bytes(static_cast<std::size_t>(entry.size) + 1, '\0');
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), entry.index, 0),
                                                                zip_fclose);
  if (!file || std::cmp_not_equal(zip_fread(file.get(), bytes.data(), bytes.size()), entry.size) ||
      zip_fread(file.get(), &bytes.back(), 1) != 0) {
    throw Error(ErrorCode::corrupt_file, "{} inside this archive is damaged or encrypted.", excerpt(path));
  }
  bytes.pop_back();
  return bytes;
}

}  // namespace cairn
