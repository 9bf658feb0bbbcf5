#include "cairn/base/io.hpp"

#include <algorithm>
#include <utility>

#include "cairn/base/error.hpp"

namespace cairn {
namespace {

constexpr std::size_t largest_window_bytes = 1'048'576;

std::size_t available(const ByteSource& source, std::uint64_t offset, std::size_t wanted) {
  return static_cast<std::size_t>(std::min<std::uint64_t>(wanted, source.size() - std::min(offset, source.size())));
}

}  // namespace

std::size_t ByteSource::read(std::uint64_t offset, std::span<char> into) {
  const std::size_t length = available(*this, offset, into.size());
  if (length > 0) fill(offset, into.first(length));
  return length;
}

std::string ByteSource::read(std::uint64_t offset, std::size_t length) {
  std::string bytes(available(*this, offset, length), '\0');
  read(offset, bytes);
  return bytes;
}

std::string ByteSource::read_all(std::size_t limit_bytes) {
  if (size() > limit_bytes) {
    throw Error(ErrorCode::too_large, "The file has {:.1f} MB, and the limit for its kind is {:g} MB.",
                static_cast<double>(size()) / 1e6, static_cast<double>(limit_bytes) / 1e6);
  }
  return read(0, limit_bytes);
}

void MemorySource::fill(std::uint64_t offset, std::span<char> into) {
  bytes_.copy(into.data(), into.size(), static_cast<std::size_t>(offset));
}

std::vector<std::string> MemoryTree::paths() const {
  std::vector<std::string> paths;
  paths.reserve(files_.size());
  for (const auto& [path, bytes] : files_) paths.push_back(path);
  return paths;
}

std::unique_ptr<ByteSource> MemoryTree::open(const std::string& path) const {
  if (!files_.contains(path)) throw Error(ErrorCode::file_access, "There is no file {}.", path);
  return std::make_unique<MemorySource>(files_.at(path));
}

std::string_view SourceBuffer::peek(std::size_t length) {
  auto passed = static_cast<std::size_t>(gptr() - eback());
  if (window_.size() - passed < length) {
    // Only what is new is read, since in a browser each byte crosses from another process.
    std::string window = window_.substr(passed);
    const std::size_t kept = window.size();
    window.resize(available(source_, position(), std::max(length, kept + window_bytes_)));
    source_.read(position() + kept, std::span(window).subspan(kept));
    window_offset_ += std::exchange(passed, 0);
    window_ = std::move(window);
    window_bytes_ = std::min(2 * window_bytes_, largest_window_bytes);
  }
  setg(window_.data(), window_.data() + passed, window_.data() + window_.size());
  return std::string_view(window_).substr(passed, length);
}

SourceBuffer::int_type SourceBuffer::underflow() {
  const std::string_view next = peek(1);
  return next.empty() ? traits_type::eof() : traits_type::to_int_type(next.front());
}

SourceBuffer::pos_type SourceBuffer::seekoff(off_type offset, std::ios_base::seekdir from,
                                             std::ios_base::openmode mode) {
  if (from == std::ios_base::cur) offset += static_cast<off_type>(position());
  if (from == std::ios_base::end) offset += static_cast<off_type>(source_.size());
  return seekpos(offset, mode);
}

SourceBuffer::pos_type SourceBuffer::seekpos(pos_type position, std::ios_base::openmode /*mode*/) {
  if (position < 0) return -1;
  const auto offset = static_cast<std::uint64_t>(position);
  if (offset < window_offset_ || offset > window_offset_ + window_.size()) {
    window_.clear();
    window_offset_ = offset;
  }
  setg(window_.data(), window_.data() + (offset - window_offset_), window_.data() + window_.size());
  return position;
}

}  // namespace cairn
