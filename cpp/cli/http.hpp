#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cairn/base/error.hpp"
#include "cli/transport.hpp"

// Downloads, with their retries and checks. web/api/download.ts and fetcher.ts keep to the same rules, which
// docs/remote.md states.
namespace cairn::cli {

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
    /// Of a whole file. With 0, only its size is asked for.
    std::uint64_t most_bytes = 0;
    /// Whether 404 or 403, which S3 also says of a file that it lacks, is an answer and no failure.
    bool may_be_absent = false;
  };

  struct Arrival {
    std::size_t id = 0;
    /// Fewer than were asked for where the file ends.
    std::string bytes;
    /// The server's status, if the file is absent.
    std::optional<int> refusal;
    /// The first range of a file found that the server does not send its ranges. Nothing was read.
    bool is_range_ignored = false;
  };

  void add(std::size_t id, Request request);
  /// Any that arrives within `patience`. Throws a `DownloadError` for one that has failed for good.
  std::optional<Arrival> next(std::chrono::milliseconds patience);
  /// Waits for one, while no other is under way.
  Arrival get(Request request);

  /// Known once a range or the size has been asked for, if the server states it.
  [[nodiscard]] std::optional<std::uint64_t> size_of(const std::string& address) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Attempt {
    Request request;
    std::size_t failures = 0;
    Clock::time_point due;
    bool is_sent = false;
    bool has_stalled = false;
  };

  /// What the first answer told of a file.
  struct Version {
    std::optional<std::uint64_t> size;
    std::string etag;
    std::string last_modified;
  };

  void send_due();
  /// Each gives nothing if the request is to be tried again.
  std::optional<Arrival> settle(HttpResponse response);
  std::optional<Arrival> settle_whole(Attempt& attempt, HttpResponse response);
  std::optional<Arrival> settle_range(Attempt& attempt, HttpResponse response);
  std::nullopt_t retry(Attempt& attempt, const HttpResponse& response, const std::string& reason) const;
  /// Returns the file's size, if that is known.
  std::optional<std::uint64_t> require_unchanged(const std::string& address, const HttpResponse& response);

  std::unique_ptr<Transport> transport_;
  std::map<std::size_t, Attempt> attempts_;
  std::map<std::string, Version> versions_;
  bool has_succeeded_ = false;
};

/// One whole file. Throws a `DownloadError`.
std::string download(const std::string& address, std::uint64_t most_bytes);

}  // namespace cairn::cli
