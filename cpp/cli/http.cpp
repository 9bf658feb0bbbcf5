#include "cli/http.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "cairn/base/text.hpp"

namespace cairn::cli {
namespace {

using Outcome = HttpResponse::Outcome;

/// As many as a browser opens to one server.
constexpr std::size_t most_connections = 6;
/// Before each further try. The last is only for a server that has answered before.
constexpr auto retry_delays_ms = std::to_array({300, 1200, 4800});
constexpr std::uint64_t most_retry_after_s = 60;

/// The digits that follow `marker`.
std::optional<std::uint64_t> number_after(std::string_view marker, std::string_view header) {
  const std::size_t start = header.find(marker);
  if (start == std::string_view::npos) return std::nullopt;
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(header.data() + start + marker.size(), header.data() + header.size(), number);
  return parsed.ec == std::errc() ? std::optional(number) : std::nullopt;
}

bool may_pass(const HttpResponse& response) {
  if (response.outcome != Outcome::complete) return response.outcome != Outcome::bad_redirect;
  return response.status == 408 || response.status == 429 || response.status >= 500;
}

std::string failure_of(const HttpResponse& response) {
  switch (response.outcome) {
    case Outcome::unreachable:
      return fmt::format("there is no connection to the server ({})", response.cause);
    case Outcome::silent:
      return fmt::format("the server sent nothing for {} seconds. Try again later", most_silence.count());
    case Outcome::cut_short:
      return "the answer broke off or was damaged on the way";
    case Outcome::bad_redirect:
      return "the server redirects in a circle, or to an address that is not http or https";
    default:
      return fmt::format("the server answered {}", response.status);
  }
}

}  // namespace

void Downloads::add(std::size_t id, Request request) { attempts_.emplace(id, Attempt{std::move(request)}); }

std::optional<Downloads::Arrival> Downloads::next(std::chrono::milliseconds patience) {
  if (attempts_.empty()) return std::nullopt;
  send_due();
  std::optional<HttpResponse> response = transport_->receive(patience);
  std::optional<Arrival> arrival = response ? settle(std::move(*response)) : std::nullopt;
  if (arrival) attempts_.erase(arrival->id);
  send_due();
  return arrival;
}

Downloads::Arrival Downloads::get(Request request) {
  add(0, std::move(request));
  for (;;) {
    if (std::optional<Arrival> arrival = next(std::chrono::milliseconds(50))) return std::move(*arrival);
  }
}

std::optional<std::uint64_t> Downloads::size_of(const std::string& address) const {
  const auto version = versions_.find(address);
  return version == versions_.end() ? std::nullopt : version->second.size;
}

void Downloads::send_due() {
  if (!transport_) transport_ = open_transport();
  // One that waits to be tried again keeps its place, so that a busy server is asked for less.
  auto places = static_cast<std::size_t>(std::ranges::count_if(
      attempts_, [](const auto& each) { return each.second.is_sent || each.second.failures > 0; }));
  for (auto& [id, attempt] : attempts_) {
    if (attempt.is_sent || attempt.due > Clock::now()) continue;
    if (attempt.failures == 0 && places++ >= most_connections) continue;
    const Request& request = attempt.request;
    if (request.length == 0) {
      transport_->send(id, {request.address, "", request.most_bytes});
    } else {
      const std::string range = fmt::format("{}-{}", request.offset, request.offset + request.length - 1);
      transport_->send(id, {request.address, range, request.length});
    }
    attempt.is_sent = true;
  }
}

std::optional<Downloads::Arrival> Downloads::settle(HttpResponse response) {
  Attempt& attempt = attempts_.at(response.id);
  const Request& request = attempt.request;
  attempt.is_sent = false;
  const bool is_success = response.status / 100 == 2;
  if (request.length > 0 && (is_success || response.status == 416)) return settle_range(attempt, std::move(response));
  if (is_success) return settle_whole(attempt, std::move(response));
  if (request.may_be_absent && (response.status == 404 || response.status == 403)) {
    return Arrival{.id = response.id, .refusal = response.status};
  }
  if (!may_pass(response)) throw DownloadError(request.address, failure_of(response), response.status);
  return retry(attempt, response, failure_of(response));
}

std::optional<Downloads::Arrival> Downloads::settle_whole(Attempt& attempt, HttpResponse response) {
  const Request& request = attempt.request;
  if (request.most_bytes == 0) {
    versions_[request.address].size = number_after("", response.content_length);
  } else if (response.outcome == Outcome::too_long) {
    throw DownloadError(request.address, fmt::format("it has more than {} MB", request.most_bytes / 1'000'000));
  } else if (response.outcome != Outcome::complete) {
    return retry(attempt, response, failure_of(response));
  }
  has_succeeded_ = true;
  return Arrival{response.id, std::move(response.body)};
}

std::optional<Downloads::Arrival> Downloads::settle_range(Attempt& attempt, HttpResponse response) {
  const Request& request = attempt.request;
  // A range of a compressed stream cannot be unpacked.
  const bool is_compressed = !response.content_encoding.empty() && response.content_encoding != "identity";
  const bool is_range = (response.status == 206 && !is_compressed) || response.status == 416;
  if (!is_range && !versions_.contains(request.address)) {
    versions_[request.address].size =
        response.status == 206 ? number_after("/", response.content_range) : number_after("", response.content_length);
    return Arrival{.id = response.id, .is_range_ignored = true};
  }
  const std::optional<std::uint64_t> size = require_unchanged(request.address, response);
  if (response.outcome == Outcome::cut_short || response.outcome == Outcome::silent) {
    return retry(attempt, response, failure_of(response));
  }
  const std::uint64_t end = request.offset + response.body.size();
  const bool starts_right = number_after("bytes ", response.content_range).value_or(request.offset) == request.offset;
  const bool ends_right = response.body.size() == request.length || end >= size.value_or(end);
  if (response.status == 416 && !ends_right) throw DownloadError(request.address, failure_of(response), 416);
  if (!is_range || response.outcome == Outcome::too_long || !starts_right || !ends_right) {
    return retry(attempt, response, "the server sent other bytes than were asked for");
  }
  has_succeeded_ = true;
  return Arrival{response.id, std::move(response.body)};
}

std::optional<std::uint64_t> Downloads::require_unchanged(const std::string& address, const HttpResponse& response) {
  const Version now{number_after("/", response.content_range), response.etag, response.last_modified};
  const Version& first = versions_.try_emplace(address, now).first->second;
  const auto differ = [](const std::string& a, const std::string& b) { return !a.empty() && !b.empty() && a != b; };
  if ((first.size && now.size && first.size != now.size) || differ(first.etag, now.etag) ||
      differ(first.last_modified, now.last_modified)) {
    throw DownloadError(address, "the file changed on the server while it was being read. Try again");
  }
  return first.size;
}

std::nullopt_t Downloads::retry(Attempt& attempt, const HttpResponse& response, const std::string& reason) const {
  const std::string& address = attempt.request.address;
  const int refusal = response.status >= 400 ? response.status : 0;
  const bool is_stalled_for_good =
      response.outcome == Outcome::silent && (std::exchange(attempt.has_stalled, true) || !has_succeeded_);
  if (is_stalled_for_good || attempt.failures >= retry_delays_ms.size() - (has_succeeded_ ? 0 : 1)) {
    throw DownloadError(address, reason, refusal);
  }
  const std::optional<std::uint64_t> asked_s = number_after("", response.retry_after);
  if (asked_s > most_retry_after_s) {
    throw DownloadError(address, fmt::format("{}, and asks to wait {} seconds", reason, asked_s.value()), refusal);
  }
  const int delay_ms = asked_s ? 1000 * static_cast<int>(*asked_s) : retry_delays_ms.at(attempt.failures);
  attempt.due = Clock::now() + std::chrono::milliseconds(delay_ms);
  ++attempt.failures;
  return std::nullopt;
}

std::string download(const std::string& address, std::uint64_t most_bytes) {
  if (!is_web_address(address)) throw DownloadError(address, "it is not an http or https address");
  return Downloads().get({.address = address, .most_bytes = most_bytes}).bytes;
}

}  // namespace cairn::cli
