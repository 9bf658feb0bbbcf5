#include <emscripten/bind.h>
#include <emscripten/heap.h>

#include "bindings/boundary.hpp"

// What every module exports.
EMSCRIPTEN_BINDINGS(common) {
  using cairn::bindings::JsJob;

  emscripten::class_<JsJob>("Job")
      .function("step", &JsJob::step)
      .function("progress", &JsJob::progress)
      .function("finish", &JsJob::finish);

  emscripten::function("heapBytes", &emscripten_get_heap_size);
}
