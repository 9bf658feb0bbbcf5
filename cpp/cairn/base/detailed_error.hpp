#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/base/geometry.hpp"

namespace cairn {

/// What an error's message says, as data, so that no program has to read it out of the text. Each part may be empty.
struct ErrorDetails {
  struct OutOfRange {
    double value = 0;
    Interval range;
    bool must_be_whole = false;
  };

  /// The keys of the settings that clash or are wrong, in the order that the message names them.
  std::vector<std::string> settings;
  /// Of the first of those settings.
  std::optional<OutOfRange> out_of_range;
  /// Where the mistake is written. Lines and columns count from 1, and 0 means unknown.
  std::string file;
  int line = 0;
  int column = 0;
  /// A shorter message, without the place in a file or the figures that follow the cause.
  std::string summary;
  /// The path of a file that is needed and was not given.
  std::string missing_file;
  bool is_out_of_memory = false;
};

/// Return and throw it by this type: a copy into a plain `Error` drops the details.
class DetailedError : public Error {
 public:
  DetailedError(const Error& error, ErrorDetails details)
      : Error(error), details_(std::make_shared<const ErrorDetails>(std::move(details))) {}

  /// The exception being handled, with any details that it has. Call it inside a `catch`.
  static DetailedError current();

  [[nodiscard]] const ErrorDetails& details() const { return *details_; }

  /// The same error, with "Line 3: " before its message.
  [[nodiscard]] DetailedError on_line(int line) const;

 private:
  /// Shared, so that copying the exception cannot throw.
  std::shared_ptr<const ErrorDetails> details_;
};

/// A `bad_setting` error about the settings that have these keys.
template <class... Args>
DetailedError bad_settings(std::vector<std::string> keys, fmt::format_string<Args...> message, Args&&... args) {
  return {Error(ErrorCode::bad_setting, message, std::forward<Args>(args)...), {.settings = std::move(keys)}};
}

template <class... Args>
DetailedError bad_setting(std::string_view key, fmt::format_string<Args...> message, Args&&... args) {
  return bad_settings({std::string(key)}, message, std::forward<Args>(args)...);
}

}  // namespace cairn
