#pragma once

/// Prints `line` after some seconds, even if the program is waiting for input by then. The next call replaces it, and 0
/// seconds cancels it. `line` must stay as it is. This is in native/alarm.cpp, and for Node in
/// bindings/cli/launcher.js.
extern "C" void print_after(unsigned seconds, const char* line);
