#include "cli/transport.hpp"

#include <algorithm>
#include <map>
#include <new>
#include <utility>

#include <curl/curl.h>

#include "cairn/base/text.hpp"

namespace cairn::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Outcome = HttpResponse::Outcome;

/// One request and what has come of it.
class Transfer {
 public:
  Transfer(CURLM* multi, std::size_t id, const HttpRequest& request)
      : multi_(multi),
        handle_(curl_easy_init()),
        is_range_(!request.range.empty()),
        most_bytes_(request.most_bytes),
        response_{.id = id} {
    if (handle_ == nullptr) throw std::bad_alloc();
    curl_easy_setopt(handle_, CURLOPT_URL, replace_all(request.address, " ", "%20").c_str());
    curl_easy_setopt(handle_, CURLOPT_USERAGENT, "cairn");
    curl_easy_setopt(handle_, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle_, CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle_, CURLOPT_FOLLOWLOCATION, 1L);
    // As many as fetch follows.
    curl_easy_setopt(handle_, CURLOPT_MAXREDIRS, 20L);
    if (request.range.empty()) {
      curl_easy_setopt(handle_, CURLOPT_ACCEPT_ENCODING, "");
    } else {
      curl_easy_setopt(handle_, CURLOPT_RANGE, request.range.c_str());
    }
    curl_easy_setopt(handle_, CURLOPT_WRITEFUNCTION, &Transfer::on_body);
    curl_easy_setopt(handle_, CURLOPT_WRITEDATA, this);
    curl_multi_add_handle(multi_, handle_);
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl_multi_remove_handle(multi_, handle_);
    curl_easy_cleanup(handle_);
  }

  [[nodiscard]] CURL* handle() const { return handle_; }
  [[nodiscard]] bool is_silent() const { return Clock::now() - last_heard_ > most_silence; }

  HttpResponse finish(CURLcode result) {
    response_.status = status();
    response_.content_length = header("content-length");
    response_.content_range = header("content-range");
    response_.content_encoding = header("content-encoding");
    response_.etag = header("etag");
    response_.last_modified = header("last-modified");
    response_.retry_after = header("retry-after");
    // A write error is our own refusal of the body.
    if (result != CURLE_OK && result != CURLE_WRITE_ERROR) {
      response_.outcome = outcome_of(result);
      response_.cause = curl_easy_strerror(result);
    }
    return std::move(response_);
  }

 private:
  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    return static_cast<Transfer*>(self)->take({bytes, size}) ? size : 0;
  }

  bool take(std::string_view bytes) noexcept {
    last_heard_ = Clock::now();
    if (!is_success() || (is_range_ && status() != 206)) return false;
    curl_off_t stated_bytes = 0;
    curl_easy_getinfo(handle_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &stated_bytes);
    try {
      if (std::cmp_less_equal(stated_bytes, most_bytes_) && response_.body.size() + bytes.size() <= most_bytes_) {
        if (response_.body.empty() && stated_bytes > 0) response_.body.reserve(static_cast<std::size_t>(stated_bytes));
        response_.body += bytes;
        return true;
      }
    } catch (const std::exception&) {
      // It must not unwind through libcurl, and a body that memory cannot hold is too long.
      response_.body.clear();
    }
    response_.outcome = Outcome::too_long;
    return false;
  }

  [[nodiscard]] Outcome outcome_of(CURLcode result) const {
    if (result == CURLE_OPERATION_TIMEDOUT) return Outcome::silent;
    if (is_success()) return Outcome::cut_short;
    if (result == CURLE_TOO_MANY_REDIRECTS || result == CURLE_UNSUPPORTED_PROTOCOL) return Outcome::bad_redirect;
    return Outcome::unreachable;
  }

  [[nodiscard]] int status() const {
    long status = 0;
    curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
    return static_cast<int>(status);
  }

  [[nodiscard]] bool is_success() const { return status() / 100 == 2; }

  /// Of the last response, after any redirects.
  [[nodiscard]] std::string header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(handle_, name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
  }

  CURLM* multi_;
  CURL* handle_;
  bool is_range_;
  std::uint64_t most_bytes_;
  Clock::time_point last_heard_ = Clock::now();
  HttpResponse response_;
};

class CurlTransport final : public Transport {
 public:
  void send(std::size_t id, const HttpRequest& request) override {
    auto transfer = std::make_unique<Transfer>(multi_.get(), id, request);
    CURL* const handle = transfer->handle();
    transfers_.emplace(handle, std::move(transfer));
  }

  std::optional<HttpResponse> receive(std::chrono::milliseconds patience) override {
    if (std::optional<HttpResponse> response = advance()) return response;
    curl_multi_poll(multi_.get(), nullptr, 0, static_cast<int>(patience.count()), nullptr);
    return advance();
  }

 private:
  std::optional<HttpResponse> advance() {
    int count = 0;
    curl_multi_perform(multi_.get(), &count);
    if (const CURLMsg* ended = curl_multi_info_read(multi_.get(), &count)) {
      return finish(ended->easy_handle, ended->data.result);
    }
    const auto silent = std::ranges::find_if(transfers_, [](const auto& each) { return each.second->is_silent(); });
    if (silent == transfers_.end()) return std::nullopt;
    return finish(silent->first, CURLE_OPERATION_TIMEDOUT);
  }

  HttpResponse finish(CURL* handle, CURLcode result) { return transfers_.extract(handle).mapped()->finish(result); }

  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::map<CURL*, std::unique_ptr<Transfer>> transfers_;
};

}  // namespace

std::unique_ptr<Transport> open_transport() {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  return std::make_unique<CurlTransport>();
}

}  // namespace cairn::cli
