// Requests under Node. transport.js is the other side.
#include "cli/transport.hpp"

#include "cairn/base/json.hpp"

extern "C" {
/// Takes JSON.
void transport_send(const char* request);
/// The size of the next response's head, or 0 if there is none in time.
std::size_t transport_wait(int patience_ms);
/// Copies that head, which is JSON.
void transport_take_head(char* into);
void transport_take_body(char* into);
void transport_close();
}

namespace cairn::cli {
namespace {

class FetchTransport final : public Transport {
 public:
  FetchTransport() = default;
  FetchTransport(const FetchTransport&) = delete;
  FetchTransport& operator=(const FetchTransport&) = delete;
  ~FetchTransport() override { transport_close(); }

  void send(std::size_t id, const HttpRequest& request) override {
    transport_send(to_text({{"id", id},
                            {"address", request.address},
                            {"range", request.range},
                            {"most_bytes", request.most_bytes},
                            {"most_silence_s", most_silence.count()}})
                       .c_str());
  }

  std::optional<HttpResponse> receive(std::chrono::milliseconds patience) override {
    std::string text(transport_wait(static_cast<int>(patience.count())), '\0');
    if (text.empty()) return std::nullopt;
    transport_take_head(text.data());
    const Json head = Json::parse(text);
    HttpResponse response{.id = head["id"].get<std::size_t>(),
                          .outcome = head["outcome"].get<HttpResponse::Outcome>(),
                          .cause = head.value("cause", ""),
                          .status = head.value("status", 0),
                          .content_length = head.value("content-length", ""),
                          .content_range = head.value("content-range", ""),
                          .content_encoding = head.value("content-encoding", ""),
                          .etag = head.value("etag", ""),
                          .last_modified = head.value("last-modified", ""),
                          .retry_after = head.value("retry-after", ""),
                          .body = std::string(head["body_bytes"].get<std::size_t>(), '\0')};
    transport_take_body(response.body.data());
    return response;
  }
};

}  // namespace

std::unique_ptr<Transport> open_transport() { return std::make_unique<FetchTransport>(); }

}  // namespace cairn::cli
