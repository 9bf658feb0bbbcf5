#include "cairn/files/zip.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>

#include <zip.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn {
namespace {

/// 1 January 1980, the first date that the format can hold.
constexpr zip_uint16_t dos_epoch = (1U << 5U) | 1U;
constexpr zip_uint32_t deflate_level = 6;
constexpr std::uint64_t deflate_best_ratio = 1032;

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

zip_stat_t entry_of(zip_t* archive, const std::string& path) {
  zip_stat_t entry;
  if (zip_stat(archive, path.c_str(), 0, &entry) == 0) return entry;
  throw Error(ErrorCode::corrupt_file, "This archive holds no {}.", excerpt(path));
}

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

/// Lends a byte source to libzip.
struct ZipTree::Input {
  std::unique_ptr<ByteSource> source;
  std::uint64_t position = 0;
  zip_error_t error{};
  /// An exception must not unwind through libzip, so it waits here.
  std::exception_ptr failure;

  zip_int64_t read(std::span<char> into) {
    try {
      const std::size_t count = source->read(position, into);
      position += count;
      return static_cast<zip_int64_t>(count);
    } catch (...) {
      failure = std::current_exception();
      zip_error_set(&error, ZIP_ER_READ, 0);
      return -1;
    }
  }

  static zip_int64_t obey(void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    Input& input = *static_cast<Input*>(self);
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_OPEN:
        input.position = 0;
        return 0;
      case ZIP_SOURCE_READ:
        return input.read({static_cast<char*>(data), static_cast<std::size_t>(length)});
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t target =
            zip_source_seek_compute_offset(input.position, input.source->size(), data, length, &input.error);
        if (target < 0) return -1;
        input.position = static_cast<std::uint64_t>(target);
        return 0;
      }
      case ZIP_SOURCE_TELL:
        return static_cast<zip_int64_t>(input.position);
      case ZIP_SOURCE_STAT: {
        zip_stat_t& facts = *static_cast<zip_stat_t*>(data);
        facts.size = input.source->size();
        facts.valid |= ZIP_STAT_SIZE;
        return sizeof facts;
      }
      case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&input.error, data, length);
      default:
        return 0;
    }
  }

  void rethrow_failure() const {
    if (failure) std::rethrow_exception(failure);
  }
};

ZipTree::ZipTree(std::string_view bytes, std::size_t file_limit_bytes)
    : ZipTree(std::make_unique<MemorySource>(bytes), file_limit_bytes) {}

ZipTree::ZipTree(std::unique_ptr<ByteSource> source, std::size_t file_limit_bytes)
    : input_(std::make_shared<Input>(Input{std::move(source)})), file_limit_bytes_(file_limit_bytes) {
  zip_source_t* lent = zip_source_function_create(Input::obey, input_.get(), nullptr);
  archive_.reset(zip_open_from_source(lent, ZIP_RDONLY, nullptr), zip_discard);
  if (!archive_) {
    zip_source_free(lent);
    input_->rethrow_failure();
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

std::uint64_t ZipTree::size_of(const std::string& path) const { return entry_of(archive_.get(), path).size; }

std::string ZipTree::read(const std::string& path) const {
  if (size_of(path) > file_limit_bytes_) {
    throw Error(ErrorCode::too_large, "{} inside this archive has more than {} MB.", excerpt(path),
                file_limit_bytes_ / 1'000'000);
  }
  return read_start(path, file_limit_bytes_);
}

std::string ZipTree::read_start(const std::string& path, std::size_t length) const {
  const zip_stat_t entry = entry_of(archive_.get(), path);
  // Native builds of libzip have more methods, but every Cairn program should accept the same files.
  constexpr std::array other_methods{ZIP_CM_DEFLATE64, ZIP_CM_BZIP2, ZIP_CM_LZMA, ZIP_CM_ZSTD, ZIP_CM_XZ, ZIP_CM_PPMD};
  if (std::ranges::count(other_methods, entry.comp_method) > 0) {
    throw Error(ErrorCode::unsupported_file,
                "{} inside this archive is packed by a method other than deflate. Unpack it first.", excerpt(path));
  }
  const auto damaged = [&] {
    input_->rethrow_failure();
    return Error(ErrorCode::corrupt_file, "{} inside this archive is damaged or encrypted.", excerpt(path));
  };
  // No archiver writes any further method.
  if (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE) throw damaged();
  // No memory is set aside for a size that deflate could not reach.
  if (entry.size / deflate_best_ratio > input_->source->size()) throw damaged();
  std::string bytes(static_cast<std::size_t>(std::min<std::uint64_t>(entry.size, length)), '\0');
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), entry.index, 0),
                                                                zip_fclose);
  if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) throw damaged();
  // libzip checks the checksum only on trying to read past the end.
  if (char beyond = 0; bytes.size() == entry.size && zip_fread(file.get(), &beyond, 1) != 0) throw damaged();
  return bytes;
}

}  // namespace cairn
