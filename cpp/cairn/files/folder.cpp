#include "cairn/files/folder.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn {
namespace {

bool stays_inside(std::string_view path) {
  // On Windows a backslash parts folders, a colon names a drive, and trailing dots and spaces are dropped.
  const auto is_special = [](unsigned char c) { return c < ' ' || c == '\\' || c == ':'; };
  const auto is_only_dots = [](std::string_view name) { return trim(name, ". ").empty(); };
  return !path.empty() && !path.starts_with('/') && !path.ends_with('/') && std::ranges::none_of(path, is_special) &&
         std::ranges::none_of(split(path, "/"), is_only_dots);
}

}  // namespace

void FolderSink::put(const std::string& path, const Writer& write) {
  if (!stays_inside(path)) {
    throw Error(ErrorCode::bad_setting, "{} cannot be the name of a file inside the output folder.", excerpt(path));
  }
  store(path, write);
}

void FolderSink::put(const std::string& path, std::string_view bytes) {
  put(path, [&](Sink& sink) { sink.write(bytes); });
}

void MemoryFolder::store(const std::string& path, const Writer& write) {
  MemorySink sink;
  write(sink);
  files[path] = std::move(sink.bytes);
}

}  // namespace cairn
