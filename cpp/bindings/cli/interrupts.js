// An Emscripten library: tells cli/launcher.cjs which drafts to remove if a signal ends the program.
addToLibrary({
  $noteDraft__deps: ["$UTF8ToString"],
  $noteDraft: (path, isOpen) => {
    require("node:worker_threads").workerData?.drafts?.postMessage({ path: UTF8ToString(path), isOpen });
  },

  remove_if_interrupted__deps: ["$noteDraft"],
  remove_if_interrupted__sig: "vp",
  remove_if_interrupted: (path) => noteDraft(path, true),

  keep_if_interrupted__deps: ["$noteDraft"],
  keep_if_interrupted__sig: "vp",
  keep_if_interrupted: (path) => noteDraft(path, false),
});
