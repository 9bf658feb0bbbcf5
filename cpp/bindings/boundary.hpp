#pragma once

#include <memory>
#include <string>
#include <utility>

#include <emscripten/val.h>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/base/json.hpp"

// How values, failures, jobs and files cross between JavaScript and the core. web/api/worker/engine.ts is the other
// side.
namespace cairn::bindings {

using emscripten::val;

inline val to_js(const Json& json) { return val::global("JSON").call<val>("parse", to_text(json)); }
inline Json from_js(const val& value) { return Json::parse(val::global("JSON").call<std::string>("stringify", value)); }

/// Good only until the heap grows.
inline val view_of(std::span<char> bytes) {
  return val(emscripten::typed_memory_view(bytes.size(), reinterpret_cast<std::uint8_t*>(bytes.data())));
}

/// A copy, since a view of the heap dies when the heap grows.
template <class Number>
val array_to_js(std::span<const Number> values) {
  return val(emscripten::typed_memory_view(values.size(), values.data())).call<val>("slice");
}
inline val bytes_to_js(const void* bytes, std::size_t size) {
  return array_to_js<std::uint8_t>({static_cast<const std::uint8_t*>(bytes), size});
}
inline val bytes_to_js(std::string_view bytes) { return bytes_to_js(bytes.data(), bytes.size()); }

/// Of a Uint8Array. Embind's own way to a string does not notice when memory has run out, and writes at address zero.
inline std::string bytes_from_js(const val& array) {
  std::string bytes(array["length"].as<std::size_t>(), '\0');
  view_of(bytes).call<void>("set", array);
  return bytes;
}

/// `{value}` or `{error}`. An exception that left the module would leave its stack pointer behind.
template <class Work>
val answer(Work work) {
  try {
    val result = val::object();
    result.set("value", work());
    return result;
  } catch (const std::exception&) {
    return to_js(error_json(DetailedError::current()));
  }
}

class JsJob {
 public:
  explicit JsJob(Job<val> job) : job_(std::move(job)) {}

  bool step(int budget_ms) { return job_.step(std::chrono::milliseconds(budget_ms)); }
  [[nodiscard]] val progress() const {
    return to_js({{"stage", job_.progress().stage}, {"fraction", job_.progress().fraction}});
  }
  val finish() {
    return answer([&] { return job_.finish(); });
  }

 private:
  Job<val> job_;
};

/// Wraps `{size, read(offset, into): boolean}`.
class JsSource final : public ByteSource {
 public:
  explicit JsSource(val source)
      : source_(std::move(source)), size_(static_cast<std::uint64_t>(source_["size"].as<double>())) {}
  [[nodiscard]] std::uint64_t size() const override { return size_; }

 private:
  void fill(std::uint64_t offset, std::span<char> into) override {
    if (!source_.call<bool>("read", static_cast<double>(offset), view_of(into))) {
      throw Error(ErrorCode::file_access, "The file cannot be read. Was it moved or changed?");
    }
  }

  val source_;
  std::uint64_t size_;
};

/// Wraps an object that maps each path to a source.
class JsTree final : public FileTree {
 public:
  explicit JsTree(val sources)
      : sources_(std::move(sources)),
        paths_(emscripten::vecFromJSArray<std::string>(val::global("Object").call<val>("keys", sources_))) {}
  [[nodiscard]] std::vector<std::string> paths() const override { return paths_; }
  [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override {
    return std::make_unique<JsSource>(sources_[path]);
  }

 private:
  val sources_;
  std::vector<std::string> paths_;
};

}  // namespace cairn::bindings
