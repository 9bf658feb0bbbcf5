#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/error.hpp"
#include "cli/transport.hpp"

// Downloads, with their retries and checks. web/api/download.ts and remote-file.ts keep to the same rules, which
// docs/remote.md states.
namespace cairn::cli {

/// Whether an argument begins with http:// or https://, in any case.
bool is_address(std::string_view argument);

/// The core knows no network, so it has no code for this. The program reports it as `download_failed`.
class DownloadError : public Error {
 public:
  DownloadError(std::string_view address, std::string_view reason, int status = 0)
      : Error(ErrorCode::file_access, "{} could not be downloaded: {}.", address, reason), status(status) {}

  /// 0 unless the server refused.
  int status;
};

/// Several downloads at once. A failure that may pass is tried again. A program has one of these at a time.
class Downloads {
 public:
  struct Request {
    std::string address;
    std::uint64_t offset = 0;
    /// 0 for the whole file.
    std::uint64_t length = 0;
    /// The largest whole file to accept, whether it was asked for or the server ignores ranges.
    std::uint64_t most_bytes = 2'000'000'000;
    /// Whether 404 or 403, which S3 also says of a file that it lacks, is an answer and no failure.
    bool may_be_absent = false;
  };

  struct Arrival {
    std::size_t id = 0;
    /// Fewer than were asked for where the file ends, and none if it is absent.
    std::optional<std::string> bytes;
  };

  void add(std::size_t id, Request request);
  /// How many have been added and have not arrived.
  [[nodiscard]] std::size_t pending() const { return attempts_.size(); }
  /// Any that arrives within `patience`. Throws a `DownloadError` for one that has failed for good.
  std::optional<Arrival> next(std::chrono::milliseconds patience);
  /// Waits for one, while no other is pending.
  std::optional<std::string> get(Request request);

  /// Known once a range has arrived, unless the server keeps it to itself.
  [[nodiscard]] std::optional<std::uint64_t> size_of(const std::string& address) const;
  /// The whole file, if the server sent that in answer to a range. Later ranges are cut from it.
  [[nodiscard]] const std::string* whole(const std::string& address) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Attempt {
    Request request;
    std::size_t failures = 0;
    Clock::time_point due;
    bool is_sent = false;
    bool has_stalled = false;
    /// The server compresses the file, so no range of it can be unpacked.
    bool needs_whole = false;
  };

  /// What the first range told of a file.
  struct File {
    std::optional<std::uint64_t> size;
    std::string etag;
    std::string last_modified;
    std::optional<std::string> whole;
  };

  void send_due();
  /// Nothing if it is to be tried again.
  std::optional<Arrival> settle(HttpResponse response);
  std::optional<Arrival> settle_range(Attempt& attempt, HttpResponse response);
  void require_unchanged(const std::string& address, const HttpResponse& response);
  void retry(Attempt& attempt, const HttpResponse& response, const std::string& reason) const;

  std::unique_ptr<Transport> transport_;
  std::map<std::size_t, Attempt> attempts_;
  std::map<std::string, File> files_;
  bool has_succeeded_ = false;
};

/// One whole file. Throws a `DownloadError`.
std::string download(const std::string& address, std::uint64_t most_bytes);

}  // namespace cairn::cli
