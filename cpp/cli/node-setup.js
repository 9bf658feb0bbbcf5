// Emscripten puts this before the program, which finds PROJ's database beside itself.
Module.preRun = [
  () => Object.assign(Module.ENV, { PROJ_DATA: __dirname, TERM: require("node:tty").isatty(2) ? "xterm" : "dumb" }),
];
