#include "cairn/floorplan/source.hpp"

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"

namespace cairn {

std::string Place::says(std::string_view sentence) const {
  return file ? fmt::format("{}, line {}, column {}: {}", *file, line, column, sentence) : std::string(sentence);
}

DetailedError Place::locate(const DetailedError& error) const {
  if (!file) return error;
  ErrorDetails details = error.details();
  details.file = *file;
  details.line = line;
  details.column = column;
  details.summary = error.what();
  return {Error(error.code, "{}", says(error.what())), std::move(details)};
}

Remark Remark::of(const DetailedError& error) {
  const ErrorDetails& details = error.details();
  if (details.file.empty()) return {{}, error.what()};
  return {{std::make_shared<const std::string>(details.file), details.line, details.column}, details.summary};
}

FileName FileName::written_at(const Place& place, std::string_view written) {
  std::string whole = replace_all(written, "\\", "/");
  if (!whole.starts_with('/')) whole.insert(0, place.file->substr(0, place.file->rfind('/') + 1));
  std::vector<std::string_view> steps;
  for (const std::string_view step : split(whole, "/")) {
    if (step == ".." && !steps.empty() && steps.back() != "..") {
      steps.pop_back();
    } else if (step != ".") {
      steps.push_back(step);
    }
  }
  return {fmt::format("{}{}", whole.starts_with('/') ? "/" : "", fmt::join(steps, "/")), place};
}

std::string FileName::read(const FileTree& files, std::size_t limit_bytes) const {
  try {
    const std::unique_ptr<ByteSource> source = files.open(path);
    return in_file(path, [&] { return source->read_all(limit_bytes); });
  } catch (const Error&) {
    throw named_at.locate(DetailedError::current());
  }
}

std::string FileName::read_text(const FileTree& files, std::size_t limit_bytes) const {
  const std::string bytes = read(files, limit_bytes);
  if (bytes.find('\0') != std::string::npos) {
    throw Error(ErrorCode::unsupported_file, "{} is not UTF-8 text. If it is UTF-16, save it as UTF-8.", path);
  }
  return replace_all(replace_all(without_byte_order_mark(bytes), "\r\n", "\n"), "\r", "\n");
}

}  // namespace cairn
