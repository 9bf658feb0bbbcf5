// Emscripten puts this before the program, which finds PROJ's database beside itself.
Module.preRun = [
  () => Object.assign(Module.ENV, { PROJ_DATA: __dirname, TERM: process.stderr.isTTY ? "xterm" : "dumb" }),
];
