// An Emscripten library: asks cli/launcher.cjs for what needs an event loop.
addToLibrary({
  $tellLauncher__deps: ["$UTF8ToString"],
  $tellLauncher: (kind, text, seconds) => {
    require("node:worker_threads").workerData?.launcher?.postMessage({ kind, text: UTF8ToString(text), seconds });
  },

  remove_if_interrupted__deps: ["$tellLauncher"],
  remove_if_interrupted__sig: "vp",
  remove_if_interrupted: (path) => tellLauncher("draft", path),

  keep_if_interrupted__deps: ["$tellLauncher"],
  keep_if_interrupted__sig: "vp",
  keep_if_interrupted: (path) => tellLauncher("done", path),

  print_after__deps: ["$tellLauncher"],
  print_after__sig: "vip",
  print_after: (seconds, line) => tellLauncher("alarm", line, seconds),
});
