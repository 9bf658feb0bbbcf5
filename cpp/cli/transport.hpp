#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

// HTTP as the platform has it: libcurl in native/transport.cpp, and Node's fetch in bindings/cli/transport.js. What to
// make of an answer is left to http.hpp, so that both programs behave alike.
namespace cairn::cli {

/// A server that sends nothing for this long is given up on. A slow one is not.
inline constexpr std::chrono::seconds most_silence{30};

struct HttpRequest {
  std::string address;
  /// Such as "0-588". Empty for the whole file. If the server ignores it, the body is not read.
  std::string range;
  /// A longer body is not read.
  std::uint64_t most_bytes = 0;
};

struct HttpResponse {
  /// transport.js has the same list.
  enum class Outcome : std::uint8_t { complete, unreachable, silent, cut_short, too_long, bad_redirect };

  std::size_t id = 0;
  Outcome outcome = Outcome::complete;
  /// The platform's own words for a failure.
  std::string cause;
  /// 0 where no answer came.
  int status = 0;
  /// Headers, each empty if it is absent.
  std::string content_length;
  std::string content_range;
  std::string content_encoding;
  std::string etag;
  std::string last_modified;
  std::string retry_after;
  /// Only of a success, and with any content encoding undone.
  std::string body;
};

/// Makes GET requests, any number at once and one try each. It follows redirects, to http and https only. Destroying it
/// drops those that are under way.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual void send(std::size_t id, const HttpRequest& request) = 0;
  /// Any response that has ended, waiting no longer than `patience` for one.
  virtual std::optional<HttpResponse> receive(std::chrono::milliseconds patience) = 0;
};

std::unique_ptr<Transport> open_transport();

}  // namespace cairn::cli
