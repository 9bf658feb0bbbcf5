#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/io.hpp"

// Files that people write by hand, and places in them.
namespace cairn {

/// Lines and columns count from 1.
struct Place {
  std::shared_ptr<const std::string> file;
  int line = 1;
  int column = 1;

  /// "flat.fpm, line 3, column 5: ...".
  [[nodiscard]] std::string says(std::string_view sentence) const;
  /// The same error, with this place before its message and in its details.
  [[nodiscard]] DetailedError locate(const DetailedError& error) const;

  template <class... Args>
  [[nodiscard]] DetailedError error(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) const {
    return locate({Error(code, message, std::forward<Args>(args)...), {}});
  }
  template <class... Args>
  [[nodiscard]] DetailedError error(fmt::format_string<Args...> message, Args&&... args) const {
    return error(ErrorCode::bad_setting, message, std::forward<Args>(args)...);
  }
};

/// A warning, with the place that it is about.
struct Remark {
  Place place;
  std::string sentence;

  /// What an error says, at its place.
  static Remark of(const DetailedError& error);

  [[nodiscard]] std::string message() const { return place.says(sentence); }
  [[nodiscard]] DetailedError as_error(ErrorCode code) const { return place.error(code, "{}", sentence); }
};

using Remarks = std::vector<Remark>;
/// The messages of remarks.
using Warnings = std::vector<std::string>;

/// A path, with the place that names it unless the user gave it directly.
struct FileName {
  std::string path;
  Place named_at;

  /// A path as written in a file, and so relative to that file's folder.
  static FileName written_at(const Place& place, std::string_view written);

  /// The start of the file.
  [[nodiscard]] Place start() const { return {std::make_shared<const std::string>(path)}; }
  [[nodiscard]] std::string read(const FileTree& files, std::size_t limit_bytes) const;
  /// Without a byte order mark, and with `\n` between lines.
  [[nodiscard]] std::string read_text(const FileTree& files, std::size_t limit_bytes) const;
};

}  // namespace cairn
